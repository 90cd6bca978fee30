#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "inspect/memory/trace.hpp"

namespace wf::cli {

/// All that `warpfield trace` prints.
struct TraceReport {
    const inspect::Survey& survey;
    inspect::Trace trace;
    std::optional<std::size_t> step;  ///< Unset for the block's end.
    // Among the scene's launches, or the program's, counting from 1.
    std::uint64_t launch = 1;
    std::uint64_t launches = 1;

    const inspect::Grid& grid() const { return survey.numbering().grids()[trace.launch]; }
    /// How many of the history's phases have run.
    std::size_t phases() const { return step.value_or(trace.history->phases.size()); }
    /// Whether nothing that it tells was cut short.
    bool is_complete() const;
};

std::string to_text(const TraceReport& report);
std::string to_json(const TraceReport& report);

}  // namespace wf::cli
