#include "sim/run/batching.hpp"

#include <algorithm>

namespace wf::sim {
namespace {

constexpr std::uint32_t best_batch_lanes = max_batch_lanes;
constexpr std::size_t batch_shared_bytes = 128 << 10;
constexpr std::size_t batch_private_bytes = 16 << 20;
/// Packing more tightly than this would leave cores idle when there are few blocks, each with much to do.
constexpr std::uint64_t fewest_batches = 16;

}  // namespace

Batching::Batching(const LaunchShape& shape)
    : grid_blocks_(shape.grid.count()),
      block_threads_(static_cast<std::uint32_t>(shape.block.count())),
      stride_(block_threads_) {}

Batching::Batching(const LaunchShape& shape, const DecodedKernel& program, std::size_t shared_size) : Batching(shape) {
    const auto whole_warps = [](std::uint32_t lanes) { return divide_up(lanes, warp_lanes) * warp_lanes; };
    const std::size_t thread_bytes = program.stack_bytes + program.entry->rows * sizeof(Word);
    const auto lanes = static_cast<std::uint32_t>(
        std::clamp<std::size_t>(batch_private_bytes / (thread_bytes + 1), warp_lanes, best_batch_lanes));
    if (block_threads_ > lanes && !program.cooperates && shared_size == 0) {
        stride_ = whole_warps(divide_up(block_threads_, divide_up(block_threads_, lanes)));
        parts_ = divide_up(block_threads_, stride_);
        return;
    }
    if (program.uses_warps) stride_ = whole_warps(block_threads_);
    const std::uint64_t worthwhile = std::max<std::uint64_t>(grid_blocks_ / fewest_batches, warp_lanes / stride_);
    const auto fitting =
        std::min<std::uint64_t>({lanes / stride_, batch_shared_bytes / (shared_size + 1), worthwhile, grid_blocks_});
    blocks_ = static_cast<std::uint32_t>(std::max<std::uint64_t>(fitting, 1));
}

Batching Batching::watched(const LaunchShape& shape, const DecodedKernel& program, std::size_t shared_size,
                           std::uint32_t most_blocks) {
    Batching batching(shape);
    const std::uint32_t threads = batching.block_threads_;
    batching.stride_ = threads < warp_lanes && !program.uses_warps ? std::bit_ceil(threads)
                                                                   : divide_up(threads, warp_lanes) * warp_lanes;
    const std::uint32_t usual = Batching(shape, program, shared_size).blocks();
    batching.blocks_ = std::min({usual, best_batch_lanes / batching.stride_, most_blocks});
    return batching;
}

Batch Batching::batch(std::uint64_t number) const {
    const std::uint64_t first_block = number / parts_ * blocks_;
    const auto first_thread = static_cast<std::uint32_t>(number % parts_ * stride_);
    return {.number = number,
            .first_block = first_block,
            .blocks = static_cast<std::uint32_t>(std::min<std::uint64_t>(blocks_, grid_blocks_ - first_block)),
            .first_thread = first_thread,
            .threads = std::min(stride_, block_threads_ - first_thread)};
}

LaneSet Batching::lanes_of(const Batch& batch) const {
    LaneSet lanes;
    const auto add_run = [&](std::uint32_t first, std::uint32_t count) {
        for (std::uint32_t done = 0; done < count; done += warp_lanes) {
            const LaneMask run = all_lanes >> (warp_lanes - std::min(warp_lanes, count - done));
            lanes.add((first + done) / warp_lanes, run << first % warp_lanes);
        }
    };
    // Blocks either touch, or each start a warp or lie within one.
    if (batch.threads == stride_) {
        add_run(0, batch.blocks * stride_);
    } else {
        for (std::uint32_t block = 0; block < batch.blocks; ++block) add_run(block * stride_, batch.threads);
    }
    return lanes;
}

}  // namespace wf::sim
