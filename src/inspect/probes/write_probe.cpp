#include "inspect/probes/write_probe.hpp"

#include <algorithm>
#include <atomic>
#include <bit>

#include "inspect/run/lane_pieces.hpp"
#include "inspect/run/observed_run.hpp"
#include "inspect/run/parts.hpp"

namespace wf::inspect {
namespace {

PieceWords::Half lower_signed(PieceWords::Half one, PieceWords::Half two) {
    using Signed = std::int32_t __attribute__((vector_size(sizeof one)));
    return std::bit_cast<Signed>(one) < std::bit_cast<Signed>(two) ? one : two;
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
    workers_.assign(static_cast<std::size_t>(watched.workers), {});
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
        writes.starts = std::make_unique<WriteStarts>(watched.grid->shape, watched.workers);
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
    if (!std::exchange(tally.in_batch, true)) {
        tally.starts.assign(std::size_t{step.batch.blocks} * step.batch.stride, no_start);
        workers_[step.batch.worker].arrays.push_back(target.index);
    }
    tally.bytes += std::uint64_t{access.size} * part.lanes.count();
    tally.stored = tally.stored || access.kind == AccessKind::store;
    if (const ThreadId lowest = thread_of(step.batch, part.lanes.first()); lowest < tally.first_writer) {
        tally.first_writer = lowest;
        tally.line = step.user_line;
    }
    const LaneSet others = add_plain_stores(step, access, part);
    if (others.empty()) return;
    others.for_each([&](std::uint32_t lane) {
        std::int32_t& start = tally.starts[lane];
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
    Tally& tally = launch_[target.index].tallies[static_cast<std::size_t>(step.batch.worker)];
    const ThreadId launch_start = watched.grid->first_thread;
    const ThreadId first = thread_of(step.batch, 0);
    std::int32_t* const starts = tally.starts.data();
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
    tally.first_writes += first_writes;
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
    if (met && stores) workers_[step.batch.worker].met = true;
}

void WriteProbe::end_batch(const sim::WatchedBatch& batch) {
    std::vector<std::size_t>& arrays = workers_[batch.worker].arrays;
    for (const std::size_t array : arrays) {
        Tally& tally = launch_[array].tallies[static_cast<std::size_t>(batch.worker)];
        launch_[array].starts->add(batch.worker, batch.first_block, tally.starts, batch.stride);
        tally.in_batch = false;
    }
    arrays.clear();
}

std::uint64_t WriteProbe::elements_written(const WriteMap& map) const {
    return count_parts(std::span<const ThreadId>(map.writers),
                       [start = watched.grid->first_thread](ThreadId writer) { return writer + 1 > start; });
}

WritePattern WriteProbe::pattern_of(const LaunchWrites& writes) const {
    WritePattern pattern{.launch = watched.grid->launch};
    for (const Tally& tally : writes.tallies) pattern.bytes += tally.bytes;
    pattern.only_atomics = std::ranges::none_of(writes.tallies, &Tally::stored);
    pattern.line = std::ranges::min(writes.tallies, {}, &Tally::first_writer).line;
    writes.starts->fill(pattern);
    return pattern;
}

void WriteProbe::end_launch() {
    threads_met_ = std::ranges::any_of(workers_, &Worker::met);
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
        const bool counts_hold = first_writes == 0 || watched.workers == 1 || first_writes == elements_written(map);
        threads_met_ = threads_met_ || !counts_hold;
        map.known_complete = map.known_complete || (counts_hold && first_writes == map.count);
    }
    launch_.clear();
}

}  // namespace wf::inspect
