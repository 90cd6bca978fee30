#pragma once

#include <array>
#include <cstdint>

#include "picture/colormap.hpp"

/// Okabe and Ito's colours, which stay distinct with each kind of colour blindness. Where one marks a fault, stripes
/// say the same.
namespace wf::palette {

inline constexpr Rgba orange{230, 159, 0};
inline constexpr Rgba sky{86, 180, 233};
inline constexpr Rgba green{0, 158, 115};
inline constexpr Rgba yellow{240, 228, 66};
inline constexpr Rgba blue{0, 114, 178};
inline constexpr Rgba vermilion{213, 94, 0};
inline constexpr Rgba purple{204, 121, 167};
inline constexpr Rgba white{255, 255, 255};
inline constexpr Rgba grey{128, 134, 146};
inline constexpr Rgba black{10, 12, 16};

/// Neighbours differ in lightness too.
inline constexpr std::array categories{sky, vermilion, yellow, blue, orange, green, white, purple};

constexpr Rgba with_alpha(Rgba colour, std::uint8_t alpha) { return {colour.r, colour.g, colour.b, alpha}; }

/// Stripes of a few large pixels would look like a pattern among the threads.
constexpr bool fits_stripes(Size picture) { return picture.width >= 200 || picture.height >= 200; }

/// Diagonal stripes whose width suits the picture.
constexpr bool on_stripe(int x, int y, Size picture) {
    const int width = 2 + (picture.width > picture.height ? picture.width : picture.height) / 400;
    return (x + y) / width % 2 == 0;
}

}  // namespace wf::palette
