#pragma once

#include <string>
#include <vector>

#include "picture/frame.hpp"

namespace wf {

struct Axis {
    std::string title;  ///< Empty if the axis is not drawn.
    Range range;        ///< The values at its two ends.
    double step = 1;    ///< Between ticks, which lie on its multiples.

    /// From -1 at the first end to 1 at the other.
    float position(double value) const {
        return static_cast<float>(2 * (value - range.low) / (range.high - range.low) - 1);
    }
    std::vector<double> ticks() const;
    /// With enough digits to tell it from the next tick.
    std::string tick_text(double value) const;
};

/// From the outer edge of the kernel's first column, or row, to that of its last.
struct PictureAxes {
    Axis across;
    Axis down;
};

/// A field is labelled with the x and y of its formula, any other picture in pixels, and an array by its indices.
PictureAxes picture_axes(const Layout& layout);

/// The smallest of 1, 2 or 5 times a power of ten that cuts `span` into at most `parts`.
double round_step(double span, int parts);

}  // namespace wf
