#include "ui/toolbox.hpp"

#include <imgui_internal.h>

#include <algorithm>

#include "widgets/feedback.hpp"

namespace wf::ui {

Toolbox::Toolbox(studio::Studio& studio, Desk& desk) {
    for (const auto make : {make_editor_tool, make_inspect_tool, make_lessons_tool, make_lab_tool, make_export_tool}) {
        if (auto tool = make(studio, desk)) tools_.push_back(std::move(tool));
    }
}

void Toolbox::each(const std::function<void(Tool&)>& hook) const {
    for (const auto& tool : tools_) {
        ImGui::PushID(tool.get());
        ImGuiErrorRecoveryState stacks;
        ImGui::ErrorRecoveryStoreState(&stacks);
        if (!attempt([&] { hook(*tool); })) ImGui::ErrorRecoveryTryToRecoverState(&stacks);
        ImGui::PopID();
    }
}

bool Toolbox::busy() const { return std::ranges::any_of(tools_, &Tool::busy); }

bool Toolbox::may_close() {
    asked_ = 0;
    return may_go_on_closing();
}

bool Toolbox::may_go_on_closing() {
    while (asked_ < tools_.size()) {
        if (!tools_[asked_++]->may_close()) return false;
    }
    return true;
}

bool pressed(ImGuiKeyChord keys, bool repeat) {
    const ImGuiIO& io = ImGui::GetIO();
    const auto key = static_cast<ImGuiKey>(keys & ~ImGuiMod_Mask_);
    const bool types_nothing = (keys & ImGuiMod_Ctrl) != 0 || (key >= ImGuiKey_F1 && key <= ImGuiKey_F24);
    if (ImGui::GetTopMostPopupModal() || (io.WantTextInput && !types_nothing)) return false;
    // On some keyboards, digits and the plus sign are typed with Shift.
    const bool shift_is_free = (key >= ImGuiKey_0 && key <= ImGuiKey_9) || key == ImGuiKey_Equal;
    const int held = shift_is_free ? io.KeyMods & ~ImGuiMod_Shift : io.KeyMods;
    return held == (keys & ImGuiMod_Mask_) && ImGui::IsKeyPressed(key, repeat);
}

}  // namespace wf::ui
