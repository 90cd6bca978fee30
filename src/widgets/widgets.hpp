#pragma once

#include <imgui.h>

#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "picture/colormap.hpp"
#include "widgets/landmarks.hpp"
#include "widgets/theme.hpp"
#include "widgets/toasts.hpp"

// The parts that every panel is made of. Each control here is a landmark (see widgets/landmarks.hpp) under its label.
namespace wf::ui {

/// One line. The text is never read as a format.
void text(std::string_view words, ImU32 colour = colour::text);
/// Wraps at the panel's edge.
void paragraph(std::string_view words, ImU32 colour = colour::text);
/// Small, muted and wrapped.
void caption(std::string_view words);
/// Starts a section of a panel. Returns whether its `action`, a small button at the right, was clicked.
bool heading(std::string_view title, const char* action = nullptr);
/// A tinted, wrapped box with the severity's symbol. Returns whether it was clicked.
bool notice(Severity severity, std::string_view words);

/// For the item before it.
void tooltip(std::string_view words);
void titled_tooltip(std::string_view title, std::string_view words);
/// The glossary's tooltip on a CUDA term (`assets/glossary.txt`), for the item before it. Other words get none.
void explain(std::string_view term);

/// Puts `label` in the left column, explained if it is a glossary term, and makes the next item fill the right one.
void row(std::string_view label, std::string_view help = {});
/// A row that shows a value. Give numbers their units.
void value_row(std::string_view label, std::string_view value, std::string_view help = {});

enum class Look { plain, primary, quiet, selected };
/// `label` may end in `##name`, which then names its landmark. A width of -1 fills the line.
bool button(const char* label, std::string_view help = {}, Look look = Look::plain, float width = 0);
enum class Icon { play, pause, step, step_back, restart, up, down };
bool icon_button(const char* name, Icon icon, std::string_view help = {}, Look look = Look::quiet);
bool menu_item(const char* label, const char* shortcut = nullptr, bool checked = false, bool enabled = true);
/// ImGui::BeginMenu.
bool begin_menu(const char* label, bool enabled = true);
/// Joined buttons, of which one is chosen. A width of 0 fits the text, and -1 fills the line.
bool segmented(const char* id, int& chosen, std::initializer_list<const char*> options, float width = -1);

// Labelled rows. Each returns whether the value changed.
bool switch_row(const char* label, bool& value, std::string_view help = {});
bool slider_row(const char* label, float& value, float low, float high, const char* format = "%.3g",
                ImGuiSliderFlags flags = 0);
bool slider_row(const char* label, int& value, int low, int high, const char* format = "%d");
/// An open list's entries are landmarks named `label/option`.
bool choice_row(const char* label, int& chosen, std::span<const std::string> options, std::string_view help = {});

/// A slider with no label, as wide as the next item. Ctrl+click types a number.
bool slider(const char* id, float& value, float low, float high, const char* format = "%.3g",
            ImGuiSliderFlags flags = 0);
bool slider(const char* id, double& value, double low, double high, const char* format = "%.3g",
            ImGuiSliderFlags flags = 0);
/// A row with a text field and a list of usual values. Gives the new text once it is entered or picked.
std::optional<std::string> field_row(const char* label, std::string value, std::span<const std::string> presets = {},
                                     std::string_view help = {});

/// One line: the title, and a colour bar between the values at its ends. A width of 0 fills the line.
void legend(const Colormap& map, std::string_view low, std::string_view high, std::string_view title = {},
            float width = 0);
/// Just the colours, in that rectangle of the screen.
void draw_colour_bar(const Colormap& map, ImVec2 min, ImVec2 max);
/// One entry of a legend of categories.
void swatch(ImU32 colour, std::string_view meaning);

/// Goes on in the same line if `width` pixels still fit there.
void same_line_if_fits(float width);

/// A centred modal dialog, `width` ems wide, that ImGui::OpenPopup(title) opens. If true, end with ImGui::EndPopup.
bool begin_dialog(const char* title, float width = 28);

/// A duration to three figures, with the unit that suits it: `11.7 µs`.
std::string format_seconds(double seconds);
/// With its thousands set apart: `921,600`.
std::string format_count(std::uint64_t count);

constexpr ImU32 to_colour(Rgba colour) { return IM_COL32(colour.r, colour.g, colour.b, colour.a); }

}  // namespace wf::ui
