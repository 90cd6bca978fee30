#include "ui/tool.hpp"

namespace wf::ui {

std::unique_ptr<Tool> make_lessons_tool(studio::Studio&, Desk&) { return nullptr; }

}  // namespace wf::ui
