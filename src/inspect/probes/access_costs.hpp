#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "inspect/run/batch_probe.hpp"
#include "inspect/source/merged_accesses.hpp"
#include "sim/math/vector_kernels.hpp"

namespace wf::inspect {

/// Works out what one warp's access takes: 32-byte sectors of global memory, or passes over shared memory's banks.
/// A warp is given by its first lane in the batch, and its mask of good lanes.
class AccessCosts {
  public:
    AccessCosts(std::span<const sim::Region> regions, const MergedAccesses& merged)
        : regions_(regions), merged_(&merged) {}

    /// Call it for each access, before its warps.
    void begin(const ptx::Instruction& instruction, const sim::BatchAccess& access);
    std::uint32_t units(std::uint32_t first, LaneMask lanes, bool shared);
    /// The sectors of all the whole warps of an access to one region, worked out together. The others get 0.
    std::array<std::uint8_t, sim::max_batch_warps> whole_warps_sectors() const;

  private:
    /// Most warps reach for the same pattern of places as the one before, further on.
    struct Pattern {
        LaneMask lanes = 0;
        std::uint32_t start = 0;  ///< Of the first lane, within the banks.
        PerLane<std::uint32_t> steps{};
        std::uint32_t units = 0;
    };

    std::uint32_t sectors(std::uint32_t first, LaneMask lanes);
    std::uint32_t passes(std::uint32_t first, LaneMask lanes) const;

    std::span<const sim::Region> regions_;
    const MergedAccesses* merged_;
    const sim::VectorKernels* kernels_ = &sim::vector_kernels();
    const ptx::Instruction* instruction_ = nullptr;
    const sim::BatchAccess* access_ = nullptr;
    Pattern latest_;
    std::array<std::uint32_t, 1024>
        seen_at_{};  ///< For the sectors from the access's lowest on: `counts_` when last seen.
    std::uint32_t counts_ = 0;
};

}  // namespace wf::inspect
