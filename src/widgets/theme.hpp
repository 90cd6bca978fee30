#pragma once

#include <imgui.h>

#include <cstddef>

#include "core/error.hpp"
#include "picture/glyphs.hpp"
#include "widgets/palettes.hpp"

namespace wf::ui {

/// The colours of the theme in use. They change with it, so keep no copy past the frame.
namespace colour {
/// Only `apply_theme` writes it. Like ImGui's own style, it is one for the process.
inline Palette in_use = palette_of(Theme::dark);  // NOLINT(cppcoreguidelines-avoid-non-const-global-variables)

inline constexpr const ImU32& canvas = in_use.canvas;
inline constexpr const ImU32& panel = in_use.panel;
inline constexpr const ImU32& floating = in_use.floating;
inline constexpr const ImU32& raised = in_use.raised;
inline constexpr const ImU32& line = in_use.line;
inline constexpr const ImU32& text = in_use.text;
inline constexpr const ImU32& muted = in_use.muted;
inline constexpr const ImU32& accent = in_use.accent;
inline constexpr const ImU32& accent_hovered = in_use.accent_hovered;
inline constexpr const ImU32& on_accent = in_use.on_accent;
inline constexpr const ImU32& good = in_use.good;
inline constexpr const ImU32& warning = in_use.warning;
inline constexpr const ImU32& error = in_use.error;
inline constexpr const SyntaxColours& code = in_use.code;

/// For marks over a picture, which looks the same in both themes. Ink on shade shows on any colour.
inline constexpr ImU32 picture_ink = IM_COL32(240, 243, 248, 255);
inline constexpr ImU32 picture_shade = IM_COL32(11, 13, 18, 255);

inline ImU32 series(std::size_t index) { return in_use.series.at(index % in_use.series.size()); }

constexpr ImU32 faded(ImU32 colour, float opacity) {
    return (colour & ~IM_COL32_A_MASK) | (static_cast<ImU32>(opacity * 255) << IM_COL32_A_SHIFT);
}

inline ImU32 of(Severity severity) {
    return severity == Severity::error ? error : severity == Severity::warning ? warning : accent;
}
}  // namespace colour

constexpr const char* symbol(Severity severity) {
    return severity == Severity::error ? "✖" : severity == Severity::warning ? "▲" : "●";
}

/// `count` heights of the body text, in pixels. Every size derives from this, and so follows the display's scale.
float em(float count = 1);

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
Theme current_theme();
/// Sets the colours and sizes of ImGui and ImPlot. Call between frames.
void apply_theme(Theme theme, float scale);

}  // namespace wf::ui
