#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <vector>
#include "core/error.hpp"
#include "editor/editor_marks.hpp"
#include "launch/schedule.hpp"
#include "picture/backdrop.hpp"
#include "picture/overlay_layer.hpp"

namespace wf::diagram {
struct Diagram;
}

namespace wf::ui {

/// The tabs of the side panel.
enum class Tab { scene, run, inspect, learn, lab, exports };

constexpr const char* title_of(Tab tab) {
    return std::array{"Scene", "Run", "Inspect", "Learn", "Lab", "Export"}.at(static_cast<std::size_t>(tab));
}

/// The findings as the code pane shows them, beside the compile errors and faults that it reads from the studio.
struct CodeFindings {
    std::vector<Diagnostic> all;
    std::string checked_text;  ///< What they were found in, which may have been edited since.
    bool hides_fixes = false;  ///< In a lesson, until its hint is asked for.
};

/// What several parts of the window read. To make something happen once, send a command instead.
struct WindowState {
    Tab tab = Tab::scene;
    bool side_open = true;
    bool side_folded = false;  ///< Down to its tabs, where it lies under the code or the picture.
    bool code_open = false;
    bool presenting = false;
    bool recording = false;
    std::optional<Rgba> background;  ///< As the command line gave it.
    int sheet_rows = 0;              ///< How many rows a formula's sheet takes, while the code pane shows one. Else 0.

    int caret_line = 0;  ///< In the scene's source, while the code pane shows that. Else 0.
    EditorMarks marks;   ///< Their lines are of the user's own text.
    CodeFindings findings;
    CodeFindings program_findings;                    ///< Of the last run of its `main()`.
    std::shared_ptr<const OverlayLayer> overlay;      ///< Over both views. Replace the pointer to change it.
    std::shared_ptr<const Schedule> schedule;         ///< As the lab recorded it on the GPU, for the slow motion.
    std::shared_ptr<const diagram::Diagram> diagram;  ///< While the memory view shows one.

    /// What the views show around the picture. Only an export can be transparent.
    Backdrop backdrop(Theme theme) const {
        return background && background->a != 0 ? Backdrop{*background} : Backdrop::of(theme);
    }
    bool showing(Tab wanted) const { return side_open && !side_folded && tab == wanted; }
};

}  // namespace wf::ui
