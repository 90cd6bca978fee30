#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <stop_token>
#include <vector>

#include "inspect/memory/history.hpp"
#include "inspect/memory/selection.hpp"

namespace wf::inspect {

/// A cell that a value was computed from.
struct Source {
    Cell cell;
    /// The phase of the trace's history in which it was read for that. Unset if another block read it.
    std::optional<std::uint32_t> phase;

    auto operator<=>(const Source&) const = default;
};

/// The answer to a selection.
struct Trace {
    Selection selection;
    /// The selection's own launch; else the last that writes its cell, or the first that reads it; else the last.
    std::size_t launch = 0;
    /// Never null. Of the selection's own block; else of the cell's writer or first reader; else of the first block.
    std::shared_ptr<const BlockHistory> history;

    // Of a selected cell, within that launch. One of shared memory is that block's, as it is at the step asked about.
    std::optional<ThreadId> writer;  ///< The last.
    int line = 0;                    ///< Where that thread wrote it.
    std::vector<ThreadId> writers;   ///< All of them, as with atomics, in rising order.
    std::vector<ThreadId> readers;   ///< In rising order.
    /// In rising order, from global, constant and shared memory alike. A cell is there for each phase that read it.
    std::vector<Source> sources;
    /// The shared cells among them that were read before anything in the block had stored there, in rising order.
    std::vector<Cell> read_unwritten;
    /// The arrays that a read for it missed, being out of bounds or misaligned. One past the survey's is no array.
    std::vector<std::uint32_t> bad_reads;
    bool complete = true;  ///< If not, a limit was reached, and the three lists may lack some.
};

/// Runs only the blocks that matter. `step` is for a cell of shared memory, and is otherwise the block's end. Throws
/// SceneError and Cancelled.
Trace trace(const Survey& survey, const Selection& selection, std::optional<std::size_t> step = {},
            const std::stop_token& stop = {});

}  // namespace wf::inspect
