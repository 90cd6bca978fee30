#include "inspect/probes/barrier_probe.hpp"

#include <algorithm>

namespace wf::inspect {

void BarrierProbe::begin_block(int /*worker*/, Dim3 /*block*/) { arrivals_.clear(); }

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
            found_.threads.add(thread);
            if (found_.first) return;
            const auto elsewhere = std::ranges::find_if(arrivals_, [&](const Arrival& arrival) {
                return arrival.warp == warp && (arrival.lanes & lane_bit(lane)) != 0;
            });
            found_.first = MissedBarrier{meant.line, thread, count, elsewhere == arrivals_.end() ? 0 : elsewhere->line};
        });
    }
    arrivals_.clear();
}

}  // namespace wf::inspect
