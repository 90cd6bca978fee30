#pragma once

#include <bit>
#include <cstdint>

#include "inspect/run/numbering.hpp"
#include "picture/frame.hpp"
#include "sim/observer.hpp"

namespace wf::inspect {

using sim::LaneMask;
using sim::PerLane;

template <typename Visit>
inline void for_each_lane(LaneMask lanes, Visit&& visit) {
    for (; lanes != 0; lanes &= lanes - 1) visit(std::countr_zero(lanes));
}

constexpr LaneMask lane_bit(int lane) { return LaneMask{1} << lane; }
constexpr LaneMask first_lanes(std::uint32_t count) { return count >= warp_size ? ~LaneMask{0} : (1U << count) - 1; }

/// The lanes whose access took effect.
inline LaneMask good_lanes(const sim::Step& step, const sim::Access& access) {
    return step.lanes & ~(access.out_of_bounds | access.misaligned);
}

inline std::size_t index_of(const sim::Step& step) {
    return static_cast<std::size_t>(step.instruction - step.function->body.data());
}

/// The launch that is being watched.
struct WatchedLaunch {
    const ptx::Module* module = nullptr;
    std::size_t entry = 0;  ///< Among the module's functions.
    std::span<const sim::Region> regions;
    int workers = 1;
    const Grid* grid = nullptr;
    std::uint32_t picture = 0;  ///< Its index among the regions, or one that no access has.
    Layout layout;

    ThreadId thread(const sim::Step& step, int lane = 0) const {
        return grid->thread_id(step.block, step.warp) + static_cast<ThreadId>(lane);
    }
    std::uint32_t warp(const sim::Step& step) const { return grid->warp_id(step.block, step.warp); }
    /// Its index in the module.
    std::size_t function(const sim::Step& step) const {
        return static_cast<std::size_t>(step.function - module->functions.data());
    }
    /// The pixel that a byte of the picture belongs to.
    std::uint32_t pixel(std::int64_t offset) const {
        return static_cast<std::uint32_t>(offset) / static_cast<std::uint32_t>(layout.format.bytes());
    }
};

/// An observer of one thing. Several watch a frame together; see `ObservedRun`.
class Probe : public sim::Observer {
  public:
    sim::Interest attach(const WatchedLaunch& launch) {
        watched = launch;
        return begin();
    }

  protected:
    /// A launch starts, which `watched` describes.
    virtual sim::Interest begin() = 0;

    WatchedLaunch watched;

  private:
    sim::Interest begin_launch(const sim::LaunchInfo& /*launch*/) final { return {}; }
};

}  // namespace wf::inspect
