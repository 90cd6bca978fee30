#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "core/error.hpp"

namespace wf::ui {

/// What the editor draws beside the source, and what the user chooses there. Lines count from 1; 0 is none.
struct EditorMarks {
    std::vector<Diagnostic> findings;     ///< Besides compile errors and faults, which the editor finds itself.
    std::map<int, std::uint64_t> counts;  ///< By line: a number and a bar in the margin.
    std::string counts_meaning;           ///< Follows a count in its tooltip, as in "warp instructions".
    std::set<int> path;                   ///< The lines that the chosen thread ran.
    int current_line = 0;                 ///< While stepping. The editor scrolls to it when it changes.
    int stop_line = 0;                    ///< The editor sets and clears this, on a click in the margin.
    int reveal_line = 0;                  ///< Set it to show a line. The editor clears it.
};

}  // namespace wf::ui
