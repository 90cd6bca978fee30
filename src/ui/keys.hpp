#pragma once

#include <imgui.h>

namespace wf::ui {

/// Whether `keys` were pressed and meant for the window: no text field has the keyboard (unless Ctrl or a function
/// key is among them) and no dialog is open. The window itself takes Space, comma, full stop, Home, 0 to 4, A, C, G,
/// M, P, R, F1, F5, F11, F12, Page Up, Page Down, Ctrl+Q, Ctrl+plus and Ctrl+minus.
bool pressed(ImGuiKeyChord keys, bool repeat = false);

}  // namespace wf::ui
