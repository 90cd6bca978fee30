#pragma once

#include <atomic>
#include <deque>
#include <vector>

#include "inspect/probes/access_probe.hpp"
#include "inspect/probes/write_probe.hpp"
#include "inspect/screening/screen.hpp"

namespace wf::inspect {

/// Makes sure that no access is dropped, that nothing unset is read from global memory, and that there each element is
/// one thread's own, or is only read, or only updated by atomics.
class GlobalScreen final : public BatchProbe {
  public:
    /// `writes` watches the same run, and comes before it.
    GlobalScreen(const WriteProbe& writes, const ClosenessTable& closeness, AccessFacts& facts)
        : writes_(writes), closeness_(closeness), facts_(facts) {}

    void on_accesses(const sim::BatchStep& step, const sim::BatchAccess& access) override;
    void end_launch() override;

  private:
    struct alignas(64) Tally {
        ByteSpan read;
        std::uint64_t first_reads = 0;  ///< Of elements that it saw no thread read before.
    };

    struct RegionUse {
        std::atomic<unsigned> kinds = 0;  ///< A bit for each kind of access so far.
        bool has_unset = false;
        LargeArray<ThreadId> readers;  ///< For each element. Empty unless reads are noted.
        std::vector<Tally> tallies;    ///< For each worker.
    };

    sim::Interest begin() override;
    void note_kind(std::uint32_t region, AccessKind kind);
    void note_reads(const sim::BatchStep& step, const sim::BatchAccess& access, const RegionAccess& part);
    void compare_readers(const RegionUse& use, const WatchedArray& target);

    const WriteProbe& writes_;
    const ClosenessTable& closeness_;
    AccessFacts& facts_;
    std::deque<RegionUse> regions_;
};

}  // namespace wf::inspect
