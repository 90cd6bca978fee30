#include "ui/tool_list.hpp"

#include <imgui_internal.h>

#include <algorithm>

#include "widgets/toasts.hpp"

namespace wf::ui {

void ToolList::each(const std::function<void(Tool&)>& hook) const {
    for (const auto& tool : tools_) {
        ImGui::PushID(tool.get());
        ImGuiErrorRecoveryState stacks;
        ImGui::ErrorRecoveryStoreState(&stacks);
        if (!attempt([&] { hook(*tool); })) ImGui::ErrorRecoveryTryToRecoverState(&stacks);
        ImGui::PopID();
    }
}

bool ToolList::busy() const { return std::ranges::any_of(tools_, &Tool::busy); }

bool ToolList::may_close() {
    asked_ = 0;
    return may_continue_closing();
}

bool ToolList::may_continue_closing() {
    while (asked_ < tools_.size()) {
        if (!tools_[asked_++]->may_close()) return false;
    }
    return true;
}

}  // namespace wf::ui
