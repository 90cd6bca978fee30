#include "ui/tool.hpp"

namespace wf::ui {

std::unique_ptr<Tool> make_editor_tool(studio::Studio&, Desk&) { return nullptr; }

}  // namespace wf::ui
