#pragma once

#include <array>
#include <vector>

#include "inspect/screening/screen.hpp"

namespace wf::inspect {

/// Makes sure that whole blocks come to each barrier, that shared memory is written before it is read, and that
/// between two barriers each part of it is one thread's own, or is only read, or only updated by atomics.
class SharedScreen final : public BatchProbe {
  public:
    explicit SharedScreen(const ClosenessTable& closeness) : closeness_(closeness) {}

    void begin_batch(const sim::WatchedBatch& batch) override;
    void on_accesses(const sim::BatchStep& step, const sim::BatchAccess& access) override;
    void on_barrier(const sim::BatchStep& step, bool plain) override;

  private:
    /// A lane, and above it the count of barriers that its block had passed, from 1. 0 is nobody.
    using Stamp = std::uint32_t;

    /// A region in every block of the batch.
    struct RegionUse {
        Closeness closeness;
        std::size_t grains = 0;        ///< In each block.
        std::vector<Stamp> writers;    ///< For each grain.
        std::vector<Stamp> readers;    ///< Empty unless reads are noted.
        std::size_t unwritten = 0;     ///< Grains.
        std::array<LaneSet, 3> lanes;  ///< For each kind of access, those that have made one since their last barrier.
    };

    struct alignas(64) Worker {
        std::vector<RegionUse> regions;  ///< Those of other memory stay empty.
        std::array<Stamp, max_batch_lanes> stamps{};
        std::array<std::uint32_t, max_batch_lanes> blocks{};  ///< For each lane, its block's place in the batch.
        std::uint32_t barriers = 0;                           ///< In the batch.
    };

    sim::Interest begin() override;
    void note_kind(RegionUse& use, const sim::BatchAccess& access, const RegionAccess& part) const;
    /// Takes the lanes that store to neighbouring grains with no clash, and returns the others.
    static LaneSet note_plain_stores(const Worker& worker, RegionUse& use, const sim::BatchAccess& access,
                                     const LaneSet& lanes);
    static void check_grains(const Worker& worker, RegionUse& use, const sim::BatchAccess& access,
                             const LaneSet& lanes);

    const ClosenessTable& closeness_;
    std::vector<std::uint32_t> shared_;  ///< Which regions are.
    std::vector<Worker> workers_;
};

}  // namespace wf::inspect
