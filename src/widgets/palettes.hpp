#pragma once

#include <imgui.h>

#include <array>

#include "picture/backdrop.hpp"

namespace wf::ui {

struct SyntaxColours {
    ImU32 keyword, type, builtin, function, number, string, comment, directive, sign;
};

/// The colours of one theme. It has one accent. The signal colours differ in lightness as well as hue, and always come
/// with a symbol.
struct Palette {
    Theme theme;
    ImU32 canvas;  ///< Behind pictures and code.
    ImU32 panel;
    ImU32 floating;  ///< Menus, tooltips and dialogs.
    ImU32 raised;    ///< Cards, fields and buttons.
    ImU32 line;
    ImU32 pushed;
    ImU32 veil;  ///< Over the window, behind a dialog.
    ImU32 text;
    ImU32 muted;
    ImU32 accent;
    ImU32 accent_hovered;
    ImU32 on_accent;
    ImU32 good;
    ImU32 warning;
    ImU32 error;
    SyntaxColours code;
    std::array<ImU32, 7> series;  ///< For the lines of a plot. Colour-blind viewers can tell them apart.
};

const Palette& palette_of(Theme theme);

}  // namespace wf::ui
