#include "ui/widgets.hpp"

#include <fmt/format.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <cmath>

#include "ui/combo.hpp"
#include "ui/glossary.hpp"

namespace wf::ui {
namespace {

std::string_view shown_part(std::string_view label) { return label.substr(0, label.find("##")); }

std::string_view landmark_name(std::string_view label) {
    const std::size_t mark = label.rfind("##");
    return mark == std::string_view::npos ? label : label.substr(mark + 2);
}

std::string hidden(const char* label) { return fmt::format("##{}", landmark_name(label)); }

float width_of(std::string_view words) { return ImGui::CalcTextSize(words.data(), words.data() + words.size()).x; }

/// Turns spaces into line breaks. ImGui alone would also break after the point in `0.5f` or `blockDim.x`.
std::string wrapped(std::string_view words, float width) {
    std::string lines(words);
    std::size_t line_start = 0;
    std::size_t last_space = 0;
    for (std::size_t end = 0; end <= words.size(); ++end) {
        if (end < words.size() && words[end] != ' ' && words[end] != '\n') continue;
        if (last_space > line_start && width_of(words.substr(line_start, end - line_start)) > width - 1) {
            lines[last_space] = '\n';
            line_start = last_space + 1;
        }
        if (end < words.size() && words[end] == '\n') line_start = end + 1;
        last_space = end;
    }
    return lines;
}

bool tooltip_due() { return ImGui::IsItemHovered(ImGuiHoveredFlags_DelayShort | ImGuiHoveredFlags_AllowWhenDisabled); }

void show_tooltip(std::string_view title, std::string_view words) {
    if (!ImGui::BeginTooltip()) return;
    ImGui::PushTextWrapPos(em(22));
    if (!title.empty()) {
        const Font font(Face::medium);
        text(title, colour::accent);
    }
    if (!words.empty()) {
        const Font font(Face::regular);
        text(words);
        landmark("tooltip", words);
    }
    ImGui::PopTextWrapPos();
    ImGui::EndTooltip();
}

bool styled_button(const char* label, Look look, float width) {
    struct Colours {
        ImU32 face, hovered, words;
    } colours{colour::raised, colour::line, colour::text};
    if (look == Look::primary) colours = {colour::accent, IM_COL32(135, 205, 245, 255), colour::on_accent};
    if (look == Look::quiet) colours = {0, colour::raised, colour::muted};
    if (look == Look::selected) {
        colours = {colour::faded(colour::accent, 0.22F), colour::faded(colour::accent, 0.32F), colour::accent};
    }
    ImGui::PushStyleColor(ImGuiCol_Button, colours.face);
    ImGui::PushStyleColor(ImGuiCol_ButtonHovered, colours.hovered);
    ImGui::PushStyleColor(ImGuiCol_ButtonActive, colours.hovered);
    ImGui::PushStyleColor(ImGuiCol_Text, colours.words);
    const bool clicked = ImGui::Button(label, {width < 0 ? -FLT_MIN : width, 0});
    ImGui::PopStyleColor(4);
    return clicked;
}

/// The entries of an open list. Gives the index that was clicked.
std::optional<int> pick_from(const char* label, std::span<const std::string> options, std::string_view current) {
    std::optional<int> picked;
    for (std::size_t i = 0; i < options.size(); ++i) {
        if (ImGui::Selectable(options[i].c_str(), options[i] == current)) picked = static_cast<int>(i);
        landmark(fmt::format("{}/{}", landmark_name(label), options[i]));
    }
    return picked;
}

}  // namespace

void text(std::string_view words, ImU32 colour) {
    ImGui::PushStyleColor(ImGuiCol_Text, colour);
    ImGui::TextUnformatted(words.empty() ? "" : words.data(), words.empty() ? nullptr : words.data() + words.size());
    ImGui::PopStyleColor();
}

void paragraph(std::string_view words, ImU32 colour) {
    ImGui::PushTextWrapPos(0);
    text(wrapped(words, ImGui::GetContentRegionAvail().x), colour);
    ImGui::PopTextWrapPos();
}

void caption(std::string_view words) {
    const Font font(Face::regular, 0.9F);
    paragraph(words, colour::muted);
}

bool heading(std::string_view title, const char* action) {
    if (ImGui::GetCursorPosY() > em(1.5F)) ImGui::Dummy({0, em(0.15F)});
    float right = ImGui::GetCursorScreenPos().x + ImGui::GetContentRegionAvail().x;
    {
        const Font font(Face::medium);
        text(title);
    }
    explain(title);
    const ImVec2 start(ImGui::GetItemRectMax().x + em(0.6F), ImGui::GetItemRectMax().y - em(0.45F));
    bool clicked = false;
    if (action) {
        right -= width_of(shown_part(action)) + 2 * ImGui::GetStyle().FramePadding.x;
        ImGui::SameLine(0, std::max(right - ImGui::GetItemRectMax().x, 0.0F));
        ImGui::PushStyleVarY(ImGuiStyleVar_FramePadding, 0);
        clicked = button(action, {}, Look::quiet);
        ImGui::PopStyleVar();
    }
    if (start.x < right) ImGui::GetWindowDrawList()->AddLine(start, {right, start.y}, colour::line);
    return clicked;
}

bool notice(Severity severity, std::string_view words) {
    const ImVec2 min = ImGui::GetCursorScreenPos();
    const float width = std::max(ImGui::GetContentRegionAvail().x, em(6));
    const float wrap = width - em(2.4F);
    const std::string whole = wrapped(words, wrap);
    const float height = ImGui::CalcTextSize(whole.c_str(), nullptr, false, wrap).y + em(0.9F);
    ImGui::PushID(whole.c_str());
    const bool clicked = ImGui::InvisibleButton("notice", {width, height});
    ImGui::PopID();
    const ImU32 signal = colour::of(severity);
    ImDrawList& draw = *ImGui::GetWindowDrawList();
    draw.AddRectFilled(min, {min.x + width, min.y + height},
                       colour::faded(signal, ImGui::IsItemHovered() ? 0.2F : 0.13F), ImGui::GetStyle().FrameRounding);
    draw.AddText({min.x + em(0.55F), min.y + em(0.45F)}, signal, symbol(severity));
    draw.AddText(nullptr, 0, {min.x + em(1.8F), min.y + em(0.45F)}, colour::text, whole.c_str(), nullptr, wrap);
    return clicked;
}

void tooltip(std::string_view words) {
    if (!words.empty() && tooltip_due()) show_tooltip({}, words);
}

void explain(std::string_view term) {
    if (!tooltip_due()) return;
    if (const std::string_view meaning = meaning_of(term); !meaning.empty()) show_tooltip(term, meaning);
}

void row(std::string_view label, std::string_view help) {
    label = shown_part(label);
    const float left = ImGui::GetCursorPosX();
    const float column = std::min(std::round(ImGui::GetContentRegionAvail().x * 0.42F), em(10));
    ImGui::AlignTextToFramePadding();
    text(label, colour::muted);
    if (help.empty()) {
        explain(label);
    } else if (tooltip_due()) {
        show_tooltip(label, help);
    }
    // A long label keeps its line, and the item goes under it.
    if (width_of(label) + em(0.25F) <= column) ImGui::SameLine();
    ImGui::SetCursorPosX(left + column);
    ImGui::SetNextItemWidth(-FLT_MIN);
}

void value_row(std::string_view label, std::string_view value, std::string_view help) {
    ImGui::PushStyleVarY(ImGuiStyleVar_FramePadding, 0);
    row(label, help);
    paragraph(value);
    ImGui::PopStyleVar();
    landmark(landmark_name(label), value);
}

bool button(const char* label, std::string_view help, Look look, float width) {
    const bool clicked = styled_button(label, look, width);
    landmark(landmark_name(label), shown_part(label));
    tooltip(help);
    return clicked;
}

bool menu_item(const char* label, const char* shortcut, bool checked, bool enabled) {
    const bool chosen = ImGui::MenuItem(label, shortcut, checked, enabled);
    landmark(landmark_name(label), checked ? "on" : "off");
    explain(shown_part(label));
    return chosen;
}

bool begin_menu(const char* label, bool enabled) {
    const bool open = ImGui::BeginMenu(label, enabled);
    if (!open) landmark(landmark_name(label));
    return open;
}

bool segmented(const char* id, int& chosen, std::initializer_list<const char*> options, float width) {
    const float padding = 2 * ImGui::GetStyle().FramePadding.x;
    float natural = 0;
    for (const char* option : options) natural += width_of(shown_part(option)) + padding;
    if (width < 0) width = ImGui::GetContentRegionAvail().x;
    const float spare = width > 0 ? (width - natural) / static_cast<float>(options.size()) : 0;

    const ImVec2 min = ImGui::GetCursorScreenPos();
    const ImVec2 max(min.x + (width > 0 ? width : natural), min.y + ImGui::GetFrameHeight());
    ImGui::GetWindowDrawList()->AddRectFilled(min, max, colour::raised, ImGui::GetStyle().FrameRounding);
    const int before = chosen;
    ImGui::PushID(id);
    ImGui::BeginGroup();
    ImGui::PushStyleVarX(ImGuiStyleVar_FramePadding, 0);
    int index = 0;
    for (const char* option : options) {
        if (index > 0) ImGui::SameLine(0, 0);
        const float own = width_of(shown_part(option)) + padding + spare;
        if (styled_button(option, index == before ? Look::selected : Look::quiet, own)) chosen = index;
        landmark(landmark_name(option), index == before ? "on" : "off");
        explain(shown_part(option));
        ++index;
    }
    ImGui::PopStyleVar();
    ImGui::EndGroup();
    ImGui::PopID();
    return chosen != before;
}

bool switch_row(const char* label, bool& value, std::string_view help) {
    row(label, help);
    const ImVec2 at = ImGui::GetCursorScreenPos();
    const float height = ImGui::GetFrameHeight();
    const bool clicked = ImGui::InvisibleButton(label, {em(2.1F), height});
    if (clicked) value = !value;
    landmark(landmark_name(label), value ? "on" : "off");

    const float radius = em(0.55F);
    const float middle = at.y + height / 2;
    ImDrawList& draw = *ImGui::GetWindowDrawList();
    draw.AddRectFilled({at.x, middle - radius}, {at.x + em(2.1F), middle + radius},
                       ImGui::GetColorU32(value ? colour::accent : colour::line), radius);
    draw.AddCircleFilled({value ? at.x + em(2.1F) - radius : at.x + radius, middle}, radius * 0.72F,
                         ImGui::GetColorU32(value ? colour::on_accent : colour::muted));
    return clicked;
}

bool slider(const char* id, double& value, double low, double high, const char* format, ImGuiSliderFlags flags) {
    const bool logarithmic = (flags & ImGuiSliderFlags_Logarithmic) != 0 && low > 0 && value > 0;
    const double fraction = logarithmic ? std::log(value / low) / std::log(high / low) : (value - low) / (high - low);
    const ImVec2 min = ImGui::GetCursorScreenPos();
    const ImVec2 max(min.x + ImGui::CalcItemWidth(), min.y + ImGui::GetFrameHeight());
    const float edge = std::lerp(min.x, max.x, fraction > 0 ? static_cast<float>(std::min(fraction, 1.0)) : 0.0F);

    // A filled track in place of ImGui's grab, which would hide the number.
    ImDrawList& draw = *ImGui::GetWindowDrawList();
    const float rounding = ImGui::GetStyle().FrameRounding;
    draw.AddRectFilled(min, max, ImGui::GetColorU32(colour::raised), rounding);
    draw.PushClipRect(min, {edge, max.y}, true);
    draw.AddRectFilled(min, max, ImGui::GetColorU32(colour::faded(colour::accent, 0.38F)), rounding);
    draw.PopClipRect();
    for (const ImGuiCol part : {ImGuiCol_FrameBg, ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive}) {
        ImGui::PushStyleColor(part, 0U);
    }
    for (const ImGuiCol part : {ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive}) {
        ImGui::PushStyleColor(part, colour::faded(colour::text, 0.07F));
    }
    ImGui::PushStyleVar(ImGuiStyleVar_GrabMinSize, 1);
    const bool changed =
        ImGui::SliderScalar(hidden(id).c_str(), ImGuiDataType_Double, &value, &low, &high, format, flags);
    ImGui::PopStyleVar();
    ImGui::PopStyleColor(5);
    landmark(landmark_name(id), fmt::format("{:g}", value));
    return changed;
}

bool slider(const char* id, float& value, float low, float high, const char* format, ImGuiSliderFlags flags) {
    double wide = value;
    if (!slider(id, wide, low, high, format, flags)) return false;
    value = static_cast<float>(wide);
    return true;
}

bool slider_row(const char* label, float& value, float low, float high, const char* format, ImGuiSliderFlags flags) {
    row(label);
    return slider(label, value, low, high, format, flags);
}

bool slider_row(const char* label, int& value, int low, int high, const char* format) {
    std::string real_format = format;
    if (const std::size_t at = real_format.find("%d"); at != std::string::npos) real_format.replace(at, 2, "%.0f");
    row(label);
    double wide = value;
    if (!slider(label, wide, low, high, real_format.c_str(), ImGuiSliderFlags_AlwaysClamp)) return false;
    value = static_cast<int>(std::lround(wide));
    return true;
}

bool choice_row(const char* label, int& chosen, std::span<const std::string> options, std::string_view help) {
    row(label, help);
    const bool known = chosen >= 0 && static_cast<std::size_t>(chosen) < options.size();
    const std::string current = known ? options[chosen] : "";
    std::optional<int> picked;
    if (begin_combo(hidden(label), current)) {
        picked = pick_from(label, options, current);
        ImGui::EndCombo();
    }
    landmark(landmark_name(label), current);
    if (!picked || *picked == chosen) return false;
    chosen = *picked;
    return true;
}

std::optional<std::string> field_row(const char* label, std::string value, std::span<const std::string> presets,
                                     std::string_view help) {
    row(label, help);
    if (!presets.empty()) ImGui::SetNextItemWidth(-ImGui::GetFrameHeight() - em(0.125F));
    ImGui::InputText(hidden(label).c_str(), &value, ImGuiInputTextFlags_AutoSelectAll);
    landmark(landmark_name(label), value);
    std::optional<std::string> entered;
    if (ImGui::IsItemDeactivatedAfterEdit()) entered = value;
    if (presets.empty()) return entered;

    ImGui::SameLine(0, em(0.125F));
    const std::string list = fmt::format("##{} list", landmark_name(label));
    ImGui::SetNextItemWidth(ImGui::GetFrameHeight());
    if (begin_combo(list, {})) {
        if (const auto picked = pick_from(label, presets, value)) entered = presets[*picked];
        ImGui::EndCombo();
    }
    landmark(landmark_name(list));
    return entered;
}

void draw_colour_bar(const Colormap& map, ImVec2 min, ImVec2 max) {
    constexpr int steps = 32;
    const auto edge = [&](int step) { return std::round(std::lerp(min.x, max.x, static_cast<float>(step) / steps)); };
    const auto shade = [&](int step) { return to_colour(map.lookup(step, {0, steps})); };
    for (int i = 0; i < steps; ++i) {
        ImGui::GetWindowDrawList()->AddRectFilledMultiColor({edge(i), min.y}, {edge(i + 1), max.y}, shade(i),
                                                            shade(i + 1), shade(i + 1), shade(i));
    }
}

void legend(const Colormap& map, std::string_view low, std::string_view high, std::string_view title, float width) {
    const float gap = em(0.4F);
    const float right = ImGui::GetCursorScreenPos().x + (width > 0 ? width : ImGui::GetContentRegionAvail().x);
    ImGui::BeginGroup();
    if (!title.empty()) {
        text(title);
        explain(title);
        // In a narrow panel the title takes a line of its own.
        if (right - ImGui::GetItemRectMax().x > width_of(low) + width_of(high) + em(6)) ImGui::SameLine(0, 2 * gap);
    }
    text(low, colour::muted);
    const float top = ImGui::GetItemRectMin().y;
    ImGui::SameLine(0, gap);
    const float left = ImGui::GetCursorScreenPos().x;
    const float bar = std::max(right - left - gap - width_of(high), em(2));
    draw_colour_bar(map, {left, top + em(0.15F)}, {left + bar, top + ImGui::GetTextLineHeight() - em(0.1F)});
    ImGui::SameLine(0, bar + 2 * gap);
    text(high, colour::muted);
    ImGui::EndGroup();
}

void swatch(ImU32 colour, std::string_view meaning) {
    ImGui::BeginGroup();
    const float left = ImGui::GetCursorScreenPos().x;
    ImGui::Dummy({em(0.8F), 0});
    ImGui::SameLine(0, em(0.35F));
    text(meaning, colour::muted);
    const float top = ImGui::GetItemRectMin().y + (ImGui::GetTextLineHeight() - em(0.8F)) / 2;
    ImGui::GetWindowDrawList()->AddRectFilled({left, top}, {left + em(0.8F), top + em(0.8F)}, colour, em(0.15F));
    ImGui::EndGroup();
    explain(meaning);
}

void same_line_if_fits(float width) {
    const float right = ImGui::GetCursorScreenPos().x + ImGui::GetContentRegionAvail().x;
    if (ImGui::GetItemRectMax().x + ImGui::GetStyle().ItemSpacing.x + width <= right) ImGui::SameLine();
}

bool begin_dialog(const char* title, float width) {
    const ImGuiViewport& screen = *ImGui::GetMainViewport();
    const float fitted = std::min(em(width), screen.Size.x - em(2));
    ImGui::SetNextWindowPos(screen.GetCenter(), ImGuiCond_Always, {0.5F, 0.5F});
    ImGui::SetNextWindowSizeConstraints({fitted, 0}, {fitted, screen.Size.y - em(2)});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, ImVec2(em(1.25F), em(1)));
    const bool open = ImGui::BeginPopupModal(
        title, nullptr, ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_AlwaysAutoResize);
    ImGui::PopStyleVar();
    if (!open) return false;
    const Font font(Face::medium, 1.25F);
    text(shown_part(title));
    landmark("dialog", shown_part(title));
    ImGui::Spacing();
    return true;
}

std::string format_seconds(double seconds) {
    if (seconds >= 999.5) return fmt::format("{:.0f} s", seconds);
    if (seconds >= 0.9995) return fmt::format("{:.3g} s", seconds);
    if (seconds >= 0.9995e-3) return fmt::format("{:.3g} ms", seconds * 1e3);
    return fmt::format("{:.3g} µs", seconds * 1e6);
}

std::string format_count(std::uint64_t count) { return fmt::format("{}", fmt::group_digits(count)); }

}  // namespace wf::ui
