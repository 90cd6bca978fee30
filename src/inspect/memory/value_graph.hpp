#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "inspect/memory/trace.hpp"

namespace wf::inspect {

/// What a value was computed from, as a node of a `ValueGraph`. 0 is a value that no cell has a part in.
using ValueId = std::uint32_t;

struct ValueSources {
    std::vector<Source> cells;
    std::vector<Cell> unstored;            ///< Those of them that the block had not stored to when it read them.
    std::vector<std::uint32_t> bad_reads;  ///< The arrays that a read missed.
};

/// How the values of one block's run came from cells and from each other.
class ValueGraph {
  public:
    /// A value that is computed from both.
    ValueId join(ValueId first, ValueId second) {
        if (first == 0 || first == second) return second;
        if (second == 0 || has_part(first, second)) return first;
        if (has_part(second, first)) return second;
        joins_.push_back({first, second});
        return static_cast<ValueId>(joins_.size() - 1);
    }
    /// A value that is read from a cell, in which the block had put `held`.
    ValueId read(Cell cell, std::uint32_t phase, ValueId held) {
        reads_.push_back({cell, phase, held});
        return static_cast<ValueId>(reads_.size() - 1) | read_bit;
    }
    /// A value that a thread gets from another by way of no cell, as in a shuffle.
    ValueId passed(ValueId value) { return value == 0 ? 0 : read(no_cell, 0, value); }

    /// What a read outside an array gives.
    ValueId bad_read(std::uint32_t array) { return read({array, outside}, 0, 0); }

    std::size_t bytes() const { return joins_.size() * sizeof(Join) + reads_.size() * sizeof(Read); }
    void clear();

    /// The cells that the values come from, in no order, and perhaps more than once. Where `own` is read after the
    /// block has written it, it is left out: a running total is no source of itself.
    ValueSources sources(std::span<const ValueId> values, std::optional<Cell> own) const;
    /// The cells that a thread itself read for the values, each once; none if they are more than `most`. Adds to
    /// `work`.
    std::vector<Cell> own_reads(std::span<const ValueId> values, std::size_t most, std::uint64_t& work);

    /// Marks a `held` value as one that the block stored, even if it comes from no cell.
    static constexpr ValueId stored_bit = 1U << 30;

  private:
    static constexpr ValueId read_bit = 1U << 31;
    static constexpr std::uint32_t outside = ~0U;
    static constexpr Cell no_cell{~0U, 0};

    struct Join {
        ValueId first = 0;
        ValueId second = 0;
    };
    struct Read {
        Cell cell;
        std::uint32_t phase = 0;
        ValueId held = 0;
    };

    bool has_part(ValueId whole, ValueId part) const {
        return (whole & read_bit) == 0 && (joins_[whole].first == part || joins_[whole].second == part);
    }

    std::vector<Join> joins_{1};
    std::vector<Read> reads_;

    // For `own_reads`: which of its calls last met each join, and the values that it has still to look at.
    std::vector<std::uint32_t> met_in_;
    std::uint32_t calls_ = 0;
    std::vector<ValueId> waiting_;
};

}  // namespace wf::inspect
