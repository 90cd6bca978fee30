#pragma once

#include "play/frame_request.hpp"
#include "scene/playing.hpp"
#include "widgets/theme.hpp"

namespace wf::ui {

/// Under the code, the Inspect tab is wide and low, so its pages set things side by side. Ask at the start of a line.
inline bool is_wide_page() { return ImGui::GetContentRegionAvail().x >= em(30); }

/// Whether it matters at what time the frame was checked.
inline bool moves(const play::FrameRequest& request) {
    return request.program && scene::changes_with_time(request.program->scene, request.settings);
}

}  // namespace wf::ui
