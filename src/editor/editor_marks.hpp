#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

namespace wf::ui {

/// A number beside a line of the editor.
struct MarginCount {
    std::string text;  ///< At most five characters, such as `12k`.
    float heat = 0;    ///< 0 to 1: how strongly to tint it.
    std::string tooltip;
};

/// What an editor shows beside its text. Lines count from 1.
struct EditorMarks {
    std::map<int, MarginCount> margin;
    std::map<int, std::string> values;  ///< What the chosen thread worked out on each line.
    std::set<int> path;                 ///< The lines that the chosen thread ran.
    std::optional<int> current_line;    ///< Where the stepped warp stands. The editor keeps it in sight.
    std::optional<int> breakpoint;      ///< The editor sets and clears it, on a click in the margin.
};

}  // namespace wf::ui
