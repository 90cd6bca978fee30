#include "ui/commands.hpp"
#include "ui/tool_list.hpp"
#include "widgets/toasts.hpp"

namespace wf::ui {

std::optional<Command> CommandQueue::take() {
    if (waiting_.empty()) return std::nullopt;
    Command oldest = std::move(waiting_.front());
    waiting_.pop_front();
    return oldest;
}

void dispatch(CommandQueue& commands, WindowState& state, const ToolList& tools,
              const std::function<void(const Command&)>& shell) {
    while (const std::optional<Command> next = commands.take()) {
        if (const auto* show = std::get_if<command::ShowTab>(&*next)) {
            state.tab = show->tab;
            state.side_open = true;
            state.side_folded = false;
        }
        if (std::holds_alternative<command::GoToLine>(*next) || std::holds_alternative<command::ShowKernel>(*next)) {
            state.code_open = true;
        }
        attempt([&] { shell(*next); });
        tools.each([&](Tool& tool) { tool.handle(*next); });
    }
}

}  // namespace wf::ui
