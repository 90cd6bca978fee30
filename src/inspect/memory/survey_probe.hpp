#pragma once

#include <atomic>
#include <deque>
#include <mutex>
#include <vector>

#include "inspect/memory/catalogue.hpp"
#include "inspect/memory/surveyed_launch.hpp"
#include "inspect/run/batch_probe.hpp"

namespace wf::inspect {

/// Counts what a survey keeps. Any thread may use it.
class MemoryBudget {
  public:
    static constexpr std::size_t limit = std::size_t{2} << 30;

    /// Call it before allocating. Throws a SceneError (`unsupported`) past the limit.
    void spend(std::size_t bytes);
    std::size_t spent() const { return spent_; }
    void go_back_to(std::size_t bytes) { spent_ = bytes; }

  private:
    std::atomic<std::size_t> spent_ = 0;
};

/// Watches one launch for a survey.
class SurveyProbe final : public BatchProbe {
  public:
    /// `touching` has a mask for each warp of the sequence: its lanes that read or wrote memory.
    SurveyProbe(Catalogue& catalogue, SurveyedLaunch& found, std::span<LaneMask> touching, MemoryBudget& budget)
        : catalogue_(catalogue), found_(found), touching_(touching), budget_(budget) {}

    /// Whether a block read or stored over what another wrote, or used what an atomic gave it from global memory.
    bool order_matters() const { return order_matters_; }

    void begin_batch(const sim::WatchedBatch& batch) override;
    void end_batch(const sim::WatchedBatch& batch) override;
    void on_accesses(const sim::BatchStep& step, const sim::BatchAccess& access) override;
    void end_launch() override;

  private:
    /// One batch's reads, or its writes, of one array.
    struct BatchReach {
        Bounds offsets;
        std::array<Bounds, sim::max_batch_warps> columns;  ///< For each 32 lanes.
    };

    struct Use {
        bool tried = false;
        bool read = false;
        bool written = false;
    };

    /// One array's entry in `SurveyedLaunch::writers`, which is made at its first write.
    struct Writers {
        std::once_flag making;
        std::atomic<ThreadId*> threads = nullptr;
    };

    struct alignas(64) Worker {
        LaneSet touching;
        std::vector<Use> uses;          ///< For each array.
        std::vector<BatchReach> batch;  ///< Two for each array: its reads, and its writes.
        std::vector<BlockReach> reaches;
        std::size_t counted_reaches = 0;
    };

    sim::Interest begin() override;
    void note_writers(const sim::BatchStep& step, const sim::BatchAccess& access, const RegionAccess& part);
    void note_readers(const sim::BatchStep& step, const sim::BatchAccess& access, const RegionAccess& part);
    void list_uses();

    Catalogue& catalogue_;
    SurveyedLaunch& found_;
    std::span<LaneMask> touching_;
    MemoryBudget& budget_;
    std::vector<MappedRegion> regions_;
    std::vector<std::uint32_t> factors_;           ///< For each array.
    std::deque<Writers> writers_;                  ///< Likewise.
    std::vector<const ptx::Instruction*> heeded_;  ///< The atomics whose results are read, in rising order.
    std::vector<Worker> workers_;
    std::atomic<bool> order_matters_ = false;
};

}  // namespace wf::inspect
