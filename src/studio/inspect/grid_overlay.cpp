#include <fmt/format.h>

#include <algorithm>

#include "inspect/maps/footprint.hpp"
#include "picture/palette.hpp"
#include "studio/inspect/grid_labels.hpp"
#include "studio/inspect/overlays.hpp"

namespace wf::studio {
namespace {

using inspect::Footprint;
using inspect::no_thread;
using inspect::ThreadPlace;

constexpr std::string_view lane_colours = "cividis";

/// The picture and as much of the grid's overhang as is worth drawing.
Size size_with_spares(const Footprint& footprint, Size picture) {
    const auto extended = [](int side, std::int64_t covered) {
        return static_cast<int>(
            std::clamp<std::int64_t>(covered, side, std::min(max_picture_side, side + std::max(256, side / 2))));
    };
    if (footprint.form == Footprint::Form::line)
        return {picture.width, extended(picture.height, divide_up<std::int64_t>(footprint.width, picture.width))};
    return {extended(picture.width, footprint.width), extended(picture.height, footprint.height)};
}

/// Looks each thread's place up only when it is not the one before plus 1, which spares most of the divisions.
class PlaceCursor {
  public:
    explicit PlaceCursor(const inspect::Numbering& numbering) : numbering_(numbering) {}

    const ThreadPlace& at(inspect::ThreadId thread) {
        if (place_.grid != nullptr && thread == thread_ + 1 && place_.thread_number + 1 < place_.grid->block_threads) {
            ++place_.thread_number;
        } else if (place_.grid == nullptr || thread != thread_) {
            place_ = numbering_.place(thread);
            const Dim3 block = place_.block();
            odd_block_ = (block.x + block.y + block.z) % 2 != 0;
        }
        thread_ = thread;
        return place_;
    }
    bool odd_block() const { return odd_block_; }

  private:
    const inspect::Numbering& numbering_;
    inspect::ThreadId thread_ = 0;
    ThreadPlace place_;
    bool odd_block_ = false;
};

/// Only the first lane takes the warp's colour. The others are lighter and darker by turns, and keep the picture's own.
Rgba warp_tint(const ThreadPlace& place) {
    if (place.lane() == 0) return palette::categories[place.warp() % palette::categories.size()];
    return place.warp() % 2 == 0 ? palette::with_alpha(palette::white, 28) : palette::with_alpha(palette::black, 50);
}

/// Where threads share elements, as in a histogram, the map holds only one of them, and an index would mislead.
bool has_one_writer_each(const inspect::WriteMap& writes, const std::vector<inspect::ThreadId>& owners) {
    const std::size_t owned = owners.size() - static_cast<std::size_t>(std::ranges::count(owners, no_thread));
    return !writes.pattern.only_atomics && writes.pattern.writers <= owned;
}

output::Legend grid_legend(const inspect::WriteMap& writes, Overlay overlay, bool spares_drawn) {
    const inspect::Grid& grid = writes.grid();
    output::Legend legend;
    if (overlay == Overlay::blocks) {
        legend.title = fmt::format("{} blocks of {} threads", to_string(grid.shape.grid), to_string(grid.shape.block));
        legend.swatches = {{palette::white, "even block"}, {palette::blue, "odd block"}};
    } else if (overlay == Overlay::warps) {
        legend.title = fmt::format("{} a block, each marked at lane 0:", counted(grid.block_warps, "warp"));
        for (std::uint32_t warp = 0; warp < std::min<std::uint32_t>(grid.block_warps, palette::categories.size());
             ++warp)
            legend.swatches.push_back({palette::categories[warp], std::to_string(warp)});
        if (grid.block_warps > palette::categories.size()) legend.swatches.back().meaning += ", and again";
    } else {
        legend = {"Lane (zoom in for single threads)", std::string(lane_colours), "0", "31"};
    }
    if (const std::uint32_t spare = grid.threads() - writes.pattern.writers; spare > 0 && spares_drawn)
        legend.swatches.push_back({palette::grey, counted(spare, "spare thread")});
    return legend;
}

}  // namespace

Annotation draw_grid_overlay(const inspect::WriteMap& writes, Overlay overlay) {
    if (writes.writers.empty()) return {nullptr, {.title = "No thread writes to " + writes.whole()}};
    const Size picture = writes.size;
    std::optional<Footprint> footprint = inspect::find_footprint(writes);
    if (footprint && !footprint->from_origin) footprint.reset();
    auto layer = std::make_shared<OverlayLayer>();
    layer->size = footprint ? size_with_spares(*footprint, picture) : picture;
    const std::size_t area = layer->size.area();
    layer->tint.assign(area, {0, 0, 0, 0});
    const auto add_borders = [&](bool wanted, Rgba colour, float width) {
        return wanted ? layer->borders.emplace_back(std::vector(area, no_thread), colour, width).regions.data()
                      : nullptr;
    };
    std::uint32_t* threads = add_borders(overlay == Overlay::threads, palette::with_alpha(palette::black, 130), 1);
    std::uint32_t* warps = add_borders(overlay != Overlay::blocks, palette::with_alpha(palette::black, 220),
                                       overlay == Overlay::threads ? 2 : 1);
    std::uint32_t* blocks =
        add_borders(true, palette::with_alpha(palette::white, 210), overlay == Overlay::threads ? 2 : 1);

    const Colormap::Table& lanes = Colormap::named(lane_colours).table();
    const bool striped = palette::fits_stripes(picture);
    PlaceCursor cursor(writes.numbering);
    std::vector<inspect::ThreadId> owners(area, no_thread);
    std::size_t index = 0;
    for (int y = 0; y < layer->size.height; ++y) {
        for (int x = 0; x < layer->size.width; ++x, ++index) {
            const std::optional<std::size_t> element = writes.element({x, y});
            const bool outside = !element;
            const inspect::ThreadId thread = element     ? writes.writers[*element]
                                             : footprint ? footprint->thread_at({x, y}, writes)
                                                         : no_thread;
            if (thread == no_thread) continue;
            const ThreadPlace& place = cursor.at(thread);
            owners[index] = thread;
            blocks[index] = place.block_id();
            if (warps != nullptr) warps[index] = place.warp_id();
            if (threads != nullptr) threads[index] = thread;
            Rgba& tint = layer->tint[index];
            if (outside)
                tint = palette::with_alpha(palette::grey, !striped                            ? 170
                                                          : palette::on_stripe(x, y, picture) ? 230
                                                                                              : 110);
            else if (overlay == Overlay::blocks)
                tint = cursor.odd_block() ? palette::with_alpha(palette::blue, 60)
                                          : palette::with_alpha(palette::white, 36);
            else if (overlay == Overlay::warps)
                tint = warp_tint(place);
            else
                tint = palette::with_alpha(lanes[place.lane() * (Colormap::table_size - 1) / (warp_size - 1)], 150);
        }
    }
    std::shared_ptr<const GridLabels> labels;
    if (has_one_writer_each(writes, owners))
        labels = std::make_shared<const GridLabels>(writes.numbering, picture, layer->size, std::move(owners), overlay);
    return {std::move(layer), grid_legend(writes, overlay, footprint || writes.array.pixels), std::move(labels)};
}

std::string describe_position(const inspect::SlowMotion& motion, std::uint32_t position) {
    if (position == 0) return "Nothing is written yet";
    const ThreadPlace warp = motion.latest(position);
    const std::string kernel = motion.writes()->numbering.grids().size() > 1 ? " of " + warp.grid->kernel : "";
    return fmt::format("Block {}{}, warp {}", inspect::coordinates(warp.block(), warp.grid->shape.grid), kernel,
                       warp.warp());
}

Annotation draw_slow_motion(const inspect::SlowMotion& motion, std::uint32_t position, const Annotation& under) {
    using State = inspect::SlowMotion::State;
    constexpr std::array<Rgba, 2> waiting{{{24, 27, 35}, {36, 40, 51}}};
    const inspect::WriteMap& writes = *motion.writes();
    const Size picture = writes.size;
    auto layer = under.layer ? std::make_shared<OverlayLayer>(*under.layer) : std::make_shared<OverlayLayer>(picture);
    layer->tint.resize(layer->size.area(), {0, 0, 0, 0});
    PlaceCursor cursor(writes.numbering);
    for (int y = 0; y < picture.height; ++y) {
        Rgba* row = &layer->tint[static_cast<std::size_t>(y) * layer->size.width];
        for (int x = 0; x < picture.width; ++x) {
            const inspect::ThreadId writer = writes.writer({x, y});
            if (writer == no_thread) continue;
            switch (motion.state(cursor.at(writer), position)) {
            case State::waiting: row[x] = waiting[cursor.odd_block() ? 1 : 0]; break;
            case State::block_running: row[x] = palette::blue; break;
            case State::just_painted: row[x] = palette::with_alpha(palette::orange, 200); break;
            case State::painted: break;
            }
        }
    }
    output::Legend legend = under.legend;
    legend.title = fmt::format("{}{}", describe_position(motion, position),
                               motion.recorded() ? " (order recorded on the GPU)" : "");
    if (legend.colormap.empty()) legend.swatches.clear();
    legend.swatches.insert(legend.swatches.begin(),
                           {{palette::orange, "this warp"}, {palette::blue, "running block"}, {waiting[1], "waiting"}});
    return {std::move(layer), std::move(legend), under.labels};
}

}  // namespace wf::studio
