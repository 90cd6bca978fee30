#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace wf {

inline constexpr int max_picture_side = 16384;
inline constexpr int warp_size = 32;

struct Size {
    int width = 0;
    int height = 0;

    std::size_t area() const { return static_cast<std::size_t>(width) * static_cast<std::size_t>(height); }
    bool operator==(const Size&) const = default;
};

/// The shape of a grid or a block, or an index into one.
struct Dim3 {
    std::uint32_t x = 1;
    std::uint32_t y = 1;
    std::uint32_t z = 1;

    std::uint64_t count() const { return std::uint64_t{x} * y * z; }
    bool operator==(const Dim3&) const = default;
};

/// A place in the picture, in pixels from the top left.
struct Point {
    float x = 0;
    float y = 0;

    bool operator==(const Point&) const = default;
};

struct Range {
    double low = -1;
    double high = 1;

    bool operator==(const Range&) const = default;
};

template <typename Integer>
constexpr Integer divide_up(Integer value, Integer step) {
    return (value + step - 1) / step;
}

/// Throws Error unless each side is 1 to `max_picture_side`.
void check_size(Size size);

// These read what `to_string` writes, and throw an Error that shows the expected form.
Size parse_size(std::string_view text);    ///< `WxH`
Dim3 parse_dim3(std::string_view text);    ///< `X`, `XxY` or `XxYxZ`
Range parse_range(std::string_view text);  ///< `LO..HI`

std::string to_string(Size size);
std::string to_string(Dim3 shape);
std::string to_string(Range range);

}  // namespace wf
