#pragma once

#include <imgui.h>

#include "core/error.hpp"

namespace wf::ui {

/// One accent. The signal colours differ in lightness as well as hue, and always come with a symbol.
namespace colour {
inline constexpr ImU32 canvas = IM_COL32(11, 13, 18, 255);  ///< Behind pictures and code.
inline constexpr ImU32 panel = IM_COL32(21, 24, 32, 255);
inline constexpr ImU32 raised = IM_COL32(35, 40, 52, 255);  ///< Cards, fields and buttons.
inline constexpr ImU32 line = IM_COL32(52, 59, 75, 255);
inline constexpr ImU32 text = IM_COL32(232, 236, 243, 255);
inline constexpr ImU32 muted = IM_COL32(156, 166, 185, 255);
inline constexpr ImU32 accent = IM_COL32(86, 180, 233, 255);
inline constexpr ImU32 on_accent = IM_COL32(8, 20, 30, 255);
inline constexpr ImU32 good = IM_COL32(70, 210, 170, 255);
inline constexpr ImU32 warning = IM_COL32(245, 215, 90, 255);
inline constexpr ImU32 error = IM_COL32(255, 120, 95, 255);

constexpr ImU32 faded(ImU32 colour, float opacity) {
    return (colour & ~IM_COL32_A_MASK) | (static_cast<ImU32>(opacity * 255) << IM_COL32_A_SHIFT);
}

constexpr ImU32 of(Severity severity) {
    return severity == Severity::error ? error : severity == Severity::warning ? warning : accent;
}
}  // namespace colour

constexpr const char* symbol(Severity severity) {
    return severity == Severity::error ? "✖" : severity == Severity::warning ? "▲" : "●";
}

/// `count` heights of the body text, in pixels. Every size derives from this, and so follows the display's scale.
float em(float count = 1);

/// Every face also has DejaVu Sans's symbols.
enum class Face { regular, medium, mono };

/// Sets the font until the end of the scope. `scale` is relative to the body text.
class Font {
  public:
    explicit Font(Face face, float scale = 1);
    Font(const Font&) = delete;
    Font& operator=(const Font&) = delete;
    ~Font();
};

/// Adds the faces to the current ImGui context.
void load_fonts();
/// Sets the colours and sizes of ImGui and ImPlot. Call between frames.
void apply_theme(float scale);

}  // namespace wf::ui
