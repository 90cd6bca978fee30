#pragma once

#include <atomic>
#include <vector>

#include "inspect/memory/catalogue.hpp"
#include "inspect/run/batch_probe.hpp"

namespace wf::inspect {

/// The threads that touch one cell, each list in rising order.
struct CellUsers {
    static constexpr std::size_t most = 1 << 22;

    std::vector<ThreadId> readers;
    std::vector<ThreadId> writers;
    bool complete = true;  ///< If not, one list was cut to the first `most`.
};

/// Finds the threads that touch one element of a global or constant array.
class CellSearch final : public BatchProbe {
  public:
    CellSearch(const Catalogue& catalogue, Cell cell) : catalogue_(catalogue), cell_(cell) {}

    CellUsers users() const;
    /// For each array, whether any block that it watched tried to write it.
    std::vector<bool> written() const;

    void on_accesses(const sim::BatchStep& step, const sim::BatchAccess& access) override;

  private:
    sim::Interest begin() override;
    std::vector<ThreadId> threads_in(const std::vector<LaneMask>& warps, bool& complete) const;

    const Catalogue& catalogue_;
    Cell cell_;
    std::int64_t first_ = 0;  ///< The element's bytes.
    std::int64_t end_ = 0;
    std::vector<MappedRegion> regions_;
    // For each warp of the launch. Only the worker that runs a warp writes its mask.
    std::vector<LaneMask> reading_;
    std::vector<LaneMask> writing_;
    std::vector<std::atomic<bool>> written_;
};

}  // namespace wf::inspect
