#pragma once

#include <bit>
#include <cstdint>

#include "inspect/run/numbering.hpp"
#include "launch/sequence.hpp"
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

/// What a region of the simulator's memory is to the launch sequence.
struct WatchedArray {
    const InitialArray* array = nullptr;  ///< Null for a variable or a stack.
    std::size_t index = 0;                ///< Among the sequence's arrays.
    bool output = false;
    bool picture = false;  ///< An output of pixels.

    /// Visits the number of each element that an access within bounds touches.
    template <typename Visit>
    void for_each_element(std::int64_t offset, std::uint32_t size, Visit&& visit) const {
        if (!array->strides.empty()) {
            for (std::int64_t byte = offset; byte < offset + size; ++byte)
                if (const std::optional<std::size_t> element = array->element_at(byte)) visit(*element);
            return;
        }
        const auto each = static_cast<std::uint32_t>(array->element.bytes);
        const auto end = static_cast<std::size_t>(offset) + size;
        for (std::size_t element = static_cast<std::uint32_t>(offset) / each; element * each < end; ++element)
            visit(element);
    }
};

/// The memory of an access, in a form that outlasts the run. `Declarations` puts it into the source's terms.
struct TouchedMemory {
    Memory memory;
    std::optional<std::size_t> array;  ///< Among the sequence's, if it is one.
    std::size_t launch = 0;
};

/// The launch that is being watched.
struct WatchedLaunch {
    const ptx::Module* module = nullptr;
    std::size_t entry = 0;  ///< Among the module's functions.
    std::span<const sim::Region> regions;
    std::span<const WatchedArray> arrays;  ///< For each region.
    int workers = 1;
    const Grid* grid = nullptr;

    ThreadId thread(const sim::Step& step, int lane = 0) const {
        return grid->thread_id(step.block, step.warp) + static_cast<ThreadId>(lane);
    }
    std::uint32_t warp(const sim::Step& step) const { return grid->warp_id(step.block, step.warp); }
    /// Its index in the module.
    std::size_t function(const sim::Step& step) const {
        return static_cast<std::size_t>(step.function - module->functions.data());
    }
    TouchedMemory touched(std::uint32_t region) const {
        if (region == sim::Access::no_region) return {.launch = grid->launch};
        return {memory_of(regions[region]),
                arrays[region].array != nullptr ? std::optional(arrays[region].index) : std::nullopt, grid->launch};
    }
};

/// An observer of one thing. Several watch a run together; see `observe`.
class Probe : public sim::Observer {
  public:
    sim::Interest attach(const WatchedLaunch& launch) {
        watched = launch;
        return begin();
    }
    /// Whether the blocks that `Interest::only_block` leaves out must run where the chosen one may depend on them.
    virtual bool needs_other_blocks() const { return true; }

  protected:
    /// A launch starts, which `watched` describes.
    virtual sim::Interest begin() = 0;

    WatchedLaunch watched;

  private:
    sim::Interest begin_launch(const sim::LaunchInfo& /*launch*/) final { return {}; }
};

}  // namespace wf::inspect
