#pragma once

#include <cmath>
#include <limits>

#include "sim/math/scalar.hpp"

namespace wf::sim::scalar {

/// Rounds `value + rest`, where only the sign of `rest` counts: it is too small to change `value`.
template <typename Real, typename Wide>
Real directed(Wide value, Wide rest, Rounding rounding) {
    const auto nearest = static_cast<Real>(value);
    if (rounding == Rounding::nearest || !std::isfinite(value)) return nearest;
    const Wide beyond = value != nearest ? value - nearest : rest;
    const bool upwards = rounding == Rounding::up || (rounding == Rounding::zero && value < 0);
    constexpr Real infinity = std::numeric_limits<Real>::infinity();
    return (upwards ? beyond > 0 : beyond < 0) ? std::nextafter(nearest, upwards ? infinity : -infinity) : nearest;
}

}  // namespace wf::sim::scalar
