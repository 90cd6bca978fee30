#include "editor/typing.hpp"

#include <imgui_internal.h>

#include <algorithm>

namespace wf::ui {
namespace {

bool is_shift_key(ImGuiKey key) {
    return key == ImGuiMod_Shift || key == ImGuiKey_LeftShift || key == ImGuiKey_RightShift;
}

bool is_character_key(ImGuiKey key) {
    return key == ImGuiKey_Space || (key >= ImGuiKey_0 && key <= ImGuiKey_Z) ||
           (key >= ImGuiKey_Apostrophe && key <= ImGuiKey_GraveAccent) ||
           (key >= ImGuiKey_Keypad0 && key <= ImGuiKey_KeypadAdd) || key == ImGuiKey_Oem102;
}

/// Anything else may move the caret or the keyboard's focus, so what follows it waits its turn.
bool belongs_to_typing(const ImGuiInputEvent& event) {
    if (event.Type == ImGuiInputEventType_Text || event.Type == ImGuiInputEventType_MousePos) return true;
    if (event.Type != ImGuiInputEventType_Key) return false;
    return !event.Key.Down || is_character_key(event.Key.Key) || is_shift_key(event.Key.Key);
}

}  // namespace

void batch_typed_characters() {
    ImGuiContext& context = *ImGui::GetCurrentContext();
    if (!context.PlatformImeData.WantTextInput || (context.IO.KeyMods & ~ImGuiMod_Shift) != 0) return;
    ImVector<ImGuiInputEvent>& queue = context.InputEventsQueue;
    ImGuiInputEvent* const end = std::find_if_not(queue.begin(), queue.end(), belongs_to_typing);
    ImGuiInputEvent* kept = queue.begin();
    for (ImGuiInputEvent* event = queue.begin(); event != end; ++event) {
        if (event->Type == ImGuiInputEventType_Key) {
            const ImGuiKey key = event->Key.Key;
            const auto of_this_key = [&](const ImGuiInputEvent& later) {
                return later.Type == ImGuiInputEventType_Key && later.Key.Key == key;
            };
            // Of Shift only the last state counts, for the key that ends the run.
            if (is_shift_key(key) ? std::any_of(event + 1, end, of_this_key) : event->Key.Down) continue;
        }
        *kept++ = *event;
    }
    if (kept != end) queue.erase(kept, end);
}

}  // namespace wf::ui
