#pragma once

#include <optional>

#include "core/geometry.hpp"

namespace wf {

struct Pixel {
    int x = 0;
    int y = 0;

    bool operator==(const Pixel&) const = default;
};

/// Where a picture lies in a 2D view: its zoom and pan. "Target" points count the view's own pixels.
struct Placement {
    static constexpr double min_zoom = 1.0 / 128;
    static constexpr double max_zoom = 256;

    double zoom = 1;  ///< Target pixels for each picture pixel.
    double left = 0;  ///< The picture's top left corner in the target.
    double top = 0;

    /// As large as fits, centred on whole target pixels.
    static Placement fit(Size picture, Size target);

    /// The kernel's pixel under a target point, if there is one.
    std::optional<Pixel> pixel_at(Point target, Size picture, bool flip) const;

    /// Keeps what lies under the target point `anchor` in place.
    Placement zoomed(double factor, Point anchor) const;
    Placement panned(Point by) const { return {zoom, left + by.x, top + by.y}; }
    /// Moved as little as leaves some of the picture in view.
    Placement kept_in_view(Size picture, Size target) const;

    bool operator==(const Placement&) const = default;
};

}  // namespace wf
