#pragma once

#include "ui/tool_list.hpp"

namespace wf::ui {

inline constexpr const char* keys_dialog = "Keys and mouse";
inline constexpr const char* terms_dialog = "CUDA terms";

/// Draws either of them, if it is open.
void help_dialogs(const ToolList& tools);

}  // namespace wf::ui
