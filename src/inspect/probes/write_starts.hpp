#pragma once

#include <atomic>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <vector>

#include "inspect/maps/write_map.hpp"
#include "inspect/run/parts.hpp"

namespace wf::inspect {

inline constexpr std::int32_t no_start = std::numeric_limits<std::int32_t>::max();

/// Finds out whether pairs of threads all start one distance apart.
class Spacing {
  public:
    void add(std::int64_t distance) {
        varies_ = varies_ || distance_.value_or(distance) != distance;
        distance_ = distance;
    }
    /// With each of its distances made that much longer.
    void add(const Spacing& other, std::int64_t longer = 0) {
        varies_ = varies_ || other.varies_;
        if (other.distance_) add(*other.distance_ + longer);
    }
    /// Pairs each of the first threads with its counterpart among the second.
    void compare(std::span<const std::int32_t> first, const std::int32_t* second);

    bool varies() const { return varies_; }
    std::optional<std::int64_t> constant() const { return varies_ ? std::nullopt : distance_; }

  private:
    std::optional<std::int64_t> distance_;
    bool varies_ = false;
};

/// For each thread of a launch, the lowest byte of one array that it aimed at. Nearly every block has the starts of the
/// block before it, moved along, so only the first of such blocks has its *layout* kept.
class WriteStarts {
  public:
    WriteStarts(const LaunchShape& shape, int workers);

    /// The starts of the threads of some blocks that follow each other, each `stride` after the one before. Workers may
    /// call it side by side.
    void add(int worker, std::uint64_t first_block, std::span<const std::int32_t> starts, std::size_t stride);
    /// Its `writers`, `origin`, `x` and `y`.
    void fill(WritePattern& pattern) const;

  private:
    struct BlockStart {
        std::uint32_t layout = 0;  ///< From 1. A block that wrote nothing has none.
        std::int32_t start = 0;    ///< That of its first thread to have one. A layout counts from there.

        bool operator==(const BlockStart&) const = default;
    };

    struct alignas(64) Worker {
        std::uint32_t layout = 0;  ///< Its latest.
        std::uint32_t layout_writers = 0;
        std::uint32_t writers = 0;
        Spacing x;
        Spacing y;
    };

    std::span<const std::int32_t> layout(std::uint32_t number) const;
    void add_layout(Worker& worker, std::span<const std::int32_t> starts, std::int32_t first);
    /// Along an axis of the grid that has `extent` places, `step` blocks apart.
    Spacing spacing_of_blocks(std::size_t step, std::size_t extent) const;

    LaunchShape shape_;
    std::size_t block_threads_;
    LargeArray<BlockStart> blocks_;
    LargeArray<std::int32_t> layouts_;
    std::atomic<std::uint32_t> layout_count_ = 0;
    std::vector<Worker> workers_;
};

}  // namespace wf::inspect
