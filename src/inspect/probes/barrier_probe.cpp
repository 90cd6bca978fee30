#include "inspect/probes/barrier_probe.hpp"
#include "inspect/run/each_worker.hpp"

#include <algorithm>

namespace wf::inspect {

void BarrierProbe::begin_block(int /*worker*/, Dim3 /*block*/) {
    arrivals_.clear();
    last_lines_.assign(watched.grid->block_threads, 0);
}

void BarrierProbe::on_access(const sim::Step& step, const sim::Access& /*access*/) {
    for_each_lane(step.lanes, [&](int lane) { last_lines_[step.warp * warp_size + lane] = step.user_line; });
}

int BarrierProbe::function_end(int line) {
    const auto [place, fresh] = function_ends_.try_emplace(line);
    if (fresh) place->second = source_.function_body(line).back().line;
    return place->second;
}

void BarrierProbe::on_sync(const sim::Step& step, const sim::Sync& sync) {
    // The other barriers are reached only from assembly, which may mean them for part of a block.
    if (sync.kind == sim::Sync::Kind::block && sync.barrier == 0)
        arrivals_.push_back({step.warp, step.lanes, step.instruction, step.user_line});
}

void BarrierProbe::on_barrier_release(int /*worker*/, Dim3 block, std::uint32_t barrier) {
    if (barrier != 0 || arrivals_.empty()) return;
    const Grid& grid = *watched.grid;
    const Arrival meant = std::ranges::min(arrivals_, {}, &Arrival::line);
    PerLane<LaneMask> present{};
    std::uint32_t count = 0;
    for (const Arrival& arrival : arrivals_) {
        if (!arrival.same_place(meant)) continue;
        present[arrival.warp] |= arrival.lanes;
        count += static_cast<std::uint32_t>(std::popcount(arrival.lanes));
    }
    for (std::uint32_t warp = 0; warp < grid.block_warps; ++warp) {
        for_each_lane(first_lanes(grid.block_threads - warp * warp_size) & ~present[warp], [&](int lane) {
            const ThreadId thread = grid.thread_id(block, warp) + static_cast<ThreadId>(lane);
            const auto elsewhere = std::ranges::find_if(arrivals_, [&](const Arrival& arrival) {
                return arrival.warp == warp && (arrival.lanes & lane_bit(lane)) != 0;
            });
            const int other_line = elsewhere == arrivals_.end() ? 0 : elsewhere->line;
            const int last_line = last_lines_[warp * warp_size + lane];
            const bool went_on = last_line > meant.line && last_line <= function_end(meant.line);
            MissedBarriers& into = other_line != 0 || went_on ? found_.skipped : found_.left;
            into.threads.add(thread);
            if (!into.first) into.first = MissedBarrier{meant.line, thread, count, other_line};
        });
    }
    arrivals_.clear();
    std::ranges::fill(last_lines_, 0);
}

void BarrierProbe::add(const BarrierProbe& other) {
    for (const auto kind : {&BarrierFacts::skipped, &BarrierFacts::left}) {
        (found_.*kind).threads.add((other.found_.*kind).threads);
        keep_earlier((found_.*kind).first, (other.found_.*kind).first, &MissedBarrier::absent);
    }
}

}  // namespace wf::inspect
