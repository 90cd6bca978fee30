#pragma once

#include <optional>

#include "editor/editor_marks.hpp"
#include "studio/inspect/background_check.hpp"

namespace wf::ui {

/// What of a inspection is marked on the picture and in the code.
struct FindingChoice {
    bool marked = true;
    std::optional<inspect::Kind> only;
    bool line_counts = false;
    std::optional<inspect::ThreadId> to_follow;  ///< A request, which the panel's owner clears.
};

/// `stale` says that the text no longer compiles, so that the findings are of an earlier one.
void findings_panel(studio::BackgroundCheck& check, bool stale, FindingChoice& choice, EditorMarks& marks);

/// Puts the inspection's findings into `marks`, and its line counts if they are wanted.
void mark_source(const inspect::Inspection& inspection, bool counts, EditorMarks& marks);

}  // namespace wf::ui
