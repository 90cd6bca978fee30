#include "inspect/maps/footprint.hpp"

#include <algorithm>
#include <utility>

namespace wf::inspect {

bool Footprint::overhangs(const WriteMap& map) const {
    return form == Form::line ? std::cmp_greater(width, map.count) : width > map.size.width || height > map.size.height;
}

ThreadId Footprint::thread_at(Pixel pixel, const WriteMap& map) const {
    std::int64_t across = pixel.x;
    std::int64_t down = pixel.y;
    if (form == Form::line) across += std::exchange(down, 0) * map.size.width;
    if (across >= width || down >= height) return no_thread;
    auto x = static_cast<std::uint32_t>(across / cell_width);
    auto y = static_cast<std::uint32_t>(down / cell_height);
    if (form == Form::columns) std::swap(x, y);
    const Grid& grid = map.grid();
    const Dim3 block = grid.shape.block;
    return grid.thread_id({x / block.x, y / block.y, 0}, 0) + flatten({x % block.x, y % block.y, 0}, block);
}

std::optional<Footprint> find_footprint(const WriteMap& map) {
    const WritePattern& pattern = map.pattern;
    const auto [grid, block, shared_bytes] = map.grid().shape;
    if (pattern.writers == 0 || (pattern.only_atomics && !map.array.pixels) || grid.z * block.z > 1 ||
        !pattern.x.overall || !map.array.strides.empty())
        return std::nullopt;
    const std::int64_t element = map.element_bytes();
    const std::int64_t pitch = element * map.size.width;
    const std::int64_t threads_x = std::int64_t{grid.x} * block.x;
    const std::int64_t threads_y = std::int64_t{grid.y} * block.y;
    const std::int64_t x = *pattern.x.overall;
    const std::int64_t y = pattern.y.overall.value_or(0);
    const auto whole_elements = [&](std::int64_t step) { return step > 0 && step % element == 0; };
    const auto whole_rows = [&](std::int64_t step) { return step != 0 && step % pitch == 0; };

    Footprint footprint{.from_origin = pattern.origin && *pattern.origin >= 0 && *pattern.origin < element};
    if (threads_y == 1 && whole_elements(x)) {
        footprint.form = Footprint::Form::line;
        footprint.cell_width = x / element;
    } else if (map.has_rows() && whole_elements(x) && x < pitch && y != 0) {
        footprint.cell_width = x / element;
        footprint.cell_height = whole_rows(y) ? std::abs(y) / pitch : 1;
        footprint.from_origin = footprint.from_origin && whole_rows(y);
    } else if (map.has_rows() && whole_rows(x) && whole_elements(y) && y < pitch) {
        footprint.form = Footprint::Form::columns;
        footprint.cell_width = y / element;
        footprint.cell_height = std::abs(x) / pitch;
    } else {
        return std::nullopt;
    }
    const bool turned = footprint.form == Footprint::Form::columns;
    footprint.width = footprint.cell_width * (turned ? threads_y : threads_x);
    footprint.height = footprint.cell_height * (turned ? threads_x : threads_y);

    // Threads that go on to further elements, as in a grid-stride loop, have no one cell.
    const Grid& launch = map.grid();
    const auto written = std::ranges::count_if(
        map.writers, [&](ThreadId writer) { return writer - launch.first_thread < launch.threads(); });
    if (written > pattern.writers * footprint.cell_width * footprint.cell_height) return std::nullopt;
    return footprint;
}

}  // namespace wf::inspect
