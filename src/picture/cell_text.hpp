#pragma once

#include <cstddef>
#include <string>

#include "core/scalar.hpp"

namespace wf {

/// The number at that place, in the digits that its type has. A whole number is exact.
std::string number_text(Scalar scalar, const std::byte* place);

/// A real number for a cell, in about `digits` digits: `0.53`, `12.5`, `1204`. A whole number has no point. With
/// `small`, which says that all of its neighbours are below 0.1, the zeros after the point do not count as digits.
std::string cell_text(double value, int digits, bool small);
}  // namespace wf
