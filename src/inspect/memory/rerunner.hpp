#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <span>
#include <stop_token>
#include <vector>

#include "inspect/memory/cell_search.hpp"
#include "inspect/memory/held_values.hpp"
#include "inspect/memory/machine.hpp"
#include "inspect/source/listing.hpp"

namespace wf::inspect {

/// All that is kept of one block's run.
struct BlockRun {
    BlockHistory history;
    BlockValues values;
    bool finished = false;  ///< `values` reach to the block's end. They may, although the history is truncated.
    std::size_t bytes = 0;
};

/// Runs blocks of a survey's launches again, each time from memory as the launch found it. Any thread may use it, and
/// waits for its turn. Its functions throw SceneError and Cancelled.
class Rerunner {
  public:
    /// All three must outlive it.
    Rerunner(const Catalogue& catalogue, std::span<const SurveyedLaunch> launches, Machine& machine);

    /// The latest few are kept.
    std::shared_ptr<const BlockRun> run_block(const Grid& grid, Dim3 block, const std::stop_token& stop);
    /// Only `blocks` may have touched the cell.
    CellUsers search(const Grid& grid, Cell cell, std::vector<std::uint64_t> blocks, const std::stop_token& stop);
    /// Gives `take` the values of each of the blocks, which are in rising order, for as long as it returns true. The
    /// result is whether it had them all.
    bool follow_blocks(const Grid& grid, const std::vector<std::uint64_t>& blocks,
                       const std::function<bool(const BlockValues&)>& take, const std::stop_token& stop);

  private:
    class Turn;

    /// `written` tells afterwards which arrays the watched blocks wrote.
    RunReport run(std::size_t launch, std::span<Probe* const> probes, std::vector<std::uint64_t> blocks,
                  const std::function<std::vector<bool>()>& written, const std::stop_token& stop);

    const Catalogue& catalogue_;
    std::span<const SurveyedLaunch> launches_;
    Machine& machine_;
    Listing listing_;
    std::deque<std::shared_ptr<const BlockRun>> kept_;  ///< The latest comes first.

    std::mutex mutex_;
    std::condition_variable_any freed_;
    bool busy_ = false;
};

}  // namespace wf::inspect
