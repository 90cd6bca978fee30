#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "inspect/memory/trace.hpp"

// A trace, boiled down for telling in words.
namespace wf::inspect {

/// By array, some of its elements, each once and in rising order.
using CellSets = std::map<std::uint32_t, std::vector<std::uint32_t>>;

CellSets source_cells(const Trace& trace);

/// A sentence for each kind of bad read that the selected cell's value came from.
std::vector<std::string> mistakes_behind(const Survey& survey, const Trace& trace);

/// Whether the array holds nothing until it is written: a scene's output that the launch does not build on.
bool starts_empty(const Survey& survey, std::uint32_t array, std::size_t launch);

/// Those of a warp of the selected block that the selection means.
LaneMask selected_lanes(const Selection& selection, std::uint32_t warp);

/// What the selected block, warp or thread does.
struct Touches {
    CellSets read;
    CellSets written;           ///< By a store or an atomic.
    std::uint64_t dropped = 0;  ///< Accesses of single threads that were out of bounds or misaligned.
};

/// In the first `step` phases of the trace's history.
Touches touches_of(const Survey& survey, const Trace& trace, std::size_t step);

/// The bytes of the selected cell: a global one's when its launch has ended, and a shared one's at that step. Nothing
/// for one that has yet to be written, or for a shared one whose last write the history does not reach.
std::optional<std::vector<std::byte>> value_of(const Survey& survey, const Trace& trace, std::size_t step);

}  // namespace wf::inspect
