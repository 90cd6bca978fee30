#include "inspect/maps/footprint.hpp"

#include <algorithm>
#include <utility>

namespace wf::inspect {

bool Footprint::overhangs(Size size) const {
    return form == Form::line ? width > static_cast<std::int64_t>(size.area())
                              : width > size.width || height > size.height;
}

ThreadId Footprint::thread_at(Pixel pixel, const WriteMap& map) const {
    std::int64_t across = pixel.x;
    std::int64_t down = pixel.y;
    if (form == Form::line) across += std::exchange(down, 0) * map.layout.size.width;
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
    if (pattern.writers == 0 || grid.z * block.z > 1 || !pattern.x.overall) return std::nullopt;
    const auto pixel = static_cast<std::int64_t>(map.layout.format.bytes());
    const std::int64_t pitch = pixel * map.layout.size.width;
    const std::int64_t threads_x = std::int64_t{grid.x} * block.x;
    const std::int64_t threads_y = std::int64_t{grid.y} * block.y;
    const std::int64_t x = *pattern.x.overall;
    const std::int64_t y = pattern.y.overall.value_or(0);
    const auto whole_pixels = [&](std::int64_t step) { return step > 0 && step % pixel == 0; };
    const auto whole_rows = [&](std::int64_t step) { return step != 0 && step % pitch == 0; };

    Footprint footprint{.from_origin = pattern.origin && *pattern.origin >= 0 && *pattern.origin < pixel};
    if (threads_y == 1 && whole_pixels(x)) {
        footprint.form = Footprint::Form::line;
        footprint.cell_width = x / pixel;
    } else if (whole_pixels(x) && x < pitch && y != 0) {
        footprint.cell_width = x / pixel;
        footprint.cell_height = whole_rows(y) ? std::abs(y) / pitch : 1;
        footprint.from_origin = footprint.from_origin && whole_rows(y);
    } else if (whole_rows(x) && whole_pixels(y) && y < pitch) {
        footprint.form = Footprint::Form::columns;
        footprint.cell_width = y / pixel;
        footprint.cell_height = std::abs(x) / pitch;
    } else {
        return std::nullopt;
    }
    const bool turned = footprint.form == Footprint::Form::columns;
    footprint.width = footprint.cell_width * (turned ? threads_y : threads_x);
    footprint.height = footprint.cell_height * (turned ? threads_x : threads_y);

    // Threads that go on to further pixels, as in a grid-stride loop, have no one cell.
    const Grid& painter = map.grid();
    const auto painted = std::ranges::count_if(
        map.writers, [&](ThreadId writer) { return writer - painter.first_thread < painter.threads(); });
    if (painted > pattern.writers * footprint.cell_width * footprint.cell_height) return std::nullopt;
    return footprint;
}

}  // namespace wf::inspect
