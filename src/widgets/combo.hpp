#pragma once

#include <string>

namespace wf::ui {

/// ImGui::BeginCombo with a light chevron for its arrow. If true, end with ImGui::EndCombo.
bool begin_combo(const std::string& id, const std::string& preview);

}  // namespace wf::ui
