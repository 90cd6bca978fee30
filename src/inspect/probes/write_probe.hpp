#pragma once

#include <deque>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "inspect/maps/write_map.hpp"
#include "inspect/probes/write_starts.hpp"
#include "inspect/run/batch_probe.hpp"

namespace wf::inspect {

/// Fills a WriteMap for each array of a sequence.
class WriteProbe final : public BatchProbe {
  public:
    /// With `only`, the maps of the other arrays stay empty.
    explicit WriteProbe(const LaunchSequence& sequence, std::optional<std::size_t> only = {});

    /// In the order of the sequence's arrays.
    std::vector<WriteMap> take();

    /// As `WriteMap::writers`, so far.
    std::span<const ThreadId> writers_of(std::size_t array) const { return maps_[array].writers; }
    bool tracks(std::size_t array) const;
    /// Whether that worker has seen a thread store to an element that another of the launch has written.
    bool saw_threads_meet(int worker) const { return workers_[worker].met; }
    /// The same for the launch that has ended, even if the two did so at one moment.
    bool threads_met() const { return threads_met_; }

    void on_accesses(const sim::BatchStep& step, const sim::BatchAccess& access) override;
    void end_batch(const sim::WatchedBatch& batch) override;
    void end_launch() override;

  private:
    struct alignas(64) Tally {
        std::uint64_t bytes = 0;
        std::uint64_t first_writes = 0;  ///< To elements that it saw no thread of the launch write before.
        ThreadId first_writer = no_thread;
        int line = 0;
        bool stored = false;
        bool in_batch = false;             ///< The present one has written the array.
        std::vector<std::int32_t> starts;  ///< For each of its lanes, the lowest byte that it aimed at.
    };
    struct alignas(64) Worker {
        bool met = false;
        std::vector<std::size_t> arrays;  ///< Those that its batch has written.
    };

    /// One array during one launch. Most are only read, so its memory is set aside only when a write is likely.
    struct LaunchWrites {
        std::once_flag prepared;
        bool is_first = false;  ///< The array had no writers before.
        std::unique_ptr<WriteStarts> starts;
        std::vector<Tally> tallies;  ///< For each worker.
    };

    sim::Interest begin() override;
    void prepare(std::size_t array);
    void add_writes(const sim::BatchStep& step, const sim::BatchAccess& access, const RegionAccess& part);
    /// Takes the lanes that store to neighbouring elements, and returns the others.
    LaneSet add_plain_stores(const sim::BatchStep& step, const sim::BatchAccess& access, const RegionAccess& part);
    void note_writers(const sim::BatchStep& step, const sim::BatchAccess& access, const RegionAccess& part);
    std::uint64_t elements_written(const WriteMap& map) const;
    WritePattern pattern_of(const LaunchWrites& writes) const;

    std::optional<std::size_t> only_;
    std::vector<IndexSet> given_;  ///< For each launch, the arrays that are its arguments.
    std::vector<WriteMap> maps_;
    std::deque<LaunchWrites> launch_;  ///< For each array.
    std::vector<Worker> workers_;
    bool threads_met_ = false;
};

}  // namespace wf::inspect
