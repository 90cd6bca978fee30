#pragma once

#include <string_view>

#include "reader/cuda/outline.hpp"

// What a function's body does with a name, as far as its tokens tell.
namespace wf::reader {

/// Whether it does more with the name than hand it to a function that ignores it.
bool is_used(const Outline& outline, Tokens body, std::string_view name);
/// Whether it multiplies or divides by the name, as it would by a row's length but not by a count.
bool scales_by(Tokens body, std::string_view name);

/// Whether it may write through the pointer, itself or in a function that it calls.
bool may_write(const Outline& outline, Tokens body, std::string_view name);

}  // namespace wf::reader
