#include "inspect/run/numbering.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "core/text.hpp"

namespace wf::inspect {

std::string coordinates(Dim3 index, Dim3 shape) {
    if (shape.z > 1) return fmt::format("({}, {}, {})", index.x, index.y, index.z);
    return shape.y > 1 ? fmt::format("({}, {})", index.x, index.y) : std::to_string(index.x);
}

Numbering::Numbering(const LaunchSequence& sequence) {
    for (const KernelLaunch& launch : sequence.launches) {
        const auto block_threads = static_cast<std::uint32_t>(launch.shape.block.count());
        if (launch.shape.grid.count() > (max_threads - threads_) / block_threads) {
            throw SceneError(
                SceneError::Kind::unsupported,
                {{.line = launch.line,
                  .message = fmt::format("A grid of {} blocks of {} is more than can be watched: {} in all.",
                                         to_string(launch.shape.grid), counted(block_threads, "thread"),
                                         counted(max_threads, "thread")),
                  .fix = "The grid counts blocks, not threads. If it is right, check a smaller size."}});
        }
        const Grid& grid =
            grids_.emplace_back(launch.kernel, launch.shape, grids_.size(), block_threads,
                                divide_up<std::uint32_t>(block_threads, warp_size), threads_, warps_, blocks_);
        threads_ += grid.threads();
        warps_ += grid.blocks() * grid.block_warps;
        blocks_ += grid.blocks();
    }
}

ThreadId Numbering::first_of_warp(std::uint32_t warp_id) const {
    const Grid* grid = &grids_.back();
    while (warp_id < grid->first_warp) --grid;
    const std::uint32_t number = warp_id - grid->first_warp;
    return grid->first_thread + number / grid->block_warps * grid->block_threads +
           number % grid->block_warps * warp_size;
}

std::string Numbering::name(ThreadId thread) const {
    const ThreadPlace at = place(thread);
    return fmt::format("thread {} of block {}", coordinates(at.thread(), at.grid->shape.block),
                       coordinates(at.block(), at.grid->shape.grid));
}

void IndexSet::add(const IndexSet& other) {
    words_.resize(std::max(words_.size(), other.words_.size()));
    for (std::size_t at = 0; at < other.words_.size(); ++at) {
        count_ += static_cast<std::uint64_t>(std::popcount(other.words_[at] & ~words_[at]));
        words_[at] |= other.words_[at];
    }
}

std::size_t IndexSet::first() const {
    std::size_t at = 0;
    while (words_.at(at) == 0) ++at;
    return at * word_bits + static_cast<std::size_t>(std::countr_zero(words_[at]));
}

std::vector<bool> IndexSet::flags(std::size_t size) const {
    std::vector<bool> flags(size);
    for (std::size_t index = 0; index < std::min(size, words_.size() * word_bits); ++index)
        flags[index] = contains(index);
    return flags;
}

}  // namespace wf::inspect
