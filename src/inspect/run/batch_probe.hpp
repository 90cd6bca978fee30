#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <limits>

#include "inspect/run/probe.hpp"
#include "sim/batch_observer.hpp"

namespace wf::inspect {

using sim::LaneSet;
using sim::max_batch_lanes;

/// Visits the first lane of each real warp that has some of the lanes, and its mask of them.
template <typename Visit>
void for_each_warp(const sim::WatchedBatch& batch, const LaneSet& lanes, Visit&& visit) {
    const std::uint32_t width = batch.warp_width();
    const LaneMask whole = first_lanes(width);
    for (const std::uint32_t index : sim::SetBits{lanes.warps}) {
        for (LaneMask left = lanes.masks[index]; left != 0;) {
            const std::uint32_t first = static_cast<std::uint32_t>(std::countr_zero(left)) & ~(width - 1);
            visit(index * warp_size + first, left >> first & whole);
            left &= ~(whole << first);
        }
    }
}

/// The part of a batch's access that goes to one region.
struct RegionAccess {
    std::uint32_t region = 0;
    const LaneSet& lanes;
    const LaneSet& good;  ///< Those of them whose access takes effect.
    /// Of the good lanes' offsets.
    std::int64_t lowest = 0;
    std::int64_t highest = 0;
};

/// Leaves out the lanes whose address is near no region.
template <typename Visit>
void for_each_region(const sim::BatchStep& step, const sim::BatchAccess& access, Visit&& visit) {
    if (access.regions.uniform())
        return visit(RegionAccess{access.regions[0], step.lanes, access.good, access.lowest, access.highest});
    for (LaneSet left = step.lanes; !left.empty();) {
        LaneSet lanes;
        LaneSet good;
        RegionAccess part{access.regions[left.first()], lanes, good, std::numeric_limits<std::int64_t>::max()};
        left.for_each([&](std::uint32_t lane) {
            if (access.regions[lane] != part.region) return;
            lanes.add(lane);
            if ((access.good.masks[lane / warp_size] & lane_bit(static_cast<int>(lane % warp_size))) == 0) return;
            good.add(lane);
            part.lowest = std::min(part.lowest, access.offset(lane));
            part.highest = std::max(part.highest, access.offset(lane));
        });
        left.remove(lanes);
        if (part.region != sim::Access::no_region) visit(part);
    }
}

/// A probe that sees up to 1,024 threads at once, on every core. So it keeps what it counts apart for each worker.
class BatchProbe : public Probe, public sim::BatchObserver {
  protected:
    /// What `begin` returns.
    sim::Interest by_batches(sim::Interest interest = {}) {
        interest.parallel = true;
        interest.batches = {this};
        return interest;
    }

    std::size_t function_of(const ptx::Function& function) const {
        return static_cast<std::size_t>(&function - watched.module->functions.data());
    }
    static std::size_t place_of(const ptx::Function& function, const ptx::Instruction& instruction) {
        return static_cast<std::size_t>(&instruction - function.body.data());
    }

    ThreadId thread_of(const sim::WatchedBatch& batch, std::uint32_t lane) const {
        const Grid& grid = *watched.grid;
        const ThreadId first = grid.first_thread + static_cast<ThreadId>(batch.first_block) * grid.block_threads;
        if (batch.stride == grid.block_threads) return first + lane;
        return first + lane / batch.stride * grid.block_threads + lane % batch.stride;
    }
    /// Among the sequence's warps, the one that has the batch's first lane. The batch's others follow it.
    std::uint32_t first_warp_of(const sim::WatchedBatch& batch) const {
        return watched.grid->first_warp + static_cast<std::uint32_t>(batch.first_block) * watched.grid->block_warps;
    }

    /// Visits each lane with its thread.
    template <typename Visit>
    void for_each_thread(const sim::WatchedBatch& batch, const LaneSet& lanes, Visit visit) const {
        if (batch.stride == watched.grid->block_threads) {
            const ThreadId first = thread_of(batch, 0);
            return lanes.for_each([&](std::uint32_t lane) { visit(lane, first + lane); });
        }
        for_each_warp(batch, lanes, [&](std::uint32_t first_lane, LaneMask mask) {
            const ThreadId first = thread_of(batch, first_lane);
            for (const std::uint32_t lane : sim::SetBits{mask}) visit(first_lane + lane, first + lane);
        });
    }

    /// Visits each element of an array that a good lane touches, with the lane's thread.
    template <typename Visit>
    void for_each_element(const sim::WatchedBatch& batch, const sim::BatchAccess& access, const RegionAccess& part,
                          Visit visit) const {
        const WatchedArray& target = watched.arrays[part.region];
        const std::size_t bytes = target.array->element.bytes;
        // An access is aligned to its size, so here it lies within one element.
        if (target.array->strides.empty() && std::has_single_bit(bytes) && access.size <= bytes) {
            return for_each_thread(
                batch, part.good,
                [&visit, access, shift = std::countr_zero(bytes)](std::uint32_t lane, ThreadId thread) {
                    visit(static_cast<std::size_t>(access.offset(lane)) >> shift, thread);
                });
        }
        for_each_thread(batch, part.good, [&](std::uint32_t lane, ThreadId thread) {
            target.for_each_element(access.offset(lane), access.size,
                                    [&](std::size_t element) { visit(element, thread); });
        });
    }
};

}  // namespace wf::inspect
