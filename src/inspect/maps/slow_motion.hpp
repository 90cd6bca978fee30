#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "inspect/maps/write_map.hpp"
#include "launch/schedule.hpp"

namespace wf::inspect {

/// An order in which to show an array being written, a warp at a time. A position counts the warps that are done.
class SlowMotion {
  public:
    /// Blocks come in the grid's order, unless `schedule` is a recording of the grid that wrote most of it.
    explicit SlowMotion(std::shared_ptr<const WriteMap> writes, const Schedule* schedule = nullptr);

    const std::shared_ptr<const WriteMap>& writes() const { return writes_; }
    bool recorded() const { return recorded_; }
    /// Launches that wrote none of it are left out.
    std::uint32_t length() const { return static_cast<std::uint32_t>(order_.size()); }
    /// Lane 0 of the warp that the position has just finished. The position must be from 1 to `length`.
    ThreadPlace latest(std::uint32_t position) const;

    enum class State : std::uint8_t { waiting, block_running, just_painted, painted };
    State state(const ThreadPlace& thread, std::uint32_t position) const;

    /// The next position at which a block ends, or the one before.
    std::uint32_t next_block(std::uint32_t position) const;
    std::uint32_t previous_block(std::uint32_t position) const;

    /// Playing starts slowly enough to see single warps, and speeds up so as to finish. `progress` is from 0 to 1.
    std::uint32_t position_at(double progress) const;
    double progress_at(std::uint32_t position) const;

  private:
    bool ends_block(std::uint32_t position) const;
    double growth() const;

    std::shared_ptr<const WriteMap> writes_;
    bool recorded_ = false;
    std::vector<std::uint32_t> order_;         ///< Warp ids.
    std::vector<std::uint32_t> done_at_;       ///< For each warp, the first position at which it is done.
    std::vector<std::uint32_t> block_starts_;  ///< For each block, the first position at which it runs.
};

}  // namespace wf::inspect
