#pragma once

#include <deque>
#include <mutex>
#include <optional>
#include <vector>

#include "inspect/maps/write_map.hpp"
#include "inspect/run/probe.hpp"

namespace wf::inspect {

/// Fills a WriteMap for each array of a sequence.
class WriteProbe final : public Probe {
  public:
    /// With `only`, the maps of the other arrays stay empty.
    explicit WriteProbe(const LaunchSequence& sequence, std::optional<std::size_t> only = {});

    /// In the order of the sequence's arrays.
    std::vector<WriteMap> take();

    void on_access(const sim::Step& step, const sim::Access& access) override;
    void end_launch() override;

  private:
    struct alignas(64) Tally {
        std::uint64_t bytes = 0;
        ThreadId first_writer = no_thread;
        int line = 0;
        bool stored = false;
    };
    /// One array during one launch. Most arrays are only read, so its memory is set aside at the first write.
    struct LaunchWrites {
        std::once_flag prepared;
        std::vector<std::int32_t> starts;  ///< For each thread, the lowest byte that it aimed at.
        std::vector<Tally> tallies;        ///< For each worker.
    };

    sim::Interest begin() override;
    bool tracks(std::size_t array) const;
    void add_writes(const sim::Step& step, const sim::Access& access, const WatchedArray& target, LaneMask lanes);
    WritePattern pattern_of(const LaunchWrites& writes) const;

    std::optional<std::size_t> only_;
    std::vector<WriteMap> maps_;
    std::deque<LaunchWrites> launch_;  ///< For each array.
};

}  // namespace wf::inspect
