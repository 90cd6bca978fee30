#include "core/geometry.hpp"

#include <fmt/format.h>

#include <cmath>
#include <vector>

#include "core/error.hpp"
#include "core/text.hpp"

namespace wf {
namespace {

/// The whole numbers between the x's, or none if any part is not one.
std::vector<std::uint32_t> sides(std::string_view text) {
    std::vector<std::uint32_t> numbers;
    const std::string lower = lowercase(text);
    for (const std::string_view part : split(lower, lower.find("×") == std::string::npos ? "x" : "×")) {
        const auto number = to_number<std::uint32_t>(part);
        if (!number) return {};
        numbers.push_back(*number);
    }
    return numbers;
}

void check_sides(std::int64_t width, std::int64_t height) {
    if (width >= 1 && height >= 1 && width <= max_picture_side && height <= max_picture_side) return;
    throw Error(fmt::format("A picture of {} x {} pixels is refused: each side must be 1 to {}.", width, height,
                            max_picture_side));
}

}  // namespace

void check_size(Size size) { check_sides(size.width, size.height); }

Size parse_size(std::string_view text) {
    const auto numbers = sides(text);
    if (numbers.size() != 2)
        throw Error(fmt::format("'{}' is not a size: write WIDTHxHEIGHT, such as 1280x720.", text));
    check_sides(numbers[0], numbers[1]);
    return {static_cast<int>(numbers[0]), static_cast<int>(numbers[1])};
}

Dim3 parse_dim3(std::string_view text) {
    auto numbers = sides(text);
    if (numbers.empty() || numbers.size() > 3) {
        throw Error(fmt::format("'{}' is not a shape: write X, XxY or XxYxZ, such as 16x16.", text));
    }
    numbers.resize(3, 1);
    return {numbers[0], numbers[1], numbers[2]};
}

Range parse_range(std::string_view text) {
    const auto parts = split(text, "..");
    const auto low = to_number<double>(parts.front());
    const auto high = to_number<double>(parts.back());
    // `0...1` could end at 1 or at .1.
    if (parts.size() != 2 || !low || !high || text.find("...") != std::string_view::npos) {
        throw Error(fmt::format("'{}' is not a range: write LOW..HIGH, such as -1..1.", text));
    }
    if (*low >= *high) throw Error(fmt::format("The range {} is empty: its first number must be the smaller.", text));
    return {*low, *high};
}

std::string to_string(Size size) { return fmt::format("{}x{}", size.width, size.height); }

std::string to_string(Dim3 shape) {
    if (shape.z != 1) return fmt::format("{}x{}x{}", shape.x, shape.y, shape.z);
    return fmt::format("{}x{}", shape.x, shape.y);
}

std::string to_string(Range range) {
    // Seven figures hide a float's noise, but would merge the ends of a narrow range far from zero.
    const bool narrow = std::abs(range.high) > 1000 * (range.high - range.low);
    return narrow ? fmt::format("{}..{}", range.low, range.high) : fmt::format("{:.7g}..{:.7g}", range.low, range.high);
}

}  // namespace wf
