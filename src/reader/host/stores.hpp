#pragma once

#include <string_view>

#include "reader/cuda/outline.hpp"

// Whether host code may change a variable. In doubt, it may.
namespace wf::reader {

/// The array in `a`, `(void*)a`, `&a[0]` or `a.data()`.
std::string_view array_named_by(Tokens use);

/// Whether the code may store into the array, itself or in a function that it calls.
bool may_fill(const Outline& outline, Tokens code, std::string_view name);
/// The same for a number or a struct, or any member of it.
bool may_assign(const Outline& outline, Tokens code, std::string_view name);

}  // namespace wf::reader
