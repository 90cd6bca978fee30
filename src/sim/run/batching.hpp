#pragma once

#include <cstddef>
#include <cstdint>

#include "launch/grid.hpp"
#include "sim/program.hpp"
#include "sim/run/lanes.hpp"

namespace wf::sim {

inline std::uint32_t along(Dim3 value, std::uint32_t axis) {
    if (axis == 0) return value.x;
    return axis == 1 ? value.y : value.z;
}

/// Threads that run together, one in each lane: several small blocks, one block, or a part of a large one.
struct Batch {
    std::uint64_t number = 0;
    std::uint64_t first_block = 0;
    std::uint32_t blocks = 1;
    std::uint32_t first_thread = 0;
    std::uint32_t threads = 0;  ///< Of each block.
};

/// How a launch is cut into batches: as wide as memory allows, which spreads the cost of dispatching an op.
class Batching {
  public:
    /// One block in each batch.
    explicit Batching(const LaunchShape& shape);
    Batching(const LaunchShape& shape, const DecodedKernel& program, std::size_t shared_size);
    /// As a `WatchedBatch` must be, with at most that many blocks in each.
    static Batching watched(const LaunchShape& shape, const DecodedKernel& program, std::size_t shared_size,
                            std::uint32_t most_blocks);

    std::uint64_t count() const { return divide_up<std::uint64_t>(grid_blocks_, blocks_) * parts_; }
    std::uint32_t blocks() const { return blocks_; }
    /// From the first lane of one block to that of the next.
    std::uint32_t stride() const { return stride_; }
    std::uint32_t lanes() const { return divide_up(blocks_ * stride_, warp_lanes) * warp_lanes; }

    Batch batch(std::uint64_t number) const;
    LaneSet lanes_of(const Batch& batch) const;

  private:
    std::uint64_t grid_blocks_;
    std::uint32_t block_threads_;
    std::uint32_t blocks_ = 1;
    std::uint32_t parts_ = 1;
    std::uint32_t stride_;
};

}  // namespace wf::sim
