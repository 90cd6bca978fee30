#include "inspect/probes/cost_probe.hpp"

#include <algorithm>
#include <utility>

namespace wf::inspect {

CostProbe::CostProbe(std::string kernel, Costs& costs, Statistics& statistics)
    : kernel_(std::move(kernel)), costs_(costs), statistics_(statistics) {
    costs.line_memory.clear();
    statistics = {};
}

sim::Interest CostProbe::begin() {
    if (!merged_) merged_.emplace(*watched.module);
    workers_.clear();
    workers_.resize(static_cast<std::size_t>(watched.workers), {.costs = {watched.regions, *merged_}});
    return by_batches({.accesses = true});
}

MemoryCost& CostProbe::Worker::line(int number) {
    const auto index = static_cast<std::size_t>(number);
    if (index >= lines.size()) lines.resize(index + 1);
    return lines[index];
}

void CostProbe::Worker::count_repeats(SharedRepeats& access) {
    if (access.times == 0) return;
    Traffic& of_line = line(std::get<int>(access.key)).shared;
    for (const auto& [warp, passes] : access.warps) {
        const Traffic traffic{access.times, access.times * passes};
        warps[warp].shared += traffic;
        of_line += traffic;
    }
    access.times = 0;
}

void CostProbe::begin_batch(const sim::WatchedBatch& batch) {
    Worker& worker = workers_[batch.worker];
    worker.warps.resize(std::size_t{batch.blocks} * watched.grid->block_warps);
    if (!keeps_maps()) return;
    std::ranges::fill(worker.warps, WarpTally());
    std::fill_n(worker.instructions.begin(), batch.blocks * batch.stride, 0);
}

void CostProbe::on_counts(const sim::BatchStep& step, const sim::Row& counts) {
    Worker& worker = workers_[step.batch.worker];
    for (const std::uint32_t index : sim::SetBits{step.lanes.warps}) {
        PerLane<std::uint32_t> more;
        std::copy_n(counts.warp(index), warp_size, more.begin());
        for (const std::uint32_t lane : sim::SetBits{~step.lanes.masks[index]}) more[lane] = 0;
        std::uint64_t sum = 0;
        for (int lane = 0; lane < warp_size; ++lane) sum += more[lane];
        worker.counts.instructions += sum;
        if (!keeps_maps()) continue;
        std::uint32_t* const totals = &worker.instructions[std::size_t{index} * warp_size];
        for (int lane = 0; lane < warp_size; ++lane) totals[lane] += more[lane];
    }
}

void CostProbe::on_accesses(const sim::BatchStep& step, const sim::BatchAccess& access) {
    Worker& worker = workers_[step.batch.worker];
    if (access.regions.uniform()) {
        const ptx::Space space = watched.regions[access.regions[0]].space;
        if (space == ptx::Space::constant) return;
        if (space == ptx::Space::shared && access.kind != AccessKind::atomic) return count_shared(worker, step, access);
        if (space == ptx::Space::global && access.kind != AccessKind::atomic) return count_global(worker, step, access);
    } else {
        // A later access may repeat these words, which `count_shared` has not seen.
        worker.addresses.clear();
    }
    count_warps(worker, step, access);
}

void CostProbe::count_shared(Worker& worker, const sim::BatchStep& step, const sim::BatchAccess& access) {
    const std::size_t count = access.words.uniform() ? warp_size : step.batch.blocks * step.batch.stride;
    SharedAddresses& known = worker.addresses[access.words.uniform() ? nullptr : access.words.words];
    const bool is_known = access.repeats_words && !access.words.uniform() && known.serial != 0;
    if (!is_known && (known.lanes.masks != access.good.masks ||
                      !std::equal(access.words.words, access.words.words + count, known.words.begin()))) {
        std::copy_n(access.words.words, count, known.words.begin());
        known.lanes = access.good;
        known.serial = ++worker.serials;
    }
    SharedRepeats& repeats = worker.repeats[step.instruction];
    if (const std::tuple key(known.serial, access.base, access.regions[0], step.user_line); key != repeats.key) {
        worker.count_repeats(repeats);
        repeats.key = key;
        repeats.warps.clear();
        worker.costs.begin(*step.instruction, access);
        const int shift = std::countr_zero(step.batch.warp_width());
        for_each_warp(step.batch, access.good, [&](std::uint32_t first, LaneMask lanes) {
            repeats.warps.emplace_back(first >> shift,
                                       std::has_single_bit(lanes) ? 1 : worker.costs.units(first, lanes, true));
        });
    }
    ++repeats.times;
}

/// What `count_warps` does, for the commonest access.
void CostProbe::count_global(Worker& worker, const sim::BatchStep& step, const sim::BatchAccess& access) {
    const std::uint32_t width = step.batch.warp_width();
    if (width != warp_size && width != 1) return count_warps(worker, step, access);
    const std::uint32_t threads = access.good.count();
    Traffic all;
    if (width == 1) {
        if (keeps_maps())
            access.good.for_each([warps = worker.warps.data()](std::uint32_t lane) { warps[lane].global += {1, 1}; });
        all = {threads, threads};
    } else {
        worker.costs.begin(*step.instruction, access);
        const auto known = worker.costs.whole_warps_sectors();
        for (const std::uint32_t warp : sim::SetBits{access.good.warps}) {
            const Traffic traffic{1, known[warp] != 0
                                         ? known[warp]
                                         : worker.costs.units(warp * warp_size, access.good.masks[warp], false)};
            worker.warps[warp].global += traffic;
            all += traffic;
        }
    }
    MemoryCost& line = worker.line(step.user_line);
    (access.kind == AccessKind::load ? line.loads : line.stores) += all;
    (access.kind == AccessKind::load ? worker.counts.global_loads : worker.counts.global_stores) += threads;
}

void CostProbe::count_warps(Worker& worker, const sim::BatchStep& step, const sim::BatchAccess& access) {
    worker.costs.begin(*step.instruction, access);
    const int shift = std::countr_zero(step.batch.warp_width());
    const bool one_place = access.regions.uniform() && access.lowest == access.highest;
    Traffic global;
    Traffic shared;
    std::uint64_t global_threads = 0;
    std::uint64_t shared_threads = 0;
    for_each_warp(step.batch, access.good, [&](std::uint32_t first, LaneMask lanes) {
        const ptx::Space space = watched.regions[access.regions[first + std::countr_zero(lanes)]].space;
        const bool is_shared = space == ptx::Space::shared;
        if (!is_shared && space != ptx::Space::global) return;
        const bool alone = (lanes & (lanes - 1)) == 0;
        (is_shared ? shared_threads : global_threads) += sim::count_bits(lanes);
        if (access.kind == AccessKind::atomic) return;
        const Traffic traffic{1, alone || one_place ? 1 : worker.costs.units(first, lanes, is_shared)};
        WarpTally& warp = worker.warps[first >> shift];
        (is_shared ? warp.shared : warp.global) += traffic;
        (is_shared ? shared : global) += traffic;
    });
    if (access.good.empty()) return;
    MemoryCost& line = worker.line(step.user_line);
    line.shared += shared;
    (access.kind == AccessKind::load ? line.loads : line.stores) += global;
    if (access.kind == AccessKind::load) worker.counts.global_loads += global_threads;
    if (access.kind == AccessKind::store) worker.counts.global_stores += global_threads;
    if (access.kind != AccessKind::atomic) return;
    worker.counts.global_atomics += global_threads;
    worker.counts.shared_atomics += shared_threads;
}

void CostProbe::on_releases(const sim::WatchedBatch& batch, std::uint32_t blocks) {
    workers_[batch.worker].counts.barriers += blocks;
}

void CostProbe::end_batch(const sim::WatchedBatch& batch) {
    Worker& worker = workers_[batch.worker];
    const Grid& grid = *watched.grid;

    for (auto& [instruction, repeats] : worker.repeats) worker.count_repeats(repeats);
    worker.counts.threads += std::uint64_t{batch.blocks} * grid.block_threads;
    worker.counts.warps += worker.warps.size();

    if (!keeps_maps()) return;
    const std::uint32_t parts = batch.stride == grid.block_threads ? 1 : batch.blocks;
    for (std::uint32_t part = 0; part < parts; ++part) {
        const auto counts =
            std::span(worker.instructions)
                .subspan(std::size_t{part} * batch.stride, batch.blocks / parts * std::size_t{grid.block_threads});
        std::ranges::copy(counts, &costs_.thread_instructions[thread_of(batch, part * batch.stride)]);
    }
    for (std::uint32_t number = first_warp_of(batch); const WarpTally& warp : worker.warps) {
        costs_.warp_sectors[number] = static_cast<float>(warp.global.mean());
        costs_.warp_passes[number++] = static_cast<float>(warp.shared.mean());
    }
}

void CostProbe::end_launch() {
    const Grid& grid = *watched.grid;
    if (!kernel_.empty() && grid.kernel != kernel_) return;

    for (const Worker& worker : workers_) {
        if (worker.lines.size() > costs_.line_memory.size()) costs_.line_memory.resize(worker.lines.size());
        for (std::size_t line = 0; line < worker.lines.size(); ++line) costs_.line_memory[line] += worker.lines[line];
        for (const auto count : {&Statistics::threads, &Statistics::warps, &Statistics::barriers,
                                 &Statistics::global_atomics, &Statistics::shared_atomics, &Statistics::global_loads,
                                 &Statistics::global_stores, &Statistics::instructions})
            statistics_.*count += worker.counts.*count;
    }
    MemoryCost all;
    for (const MemoryCost& line : costs_.line_memory) all += line;
    statistics_.sectors_per_load = all.loads.mean();
    statistics_.sectors_per_store = all.stores.mean();
    statistics_.sectors_loaded = all.loads.units;
    statistics_.sectors_stored = all.stores.units;
    statistics_.shared_accesses = all.shared.accesses;
    statistics_.bank_conflicts = all.shared.units - all.shared.accesses;

    statistics_.instructions_per_thread =
        static_cast<double>(statistics_.instructions) / static_cast<double>(statistics_.threads);
}

}  // namespace wf::inspect
