#pragma once

namespace wf::ui {

/// ImGui ends a frame's input at each key that goes down and up again, so a slow window falls behind a typist by a
/// frame for every character. While a text field has the keyboard, this takes the presses of character keys out of the
/// queue and leaves their text, which then arrives together. Call it just before ImGui::NewFrame.
void batch_typed_characters();

}  // namespace wf::ui
