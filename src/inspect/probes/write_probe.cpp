#include "inspect/probes/write_probe.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <limits>

#include "inspect/run/observed_run.hpp"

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

WriteProbe::WriteProbe(const LaunchSequence& sequence, std::optional<std::size_t> only) : only_(only) {
    const Numbering numbering(sequence);
    for (const Array& array : sequence.arrays) {
        WriteMap& map = maps_.emplace_back(maps_.size(), array, array.count(), view_size(array), numbering);
        // Until a launch is seen to write it, the last that is given it is the one that ought to.
        for (std::size_t launch = 0; launch < sequence.launches.size(); ++launch) {
            if (std::ranges::count(sequence.launches[launch].arguments, std::optional(map.index),
                                   &LaunchArgument::array) > 0)
                map.pattern.launch = launch;
        }
    }
}

bool WriteProbe::tracks(std::size_t array) const {
    return only_.value_or(array) == array && maps_[array].count <= max_watched_elements;
}

std::vector<WriteMap> WriteProbe::take() {
    for (WriteMap& map : maps_)
        if (map.array.output && tracks(map.index)) map.writers.resize(map.count, no_thread);
    return std::move(maps_);
}

sim::Interest WriteProbe::begin() {
    launch_.clear();
    launch_.resize(maps_.size());
    return {.accesses = true, .parallel = true, .only_writes = true};
}

void WriteProbe::on_access(const sim::Step& step, const sim::Access& access) {
    if (access.kind == AccessKind::load) return;
    for (LaneMask left = step.lanes; left != 0;) {
        const std::uint32_t region = access.region[std::countr_zero(left)];
        LaneMask lanes = 0;
        for (int lane = 0; lane < warp_size; ++lane) lanes |= access.region[lane] == region ? lane_bit(lane) : 0;
        lanes &= left;
        left &= ~lanes;
        if (region == sim::Access::no_region) continue;
        const WatchedArray& target = watched.arrays[region];
        if (target.array != nullptr && tracks(target.index)) add_writes(step, access, target, lanes);
    }
}

void WriteProbe::add_writes(const sim::Step& step, const sim::Access& access, const WatchedArray& target,
                            LaneMask lanes) {
    LaunchWrites& writes = launch_[target.index];
    std::vector<ThreadId>& writers = maps_[target.index].writers;
    std::call_once(writes.prepared, [&] {
        writes.starts.assign(watched.grid->threads(), no_start);
        writes.tallies.resize(static_cast<std::size_t>(watched.workers));
        writers.resize(target.array->count(), no_thread);
    });

    const ThreadId first = watched.thread(step);
    Tally& tally = writes.tallies[static_cast<std::size_t>(step.worker)];
    tally.bytes += std::uint64_t{access.size} * static_cast<unsigned>(std::popcount(lanes));
    tally.stored = tally.stored || access.kind == AccessKind::store;
    if (const ThreadId lowest = first + static_cast<ThreadId>(std::countr_zero(lanes)); lowest < tally.first_writer) {
        tally.first_writer = lowest;
        tally.line = step.user_line;
    }

    const LaneMask good = good_lanes(step, access);
    for_each_lane(lanes, [&](int lane) {
        const ThreadId thread = first + static_cast<ThreadId>(lane);
        std::int32_t& start = writes.starts[thread - watched.grid->first_thread];
        start = std::min(
            start, static_cast<std::int32_t>(std::clamp<std::int64_t>(access.offset[lane], -no_start, no_start - 1)));
        if ((good & lane_bit(lane)) == 0) return;
        target.for_each_element(access.offset[lane], access.size, [&](std::size_t element) {
            // Blocks that overwrite each other may run side by side. Adding 1 makes `no_thread` the lowest.
            const std::atomic_ref writer(writers[element]);
            if (writer.load(std::memory_order_relaxed) + 1 <= thread) writer.store(thread, std::memory_order_relaxed);
        });
    });
}

WritePattern WriteProbe::pattern_of(const LaunchWrites& writes) const {
    const std::vector<std::int32_t>& starts = writes.starts;
    WritePattern pattern{.launch = watched.grid->launch};
    for (const Tally& tally : writes.tallies) pattern.bytes += tally.bytes;
    pattern.writers = static_cast<std::uint32_t>(starts.size() - std::ranges::count(starts, no_start));
    pattern.only_atomics = std::ranges::none_of(writes.tallies, &Tally::stored);
    pattern.line = std::ranges::min(writes.tallies, {}, &Tally::first_writer).line;
    if (starts.front() != no_start) pattern.origin = starts.front();

    const Dim3 grid = watched.grid->shape.grid;
    const Dim3 block = watched.grid->shape.block;
    const std::size_t per_block = block.count();
    pattern.x = join_spacings(spacing_along(starts, 1, block.x), spacing_along(starts, per_block, grid.x), block.x);
    pattern.y = join_spacings(spacing_along(starts, block.x, block.y),
                              spacing_along(starts, per_block * grid.x, grid.y), block.y);
    return pattern;
}

void WriteProbe::end_launch() {
    for (WriteMap& map : maps_) {
        if (launch_[map.index].starts.empty()) continue;
        if (const WritePattern pattern = pattern_of(launch_[map.index]); pattern.bytes >= map.pattern.bytes)
            map.pattern = pattern;
    }
    launch_.clear();
}

}  // namespace wf::inspect
