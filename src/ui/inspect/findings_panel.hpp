#pragma once

#include <optional>

#include "studio/inspect/background_check.hpp"
#include "ui/commands.hpp"

namespace wf::ui {

/// What of an inspection is marked on the picture and in the code.
struct FindingChoice {
    bool marked = true;
    std::optional<inspect::Kind> only;
    bool line_counts = false;
};

/// `edited` is what the editor holds. `stale` says that the text no longer compiles, so that the findings are of an
/// earlier one.
void findings_panel(studio::BackgroundCheck& checker, const scene::Source& edited, bool stale, bool hides_fixes,
                    FindingChoice& choice, CommandQueue& commands);

/// Puts the inspection's findings into `findings`, and its line counts into `marks` if they are wanted.
void mark_source(const inspect::Inspection& inspection, bool counts, CodeFindings& findings, EditorMarks& marks);

/// Its findings, for the lines of the code pane.
std::vector<Diagnostic> notes_of(const inspect::Report& report);

}  // namespace wf::ui
