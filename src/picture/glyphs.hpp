#pragma once

#include <cstdint>
#include <vector>

#include "core/geometry.hpp"

namespace wf {

/// A character of the interface's font as a distance field, which stays sharp at any size. Lengths are in texels.
struct Glyph {
    static constexpr float em = 32;
    static constexpr int padding = 4;    ///< The field falls from 128 at the outline to 0 at this distance.
    static constexpr float rim = 0.07F;  ///< In ems: how far a rim around the outline reaches, well within the field.

    Size size;
    std::vector<std::uint8_t> distances;
    Point offset;  ///< From the pen, on the baseline, to the top left corner.
    float advance = 0;
};

Glyph make_glyph(char32_t character);

}  // namespace wf
