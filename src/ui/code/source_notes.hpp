#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "ui/window_state.hpp"

namespace wf::studio {
class Document;
class LiveScene;
}  // namespace wf::studio

namespace wf::ui {

/// What is known to be wrong with the document's own text, root causes first.
struct SourceNotes {
    std::vector<Diagnostic> current;
    std::vector<Diagnostic> outdated;  ///< Findings in an earlier text, moved to where their lines now are.
};

/// `text` is what the editor shows.
SourceNotes source_notes(std::string_view text, const studio::Document& document, const studio::LiveScene& live,
                         const CodeFindings& findings);

/// Where a line of `before` is in `after`, counting from 1. Nothing if it lies within what was rewritten.
std::optional<int> moved_line(int line, std::string_view before, std::string_view after);

}  // namespace wf::ui
