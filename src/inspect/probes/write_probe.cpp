#include "inspect/probes/write_probe.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <limits>

#include "inspect/run/lane_pieces.hpp"
#include "inspect/run/observed_run.hpp"
#include "inspect/run/parts.hpp"

namespace wf::inspect {
namespace {

constexpr std::int32_t no_start = std::numeric_limits<std::int32_t>::max();

/// Finds out whether pairs of threads all start one distance apart.
class Spacing {
  public:
    /// Pairs each of `count` threads from `first` on with the one `step` further.
    void compare(const std::int32_t* first, std::size_t count, std::size_t step) {
        const std::int32_t* const other = first + step;
        std::size_t at = 0;
        for (; at < count && !distance_; ++at)
            if (first[at] != no_start && other[at] != no_start) distance_ = std::int64_t{other[at]} - first[at];
        if (!distance_) return;
        using Four = std::int32_t __attribute__((vector_size(16)));
        using Wrapping = std::uint32_t __attribute__((vector_size(16)));
        Four differences{};
        const auto compare_four = [&](std::size_t from) {
            Four one;
            Four two;
            std::memcpy(&one, first + from, sizeof one);
            std::memcpy(&two, other + from, sizeof two);
            const auto wrong =
                std::bit_cast<Wrapping>(two) - std::bit_cast<Wrapping>(one) != static_cast<std::uint32_t>(*distance_);
            differences |= wrong & (one != no_start) & (two != no_start);
        };
        // The last four may overlap those before.
        for (; at < count && count >= 4; at += 4) compare_four(std::min(at, count - 4));
        for (; at < count; ++at)
            varies_ = varies_ || (first[at] != no_start && other[at] != no_start &&
                                  std::int64_t{other[at]} - first[at] != *distance_);
        varies_ = varies_ || (differences[0] | differences[1] | differences[2] | differences[3]) != 0;
    }

    void add(const Spacing& other) {
        varies_ = varies_ || other.varies_ || (distance_ && other.distance_ && distance_ != other.distance_);
        if (!distance_) distance_ = other.distance_;
    }

    bool varies() const { return varies_; }
    std::optional<std::int64_t> constant() const { return varies_ ? std::nullopt : distance_; }

  private:
    std::optional<std::int64_t> distance_;
    bool varies_ = false;
};

/// Along an axis that has `extent` places, `step` threads apart.
Spacing spacing_along(std::span<const std::int32_t> starts, std::size_t step, std::size_t extent) {
    Spacing all;
    if (extent == 1) return all;
    std::mutex adding;
    const std::size_t length = step * extent;
    for_each_part(starts.size(), [&](std::size_t first, std::size_t end) {
        Spacing spacing;
        for (std::size_t run = first - first % length; run < end && !spacing.varies(); run += length) {
            const std::size_t from = std::max(run, first);
            const std::size_t to = std::min(run + length - step, end);
            if (from < to) spacing.compare(&starts[from], to - from, step);
        }
        const std::scoped_lock lock(adding);
        all.add(spacing);
    });
    return all;
}

PieceWords::Half lower_signed(PieceWords::Half one, PieceWords::Half two) {
    using Signed = std::int32_t __attribute__((vector_size(sizeof one)));
    return std::bit_cast<Signed>(one) < std::bit_cast<Signed>(two) ? one : two;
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

WriteProbe::WriteProbe(const LaunchSequence& sequence, std::optional<std::size_t> only)
    : only_(only), given_(sequence.launches.size()) {
    const Numbering numbering(sequence);
    for (const Array& array : sequence.arrays) {
        WriteMap& map = maps_.emplace_back(maps_.size(), array, array.count(), view_size(array), numbering);
        // Until a launch is seen to write it, the last that is given it is the one that ought to.
        for (std::size_t launch = 0; launch < sequence.launches.size(); ++launch) {
            if (std::ranges::count(sequence.launches[launch].arguments, std::optional(map.index),
                                   &LaunchArgument::array) == 0)
                continue;
            map.pattern.launch = launch;
            given_[launch].add(map.index);
        }
    }
}

bool WriteProbe::tracks(std::size_t array) const {
    return only_.value_or(array) == array && maps_[array].count <= max_watched_elements;
}

std::vector<WriteMap> WriteProbe::take() {
    for (WriteMap& map : maps_)
        if (map.array.output && tracks(map.index) && map.writers.empty()) map.writers = {map.count, no_thread};
    return std::move(maps_);
}

sim::Interest WriteProbe::begin() {
    launch_.clear();
    launch_.resize(maps_.size());
    meetings_.assign(static_cast<std::size_t>(watched.workers), {});
    // Preparing at the first write keeps the other workers waiting. A launch is seldom given zeros only to read them.
    for (const WatchedArray& target : watched.arrays) {
        if (target.array == nullptr || !tracks(target.index) || !given_[watched.grid->launch].contains(target.index))
            continue;
        const WriteMap& map = maps_[target.index];
        if (target.output ? map.pattern.launch == watched.grid->launch
                          : target.array->contents.empty() && map.writers.empty())
            prepare(target.index);
    }
    return by_batches({.accesses = true});
}

void WriteProbe::on_accesses(const sim::BatchStep& step, const sim::BatchAccess& access) {
    if (access.kind == AccessKind::load) return;
    for_each_region(step, access, [&](const RegionAccess& part) {
        const WatchedArray& target = watched.arrays[part.region];
        if (target.array != nullptr && tracks(target.index)) add_writes(step, access, part);
    });
}

void WriteProbe::prepare(std::size_t array) {
    LaunchWrites& writes = launch_[array];
    std::call_once(writes.prepared, [&] {
        writes.starts = {watched.grid->threads(), no_start};
        writes.tallies.resize(static_cast<std::size_t>(watched.workers));
        writes.is_first = maps_[array].writers.empty();
        if (writes.is_first) maps_[array].writers = {maps_[array].count, no_thread};
    });
}

void WriteProbe::add_writes(const sim::BatchStep& step, const sim::BatchAccess& access, const RegionAccess& part) {
    const WatchedArray& target = watched.arrays[part.region];
    LaunchWrites& writes = launch_[target.index];
    prepare(target.index);
    Tally& tally = writes.tallies[static_cast<std::size_t>(step.batch.worker)];
    tally.bytes += std::uint64_t{access.size} * part.lanes.count();
    tally.stored = tally.stored || access.kind == AccessKind::store;
    if (const ThreadId lowest = thread_of(step.batch, part.lanes.first()); lowest < tally.first_writer) {
        tally.first_writer = lowest;
        tally.line = step.user_line;
    }
    const LaneSet others = add_plain_stores(step, access, part);
    if (others.empty()) return;
    for_each_thread(step.batch, others, [&](std::uint32_t lane, ThreadId thread) {
        std::int32_t& start = writes.starts[thread - watched.grid->first_thread];
        start = static_cast<std::int32_t>(std::min<std::int64_t>({start, access.offset(lane), no_start - 1}));
    });
    note_writers(step, access, {part.region, others, access.regions.uniform() ? others : part.good});
}

// Where a kernel's threads race, so may two workers here. `end_launch` finds that out.
[[gnu::flatten, gnu::no_sanitize_thread]] LaneSet WriteProbe::add_plain_stores(const sim::BatchStep& step,
                                                                               const sim::BatchAccess& access,
                                                                               const RegionAccess& part) {
    using Half = PieceWords::Half;
    const WatchedArray& target = watched.arrays[part.region];
    const std::size_t bytes = target.array->element.bytes;
    if (!access.regions.uniform() || access.kind != AccessKind::store || access.size > bytes ||
        !std::has_single_bit(bytes) || !target.array->strides.empty() || part.highest >= no_start ||
        step.batch.stride != watched.grid->block_threads)
        return part.lanes;
    LaunchWrites& writes = launch_[target.index];
    const ThreadId launch_start = watched.grid->first_thread;
    const ThreadId first = thread_of(step.batch, 0);
    std::int32_t* const starts = &writes.starts[first - launch_start];
    ThreadId* const writers = maps_[target.index].writers.data();
    const int shift = std::countr_zero(bytes);
    std::uint64_t first_writes = 0;
    const LaneSet others = take_pieces(access, part.lanes, shift, [&, access](std::uint32_t lane) {
        const auto offset = static_cast<std::uint32_t>(access.offset(lane));
        const PieceWords threads = PieceWords::counting(first + lane);
        const PieceWords before = PieceWords::at(writers + (offset >> shift));
        if (!before.any([&](Half writer) { return writer + 1 > launch_start; })) {
            threads.store(writers + (offset >> shift));
            first_writes += piece_lanes;
        } else if (before != threads) {
            return false;
        }
        const PieceWords lowest = PieceWords::at(starts + lane);
        const PieceWords now = PieceWords::counting(offset, shift);
        PieceWords{lower_signed(lowest.low, now.low), lower_signed(lowest.high, now.high)}.store(starts + lane);
        return true;
    });
    writes.tallies[static_cast<std::size_t>(step.batch.worker)].first_writes += first_writes;
    return others;
}

[[gnu::flatten]] void WriteProbe::note_writers(const sim::BatchStep& step, const sim::BatchAccess& access,
                                               const RegionAccess& part) {
    const WatchedArray& target = watched.arrays[part.region];
    ThreadId* const writers = maps_[target.index].writers.data();
    const ThreadId launch_start = watched.grid->first_thread;
    std::uint64_t first_writes = 0;
    bool met = false;
    const bool stores = access.kind == AccessKind::store;
    for_each_element(step.batch, access, part, [&, writers, launch_start](std::size_t element, ThreadId thread) {
        // Blocks that overwrite each other may run side by side. Adding 1 makes `no_thread` the lowest.
        const std::atomic_ref writer(writers[element]);
        ThreadId before = writer.load(std::memory_order_relaxed);
        if (before + 1 <= launch_start && stores) {
            ++first_writes;
            return writer.store(thread, std::memory_order_relaxed);
        }
        met = met || before != thread;
        while (before + 1 <= thread && !writer.compare_exchange_weak(before, thread, std::memory_order_relaxed)) {
        }
    });
    launch_[target.index].tallies[static_cast<std::size_t>(step.batch.worker)].first_writes += first_writes;
    if (met && stores) meetings_[step.batch.worker].met = true;
}

std::uint64_t WriteProbe::elements_written(const WriteMap& map) const {
    return count_parts(std::span<const ThreadId>(map.writers),
                       [start = watched.grid->first_thread](ThreadId writer) { return writer + 1 > start; });
}

WritePattern WriteProbe::pattern_of(const LaunchWrites& writes) const {
    const std::span<const std::int32_t> starts = writes.starts;
    WritePattern pattern{.launch = watched.grid->launch};
    for (const Tally& tally : writes.tallies) pattern.bytes += tally.bytes;
    pattern.writers =
        static_cast<std::uint32_t>(count_parts(starts, [](std::int32_t start) { return start != no_start; }));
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
    threads_met_ = std::ranges::any_of(meetings_, &Meeting::met);
    for (WriteMap& map : maps_) {
        if (std::ranges::none_of(launch_[map.index].tallies, &Tally::bytes)) {
            if (launch_[map.index].is_first && !map.array.output) map.writers = {};
            continue;
        }
        const WritePattern pattern = pattern_of(launch_[map.index]);
        if (pattern.bytes >= map.pattern.bytes) map.pattern = pattern;
        // Two workers that both took an element to be fresh have both counted it.
        std::uint64_t first_writes = 0;
        for (const Tally& tally : launch_[map.index].tallies) first_writes += tally.first_writes;
        threads_met_ = threads_met_ || (first_writes > 0 && first_writes != elements_written(map));
    }
    launch_.clear();
}

}  // namespace wf::inspect
