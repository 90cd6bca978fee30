#include "inspect/memory/cell_search.hpp"

namespace wf::inspect {

sim::Interest CellSearch::begin() {
    const Array& array = catalogue_.arrays()[cell_.array];
    first_ = static_cast<std::int64_t>(array.offset_of(cell_.element));
    end_ = first_ + static_cast<std::int64_t>(array.element.bytes);
    regions_ = catalogue_.map(watched);
    reading_.resize(watched.grid->warps());
    writing_.resize(watched.grid->warps());
    written_ = std::vector<std::atomic<bool>>(catalogue_.arrays().size());
    return by_batches({.accesses = true});
}

void CellSearch::on_accesses(const sim::BatchStep& step, const sim::BatchAccess& access) {
    const bool loads = access.kind == AccessKind::load;
    for_each_region(step, access, [&](const RegionAccess& part) {
        const std::uint32_t array = regions_[part.region].index;
        if (!loads && array != no_array && !written_[array]) written_[array] = true;
        if (array != cell_.array || part.lowest >= end_ || part.highest + access.size <= first_) return;
        LaneMask* const warps = &(loads ? reading_ : writing_)[first_warp_of(step.batch) - watched.grid->first_warp];
        for_each_warp(step.batch, part.good, [&](std::uint32_t first_lane, LaneMask lanes) {
            for_each_lane(lanes, [&](int lane) {
                const std::int64_t offset = access.offset(first_lane + static_cast<std::uint32_t>(lane));
                if (offset < end_ && offset + access.size > first_)
                    warps[first_lane / step.batch.warp_width()] |= lane_bit(lane);
            });
        });
    });
}

std::vector<ThreadId> CellSearch::threads_in(const std::vector<LaneMask>& warps, bool& complete) const {
    std::vector<ThreadId> threads;
    for (std::uint32_t warp = 0; warp < warps.size(); ++warp) {
        for_each_lane(warps[warp], [&](int lane) {
            const Grid& grid = *watched.grid;
            if (threads.size() == CellUsers::most)
                complete = false;
            else
                threads.push_back(grid.first_thread + warp / grid.block_warps * grid.block_threads +
                                  warp % grid.block_warps * warp_size + static_cast<ThreadId>(lane));
        });
    }
    return threads;
}

CellUsers CellSearch::users() const {
    CellUsers users;
    users.readers = threads_in(reading_, users.complete);
    users.writers = threads_in(writing_, users.complete);
    return users;
}

std::vector<bool> CellSearch::written() const { return {written_.begin(), written_.end()}; }

}  // namespace wf::inspect
