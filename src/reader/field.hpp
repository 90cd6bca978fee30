#pragma once

#include <string>
#include <string_view>

#include "reader/cuda/code.hpp"
#include "reader/cuda/outline.hpp"

namespace wf::reader {

/// The definition of `field`, if there is one.
const Item* find_field(const Outline& outline);

/// A template from `kernels/field/`, filled in to call that field.
std::string field_template(std::string_view name, const Code& code, const Item& field, int pixels_per_thread = 1);

}  // namespace wf::reader
