#pragma once

#include <span>
#include <string>
#include <vector>

#include "launch/element_type.hpp"

namespace wf::inspect {

/// A float has as many digits as tell it from the next float, or else as many as give just its value in a double.
enum class FloatDigits { few, exact };

/// Each component of each member of an element.
std::vector<std::string> numbers_in(const ElementType& type, std::span<const std::byte> element, FloatDigits digits);

/// `2.5`, `(1, 2, 3)` or `{.x = 1, .mass = 2}`.
std::string value_in_words(const ElementType& type, std::span<const std::byte> element);

}  // namespace wf::inspect
