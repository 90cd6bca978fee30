#pragma once

#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include "launch/executor.hpp"
#include "launch/grid.hpp"
#include "launch/sequence.hpp"

namespace wf::inspect {

/// Counts through every thread of a launch sequence: launch by launch, block by block, x first.
using ThreadId = std::uint32_t;
inline constexpr ThreadId no_thread = std::numeric_limits<ThreadId>::max();

/// The reverse of `index_in`.
inline std::uint32_t flatten(Dim3 index, Dim3 shape) { return (index.z * shape.y + index.y) * shape.x + index.x; }
/// `(3, 4)`, with only as many coordinates as the shape has.
std::string coordinates(Dim3 index, Dim3 shape);

/// One launch, and where its threads, warps and blocks start among the sequence's.
struct Grid {
    std::string kernel;
    LaunchShape shape;
    std::size_t launch = 0;
    std::uint32_t block_threads = 1;
    std::uint32_t block_warps = 1;
    ThreadId first_thread = 0;
    std::uint32_t first_warp = 0;
    std::uint32_t first_block = 0;

    std::uint32_t blocks() const { return static_cast<std::uint32_t>(shape.grid.count()); }
    std::uint32_t threads() const { return blocks() * block_threads; }
    std::uint32_t warps() const { return blocks() * block_warps; }
    std::uint32_t warp_id(Dim3 block, std::uint32_t warp) const {
        return first_warp + flatten(block, shape.grid) * block_warps + warp;
    }
    /// Lane 0 of the warp.
    ThreadId thread_id(Dim3 block, std::uint32_t warp) const {
        return first_thread + flatten(block, shape.grid) * block_threads + warp * warp_size;
    }
};

/// A thread as CUDA knows it. It points into the numbering that it came from.
struct ThreadPlace {
    const Grid* grid = nullptr;
    std::uint32_t block_number = 0;   ///< In its grid.
    std::uint32_t thread_number = 0;  ///< In its block.

    Dim3 block() const { return index_in(grid->shape.grid, block_number); }
    Dim3 thread() const { return index_in(grid->shape.block, thread_number); }
    std::uint32_t warp() const { return thread_number / warp_size; }
    int lane() const { return static_cast<int>(thread_number % warp_size); }
    std::uint32_t block_id() const { return grid->first_block + block_number; }
    std::uint32_t warp_id() const { return grid->first_warp + block_number * grid->block_warps + warp(); }
};

class Numbering {
  public:
    /// What is kept for each thread must fit in memory.
    static constexpr std::uint64_t max_threads = std::uint64_t{1} << 27;

    Numbering() = default;
    /// Throws a SceneError (`unsupported`) past `max_threads`.
    explicit Numbering(const LaunchSequence& sequence);

    const std::vector<Grid>& grids() const { return grids_; }
    std::uint32_t threads() const { return threads_; }
    std::uint32_t warps() const { return warps_; }
    std::uint32_t blocks() const { return blocks_; }

    ThreadPlace place(ThreadId thread) const {
        const Grid* grid = &grids_.back();
        while (thread < grid->first_thread) --grid;
        const std::uint32_t number = thread - grid->first_thread;
        return {grid, number / grid->block_threads, number % grid->block_threads};
    }
    /// Lane 0 of a warp.
    ThreadId first_of_warp(std::uint32_t warp_id) const;
    /// `thread (3, 4) of block (1, 0)`
    std::string name(ThreadId thread) const;

  private:
    std::vector<Grid> grids_;
    std::uint32_t threads_ = 0;
    std::uint32_t warps_ = 0;
    std::uint32_t blocks_ = 0;
};

/// Threads or elements, each counted once however often it is added.
class IndexSet {
  public:
    void add(std::size_t index) {
        if (index / word_bits >= words_.size()) words_.resize(2 * (index / word_bits) + 1);
        count_ += contains(index) ? 0 : 1;
        words_[index / word_bits] |= std::uint64_t{1} << index % word_bits;
    }
    void add(const IndexSet& other);
    bool contains(std::size_t index) const {
        return index / word_bits < words_.size() && (words_[index / word_bits] >> index % word_bits & 1) != 0;
    }
    std::uint64_t count() const { return count_; }
    /// The lowest member. There must be one.
    std::size_t first() const;
    /// Flags for the indices below `size`.
    std::vector<bool> flags(std::size_t size) const;

  private:
    static constexpr std::size_t word_bits = 64;

    std::vector<std::uint64_t> words_;
    std::uint64_t count_ = 0;
};

}  // namespace wf::inspect
