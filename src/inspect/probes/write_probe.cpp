#include "inspect/probes/write_probe.hpp"

#include <algorithm>
#include <atomic>
#include <limits>

namespace wf::inspect {
namespace {

constexpr std::int32_t no_start = std::numeric_limits<std::int32_t>::max();

/// Finds out whether pairs of threads all start one distance apart.
class Spacing {
  public:
    /// Pairs each of `count` threads from `first` on with the one `step` further.
    void compare(const std::int32_t* first, std::size_t count, std::size_t step) {
        for (const std::int32_t* at = first; at != first + count && !varies_; ++at) {
            if (at[0] == no_start || at[step] == no_start) continue;
            const std::int64_t distance = std::int64_t{at[step]} - at[0];
            varies_ = seen_ && distance != distance_;
            seen_ = true;
            distance_ = distance;
        }
    }

    bool varies() const { return varies_; }
    std::optional<std::int64_t> constant() const { return seen_ && !varies_ ? std::optional(distance_) : std::nullopt; }

  private:
    bool seen_ = false;
    bool varies_ = false;
    std::int64_t distance_ = 0;
};

/// Along an axis that has `extent` places, `step` threads apart.
Spacing spacing_along(std::span<const std::int32_t> starts, std::size_t step, std::size_t extent) {
    Spacing spacing;
    if (extent == 1) return spacing;
    for (std::size_t run = 0; run < starts.size(); run += step * extent)
        spacing.compare(&starts[run], step * (extent - 1), step);
    return spacing;
}

Stride join_spacings(const Spacing& threads, const Spacing& blocks, std::int64_t block_extent) {
    Stride stride{threads.constant(), blocks.constant()};
    if (threads.varies() || blocks.varies()) return stride;
    if (stride.thread && stride.block.value_or(*stride.thread * block_extent) == *stride.thread * block_extent)
        stride.overall = stride.thread;
    else if (block_extent == 1)
        stride.overall = stride.block;
    return stride;
}

}  // namespace

WriteProbe::WriteProbe(const Layout& layout, const Numbering& numbering)
    : map_{layout, numbering, std::vector(layout.size.area(), no_thread)} {}

sim::Interest WriteProbe::begin() {
    starts_.assign(watched.grid->threads(), no_start);
    tallies_.assign(static_cast<std::size_t>(watched.workers), {});
    return {.accesses = true, .parallel = true};
}

void WriteProbe::on_access(const sim::Step& step, const sim::Access& access) {
    if (access.kind == sim::Access::Kind::load) return;
    const ThreadId first = watched.thread(step);
    const LaneMask good = good_lanes(step, access);
    const auto pixel_bytes = static_cast<std::uint32_t>(watched.layout.format.bytes());
    Tally& tally = tallies_[static_cast<std::size_t>(step.worker)];
    for_each_lane(step.lanes, [&](int lane) {
        if (access.region[lane] != watched.picture) return;
        const ThreadId thread = first + static_cast<ThreadId>(lane);
        const auto offset =
            static_cast<std::int32_t>(std::clamp<std::int64_t>(access.offset[lane], -no_start, no_start));
        std::int32_t& start = starts_[thread - watched.grid->first_thread];
        start = std::min(start, offset);
        tally.bytes += access.size;
        if (thread < tally.first_writer) tally = {tally.bytes, thread, step.user_line};
        if ((good & lane_bit(lane)) == 0) return;
        const std::uint32_t end = static_cast<std::uint32_t>(offset) + access.size;
        for (std::uint32_t pixel = watched.pixel(offset); pixel * pixel_bytes < end; ++pixel) {
            // Blocks that overwrite each other may run side by side. Adding 1 makes `no_thread` the lowest.
            const std::atomic_ref writer(map_.writers[pixel]);
            if (writer.load(std::memory_order_relaxed) + 1 <= thread) writer.store(thread, std::memory_order_relaxed);
        }
    });
}

void WriteProbe::end_launch() {
    WritePattern pattern{.launch = watched.grid->launch};
    for (const Tally& tally : tallies_) pattern.bytes += tally.bytes;
    if (pattern.bytes < map_.pattern.bytes) return;
    pattern.writers = static_cast<std::uint32_t>(starts_.size() - std::ranges::count(starts_, no_start));
    pattern.line = std::ranges::min(tallies_, {}, &Tally::first_writer).line;
    if (starts_.front() != no_start) pattern.origin = starts_.front();

    const Dim3 grid = watched.grid->shape.grid;
    const Dim3 block = watched.grid->shape.block;
    const std::size_t per_block = block.count();
    pattern.x = join_spacings(spacing_along(starts_, 1, block.x), spacing_along(starts_, per_block, grid.x), block.x);
    pattern.y = join_spacings(spacing_along(starts_, block.x, block.y),
                              spacing_along(starts_, per_block * grid.x, grid.y), block.y);
    map_.pattern = pattern;
}

}  // namespace wf::inspect
