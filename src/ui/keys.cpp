#include "ui/keys.hpp"
#include <imgui_internal.h>

namespace wf::ui {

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
