#include "launch/array.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <numeric>
#include <utility>

namespace wf {

Array Array::picture(std::string name, Size size, PixelFormat format) {
    return {.name = std::move(name),
            .element = ElementType::of(format.element, format.channels),
            .shape = {static_cast<std::size_t>(size.height), static_cast<std::size_t>(size.width)},
            .pixels = format};
}

std::size_t Array::count() const {
    return std::accumulate(shape.begin(), shape.end(), std::size_t{1}, std::multiplies());
}

std::size_t Array::bytes() const { return count() == 0 ? 0 : offset_of(count() - 1) + element.bytes; }

std::size_t Array::offset_of(std::size_t number) const {
    if (strides.empty()) return number * element.bytes;
    std::size_t offset = 0;
    for (std::size_t axis = shape.size(); axis-- > 0; number /= shape[axis])
        offset += number % shape[axis] * strides[axis];
    return offset;
}

std::optional<std::size_t> Array::element_at(std::int64_t offset) const {
    if (offset < 0 || std::cmp_greater_equal(offset, bytes())) return std::nullopt;
    auto rest = static_cast<std::size_t>(offset);
    if (strides.empty()) return rest / element.bytes;
    // The longest stride is taken off first, which in a column-major array is the last.
    std::vector<std::size_t> axes(shape.size());
    std::iota(axes.begin(), axes.end(), 0);
    std::ranges::stable_sort(axes, std::greater(), [&](std::size_t axis) { return strides[axis]; });
    std::vector<std::size_t> indices(shape.size());
    for (const std::size_t axis : axes) {
        indices[axis] = std::min(rest / strides[axis], shape[axis] - 1);
        rest -= indices[axis] * strides[axis];
    }
    if (rest >= element.bytes) return std::nullopt;
    std::size_t number = 0;
    for (std::size_t axis = 0; axis < shape.size(); ++axis) number = number * shape[axis] + indices[axis];
    return number;
}

std::string Array::element_name(std::int64_t number) const {
    if (shape.empty() && number == 0) return name;
    std::string subscripts;
    // A guessed shape must not appear as the source's own.
    for (std::size_t axis = shape_origin == Origin::guessed ? 0 : shape.size(); axis > 1; --axis) {
        const auto extent = static_cast<std::int64_t>(shape[axis - 1]);
        const std::int64_t index = (number % extent + extent) % extent;
        subscripts.insert(0, fmt::format("[{}]", index));
        number = (number - index) / extent;
    }
    return fmt::format("{}[{}]{}", name, number, subscripts);
}

std::string type_and_shape(const Array& array) {
    std::string text = to_string(array.element);
    if (array.shape_origin == Origin::guessed && !array.pixels) return text + "[]";
    for (const std::size_t extent : array.shape) text += fmt::format("[{}]", extent);
    return text;
}

Size view_size(const Array& array) {
    constexpr std::size_t longest_single_row = 64;
    constexpr auto longest_side = static_cast<std::size_t>(max_picture_side);
    const std::size_t count = std::max<std::size_t>(array.count(), 1);
    std::size_t width = array.shape.size() > 1 ? array.shape.back() : count;
    if (width > (array.shape.size() > 1 ? longest_side : longest_single_row) || count / width > longest_side) {
        const auto square = static_cast<std::size_t>(std::ceil(std::sqrt(static_cast<double>(count))));
        width = std::clamp<std::size_t>(std::bit_ceil(square), warp_size, longest_side);
    }
    return {static_cast<int>(width), static_cast<int>(divide_up(count, width))};
}

}  // namespace wf
