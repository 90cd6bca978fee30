#include "inspect/screening/shared_screen.hpp"

#include <algorithm>
#include <bit>
#include "inspect/run/lane_pieces.hpp"

namespace wf::inspect {
namespace {

constexpr std::uint32_t stamps_a_barrier = 2 * max_batch_lanes;
constexpr std::uint32_t several_lanes = stamps_a_barrier - 1;
constexpr std::uint32_t most_barriers = ~std::uint32_t{0} / stamps_a_barrier - 1;

/// Whether they are of different threads, with no barrier between them.
constexpr bool stamps_clash(std::uint32_t earlier, std::uint32_t now) { return (earlier ^ now) - 1 < several_lanes; }

bool are_whole_blocks(const sim::WatchedBatch& batch, const LaneSet& lanes, std::uint32_t block_threads) {
    if (lanes.masks == batch.lanes.masks) return true;
    std::vector<std::uint32_t> counts(batch.blocks);
    lanes.for_each([&](std::uint32_t lane) { ++counts[lane / batch.stride]; });
    return std::ranges::all_of(counts, [&](std::uint32_t count) { return count == 0 || count == block_threads; });
}

}  // namespace

sim::Interest SharedScreen::begin() {
    Worker worker;
    shared_.clear();
    for (std::uint32_t region = 0; region < watched.regions.size(); ++region) {
        if (watched.regions[region].space != ptx::Space::shared || watched.regions[region].size == 0) continue;
        shared_.push_back(region);
        worker.regions.resize(region + 1);
        RegionUse& use = worker.regions.back();
        use.closeness = closeness_.of(watched, region);
        use.grains = divide_up<std::size_t>(watched.regions[region].size, use.closeness.grain);
    }
    workers_.assign(static_cast<std::size_t>(watched.workers), worker);
    return by_batches({.accesses = true});
}

void SharedScreen::begin_batch(const sim::WatchedBatch& batch) {
    if (shared_.empty()) return;
    Worker& worker = workers_[batch.worker];
    worker.barriers = 0;
    for (std::uint32_t lane = 0; lane < max_batch_lanes; ++lane) worker.stamps[lane] = stamps_a_barrier + lane;
    for (std::uint32_t block = 0; block < batch.blocks; ++block)
        std::fill_n(&worker.blocks[std::size_t{block} * batch.stride], batch.stride, block);
    for (const std::uint32_t region : shared_) {
        RegionUse& use = worker.regions[region];
        use.unwritten = use.grains * batch.blocks;
        use.writers.assign(use.unwritten, 0);
        use.readers.assign(use.closeness.readers ? use.unwritten : 0, 0);
        use.lanes = {};
    }
}

void SharedScreen::on_accesses(const sim::BatchStep& step, const sim::BatchAccess& access) {
    if (shared_.empty()) return;
    for_each_region(step, access, [&](const RegionAccess& part) {
        if (watched.regions[part.region].space != ptx::Space::shared || part.good.empty()) return;
        Worker& worker = workers_[step.batch.worker];
        RegionUse& use = worker.regions[part.region];
        note_kind(use, access, part);
        const bool is_plain =
            access.size == use.closeness.grain && !use.closeness.readers && step.batch.stride >= piece_lanes;
        if (access.kind == AccessKind::store && is_plain)
            check_grains(worker, use, access, note_plain_stores(worker, use, access, part.good));
        else if (access.kind == AccessKind::store || use.closeness.readers || use.unwritten > 0)
            check_grains(worker, use, access, part.good);
    });
}

void SharedScreen::note_kind(RegionUse& use, const sim::BatchAccess& access, const RegionAccess& part) const {
    const auto made = [&](AccessKind kind) -> LaneSet& { return use.lanes[static_cast<std::size_t>(kind)]; };
    if (made(access.kind).masks != part.good.masks) made(access.kind).add(part.good);
    const bool loaded = !made(AccessKind::load).empty();
    const bool stored = !made(AccessKind::store).empty();
    if (!made(AccessKind::atomic).empty() && (loaded || stored)) throw Doubted{Doubt::race};
    const Closeness needed{use.closeness.readers || (loaded && stored), std::min(use.closeness.grain, access.size)};
    if (needed.readers != use.closeness.readers || needed.grain != use.closeness.grain)
        throw TooCoarse{watched.entry, part.region, needed};
}

[[gnu::flatten]] LaneSet SharedScreen::note_plain_stores(const Worker& worker, RegionUse& use,
                                                         const sim::BatchAccess& access, const LaneSet& lanes) {
    using Half = PieceWords::Half;
    const int shift = std::countr_zero(access.size);
    std::size_t fresh = 0;
    const LaneSet others = take_pieces(
        access, lanes, shift, [&, access, grains = use.grains, all = use.writers.data()](std::uint32_t lane) {
            Stamp* const writers = all + worker.blocks[lane] * grains + (access.offset(lane) >> shift);
            const PieceWords before = PieceWords::at(writers);
            const PieceWords now = PieceWords::at(&worker.stamps[lane]);
            if (before == PieceWords())
                fresh += piece_lanes;
            else if (before.any(now, [](Half earlier, Half stamps) {
                         return (earlier == 0) | ((earlier ^ stamps) - 1 < several_lanes);
                     }))
                return false;
            now.store(writers);
            return true;
        });
    use.unwritten -= fresh;
    return others;
}

void SharedScreen::check_grains(const Worker& worker, RegionUse& use, const sim::BatchAccess& access,
                                const LaneSet& lanes) {
    Stamp* const writers = use.writers.data();
    Stamp* const readers = use.closeness.readers ? use.readers.data() : nullptr;
    const int shift = std::countr_zero(use.closeness.grain);
    std::size_t fresh = 0;
    std::uint32_t clashes = 0;
    const auto for_each_grain = [&, access, grains = use.grains](auto visit) {
        for (std::uint32_t part = 0; part < access.size >> shift; ++part) {
            lanes.for_each([&](std::uint32_t lane) {
                const std::size_t grain =
                    worker.blocks[lane] * grains + (static_cast<std::size_t>(access.offset(lane)) >> shift) + part;
                fresh += writers[grain] == 0 ? 1 : 0;
                clashes += stamps_clash(writers[grain], worker.stamps[lane]) ? 1 : 0;
                visit(grain, worker.stamps[lane]);
            });
        }
    };
    if (access.kind == AccessKind::store) {
        for_each_grain([&](std::size_t grain, Stamp now) {
            if (readers != nullptr) clashes += stamps_clash(readers[grain], now) ? 1 : 0;
            writers[grain] = now;
        });
        use.unwritten -= std::exchange(fresh, 0);
    } else {
        for_each_grain([&](std::size_t grain, Stamp now) {
            if (readers != nullptr) readers[grain] = stamps_clash(readers[grain], now) ? now | several_lanes : now;
        });
    }
    if (clashes > 0) throw Doubted{Doubt::race};
    if (fresh > 0) throw Doubted{Doubt::unset};
}

void SharedScreen::on_barrier(const sim::BatchStep& step, bool plain) {
    Worker& worker = workers_[step.batch.worker];
    if (!plain || !are_whole_blocks(step.batch, step.lanes, watched.grid->block_threads)) throw Doubted{Doubt::barrier};
    if (shared_.empty()) return;
    if (++worker.barriers > most_barriers) throw Doubted{Doubt::barrier};
    // None of these blocks' threads runs before all have passed, so they count as past it already.
    for (const std::uint32_t index : sim::SetBits{step.lanes.warps}) {
        Stamp* const stamps = &worker.stamps[std::size_t{index} * warp_size];
        if (step.lanes.masks[index] == step.batch.lanes.masks[index])
            for (int lane = 0; lane < warp_size; ++lane) stamps[lane] += stamps_a_barrier;
        else
            for (const std::uint32_t lane : sim::SetBits{step.lanes.masks[index]}) stamps[lane] += stamps_a_barrier;
    }
    for (const std::uint32_t region : shared_)
        for (LaneSet& lanes : worker.regions[region].lanes)
            if (!lanes.empty()) lanes.remove(step.lanes);
}

}  // namespace wf::inspect
