#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/error.hpp"

namespace wf::ui {

/// A number beside a line of the editor.
struct MarginCount {
    std::string text;  ///< At most five characters, such as `12k`.
    float heat = 0;    ///< 0 to 1: how strongly to tint it.
    std::string tooltip;
};

/// What other panels want shown in the code editor. Lines are of the user's own text, and count from 1.
struct EditorMarks {
    std::vector<Diagnostic> findings;  ///< Besides compile errors and faults, which the editor reads from the studio.
    std::string checked_text;          ///< What the findings were found in, which may have been edited since.
    bool keeps_answers = false;        ///< In a lesson, until its hint is asked for: no finding gives its fix away.
    std::map<int, MarginCount> margin;
    std::map<int, std::string> values;  ///< What the chosen thread worked out on each line.
    std::set<int> path;                 ///< The lines that the chosen thread ran.
    std::optional<int> current_line;    ///< Where the stepped warp stands. The editor keeps it in sight.
    std::optional<int> breakpoint;      ///< The editor sets and clears it, on a click in the margin.
    std::optional<int> go_to;           ///< A request: the window opens the editor, which moves there and clears it.
};

}  // namespace wf::ui
