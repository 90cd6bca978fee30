#include "diagram/sheet.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace wf::diagram {
namespace {

SheetShape in_slices(std::size_t slices, std::size_t rows, std::size_t columns) {
    SheetShape shape{slices * rows * columns, static_cast<std::int64_t>(columns), static_cast<std::int64_t>(rows),
                     static_cast<std::int64_t>(slices)};
    // About twice as wide as high.
    const double across = std::sqrt(2 * static_cast<double>(slices * (rows + 1)) / static_cast<double>(columns + 1));
    shape.across = std::clamp<std::int64_t>(std::llround(across), 1, shape.slices);
    shape.across = divide_up(shape.slices, divide_up(shape.slices, shape.across));
    return shape;
}

/// Where a length starts whose point at `fraction` should be in the middle of `from` to `to`, with no gap at an end.
double start_of(double length, double fraction, double from, double to) {
    if (length <= to - from) return from;
    return std::clamp((from + to) / 2 - fraction * length, to - length, from);
}

}  // namespace

SheetShape SheetShape::of(const Array& array) {
    const std::size_t count = array.count();
    if (array.shape.size() < 2) return in_slices(1, 1, count);
    const std::size_t columns = array.shape.back();
    const std::size_t rows = array.shape[array.shape.size() - 2];
    return in_slices(count / (rows * columns), rows, columns);
}

SheetShape SheetShape::of(Dim3 shape, std::int64_t longest_row) {
    if (shape.y > 1 || shape.z > 1 || shape.x <= longest_row) return in_slices(shape.z, shape.y, shape.x);
    const auto square = static_cast<std::int64_t>(std::bit_ceil(static_cast<std::uint32_t>(std::sqrt(shape.x))));
    const std::int64_t columns = std::max(longest_row, square);
    return {shape.x, columns, divide_up<std::int64_t>(shape.x, columns)};
}

Spot SheetShape::spot_of(std::size_t number) const {
    const auto index = static_cast<std::int64_t>(number);
    const std::int64_t slice = index / (columns * rows);
    const std::int64_t row = index / columns % rows;
    return {slice % across * (columns + 1) + index % columns,
            (slices == 1 ? 0 : slice / across * (rows + 1) + 1) + (flip ? rows - 1 - row : row)};
}

std::optional<std::size_t> SheetShape::number_at(Spot spot) const {
    if (spot.x < 0 || spot.y < 0 || spot.x >= width() || spot.y >= height()) return std::nullopt;
    std::int64_t slice = 0;
    if (slices > 1) {
        slice = spot.y / (rows + 1) * across + spot.x / (columns + 1);
        spot = {spot.x % (columns + 1), spot.y % (rows + 1) - 1};
        if (spot.x == columns || spot.y < 0) return std::nullopt;
    }
    const auto number =
        static_cast<std::size_t>((slice * rows + (flip ? rows - 1 - spot.y : spot.y)) * columns + spot.x);
    return number < count ? std::optional(number) : std::nullopt;
}

Sheet::Sheet(std::string its_name, SheetShape its_shape, Area room, Cells kind, std::span<const Zoom> zooms)
    : name(std::move(its_name)), shape(its_shape), cells(kind), frame(room) {
    const auto found = std::ranges::find(zooms, name, &Zoom::name);
    const Zoom zoom = found == zooms.end() ? Zoom{} : *found;
    const auto columns = static_cast<double>(shape.width());
    const auto rows = static_cast<double>(shape.height());
    cell_width = std::max(room.width(), 1.0F) / columns;
    cell_height = std::max(room.height(), 1.0F) / rows;
    if (cells == Cells::square) cell_width = cell_height = std::min(cell_width, cell_height);
    // A saved zoom may be meant for a larger array.
    scale = std::clamp(zoom.scale, 1.0, std::max(columns, rows));
    cell_width *= scale;
    if (cells == Cells::square) cell_height *= scale;

    frame.right = std::min(room.right, room.left + std::max(static_cast<float>(columns * cell_width), 1.0F));
    frame.bottom = std::min(room.bottom, room.top + std::max(static_cast<float>(rows * cell_height), 1.0F));
    left = start_of(columns * cell_width, zoom.x, frame.left, frame.right);
    top = start_of(rows * cell_height, zoom.y, frame.top, frame.bottom);
}

Area Sheet::area_at(Spot spot) const {
    const auto edge = [](double start, double step, std::int64_t index) {
        return static_cast<float>(start + step * static_cast<double>(index));
    };
    return {edge(left, cell_width, spot.x), edge(top, cell_height, spot.y), edge(left, cell_width, spot.x + 1),
            edge(top, cell_height, spot.y + 1)};
}

Spot Sheet::spot_at(Point point) const {
    return {static_cast<std::int64_t>(std::floor((point.x - left) / cell_width)),
            static_cast<std::int64_t>(std::floor((point.y - top) / cell_height))};
}

std::optional<std::size_t> Sheet::number_at(Point point) const {
    return frame.contains(point) ? shape.number_at(spot_at(point)) : std::nullopt;
}

Spot Sheet::first_visible() const {
    const Spot spot = spot_at({frame.left, frame.top});
    return {std::max<std::int64_t>(spot.x, 0), std::max<std::int64_t>(spot.y, 0)};
}

Spot Sheet::end_visible() const {
    const Spot spot = spot_at({frame.right, frame.bottom});
    return {std::min(spot.x + 1, shape.width()), std::min(spot.y + 1, shape.height())};
}

Zoom Sheet::zoomed(double factor, Point anchor, float widest_cell) const {
    factor = std::clamp(factor, 1 / scale, std::max(widest_cell / cell_width, 1.0));
    return placed(scale * factor, anchor.x + (left - anchor.x) * factor, anchor.y + (top - anchor.y) * factor);
}

Zoom Sheet::panned(Point by) const { return placed(scale, left + by.x, top + by.y); }

Zoom Sheet::placed(double new_scale, double new_left, double new_top) const {
    const auto fraction = [&](double middle, double start, double cell, std::int64_t count) {
        return std::clamp((middle - start) / (cell * new_scale / scale * static_cast<double>(count)), 0.0, 1.0);
    };
    return {name, std::max(new_scale, 1.0), fraction(frame.centre().x, new_left, cell_width, shape.width()),
            cells == Cells::one_row ? 0.5 : fraction(frame.centre().y, new_top, cell_height, shape.height())};
}

}  // namespace wf::diagram
