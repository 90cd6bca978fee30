#pragma once

#include "play/subject.hpp"
#include "ui/theme.hpp"

namespace wf::ui {

/// Under the code, the Inspect tab is wide and low, so its pages set things side by side. Ask at the start of a line.
inline bool is_wide_page() { return ImGui::GetContentRegionAvail().x >= em(30); }

/// Whether it matters at what time the subject was watched.
inline bool moves(const play::Subject& subject) {
    return subject.program && (subject.program->scene.uses_time || subject.program->scene.stateful);
}

}  // namespace wf::ui
