#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <span>
#include <vector>

#include "inspect/memory/survey.hpp"
#include "inspect/run/parts.hpp"

namespace wf::inspect {

/// The bytes of one array at one moment. Copies share them.
struct SavedBytes {
    std::span<const std::byte> bytes;
    std::shared_ptr<const void> owner;  ///< Null if they are the sequence's own.
};

/// All memory that outlasts a block, between two launches.
struct MemoryState {
    std::vector<SavedBytes> arrays;  ///< All but those of shared memory, which come last.
    SavedBytes heap;
};

/// The least and the greatest of some numbers.
struct Bounds {
    std::uint32_t low = std::numeric_limits<std::uint32_t>::max();
    std::uint32_t high = 0;

    bool empty() const { return low > high; }
    bool holds(std::uint32_t number) const { return number >= low && number <= high; }
    void add(std::uint32_t number) { add({number, number}); }
    void add(Bounds other) { *this = {std::min(low, other.low), std::max(high, other.high)}; }
};

/// A box around the places where some neighbouring blocks' reads, or their writes, of one global array start.
struct BlockReach {
    std::uint32_t first_block = 0;
    std::uint32_t blocks = 1;
    std::uint32_t array = 0;
    bool writes = false;
    Bounds offsets;
    Bounds columns;  ///< Of each offset times the array's `column_factor`.
};

/// An offset times this, wrapped to 32 bits, tells about how far along its row the offset is. The rows of a 1D array
/// are the rounds of a grid-stride loop. Any factor gives a true `BlockReach`; a fitting one gives a tight one.
std::uint32_t column_factor(const Array& array, const Grid& grid);

/// What a survey keeps of one launch.
struct SurveyedLaunch {
    MemoryState before;
    std::vector<ArrayUse> uses;
    std::vector<LargeArray<ThreadId>> writers;  ///< For each array.
    std::vector<BlockReach> reaches;
    /// What its blocks do depends on their order, so they ran one at a time, and must do so again.
    bool in_turn = false;

    /// In rising order, the blocks that may have read the element, or written it. No other did.
    std::vector<std::uint64_t> blocks_near(Cell cell, bool writes, const Array& array, const Grid& grid) const;
};

}  // namespace wf::inspect
