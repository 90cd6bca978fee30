#pragma once

#include <optional>
#include <string>
#include <vector>

#include <tuple>
#include <unordered_map>
#include "inspect/maps/costs.hpp"
#include "inspect/probes/access_costs.hpp"
#include "inspect/report.hpp"
#include "inspect/source/merged_accesses.hpp"

namespace wf::inspect {

/// Counts instructions, sectors and bank conflicts.
class CostProbe final : public BatchProbe {
  public:
    /// Fills the optimised program's part of `costs`, and `statistics` but for divergence. If a kernel is named, the
    /// statistics and the lines' costs are of its launches alone.
    CostProbe(std::string kernel, Costs& costs, Statistics& statistics);

    bool wants_counts() override { return true; }
    void begin_batch(const sim::WatchedBatch& batch) override;
    void end_batch(const sim::WatchedBatch& batch) override;
    void on_counts(const sim::BatchStep& step, const sim::Row& counts) override;
    void on_accesses(const sim::BatchStep& step, const sim::BatchAccess& access) override;
    void on_releases(const sim::WatchedBatch& batch, std::uint32_t blocks) override;
    void end_launch() override;

  private:
    struct WarpTally {
        Traffic global;
        Traffic shared;
    };

    /// The addresses that a row last held. Those of shared memory seldom change, from one tile or block to the next.
    struct SharedAddresses {
        std::array<std::uint32_t, max_batch_lanes> words{};
        LaneSet lanes;
        std::uint64_t serial = 0;  ///< It changes when they do.
    };

    /// What an instruction's latest access to shared memory took, and how many such are still to be counted.
    struct SharedRepeats {
        std::tuple<std::uint64_t, std::int64_t, std::uint32_t, int> key;  ///< The serial, base, region and line.
        std::vector<std::pair<std::uint32_t, std::uint32_t>> warps;       ///< Each one's number and passes.
        std::uint64_t times = 0;
    };

    struct alignas(64) Worker {
        AccessCosts costs;
        std::array<std::uint32_t, max_batch_lanes> instructions{};
        std::vector<WarpTally> warps;  ///< Of the batch.
        std::unordered_map<const std::uint32_t*, SharedAddresses> addresses;
        std::unordered_map<const ptx::Instruction*, SharedRepeats> repeats;
        std::uint64_t serials = 0;
        std::vector<MemoryCost> lines;

        Statistics counts;

        MemoryCost& line(int number);
        void count_repeats(SharedRepeats& access);
    };

    sim::Interest begin() override;
    bool keeps_maps() const { return !costs_.thread_instructions.empty(); }
    void count_shared(Worker& worker, const sim::BatchStep& step, const sim::BatchAccess& access);
    void count_global(Worker& worker, const sim::BatchStep& step, const sim::BatchAccess& access);
    void count_warps(Worker& worker, const sim::BatchStep& step, const sim::BatchAccess& access);

    std::string kernel_;
    std::optional<MergedAccesses> merged_;
    Costs& costs_;
    Statistics& statistics_;
    std::vector<Worker> workers_;
};

}  // namespace wf::inspect
