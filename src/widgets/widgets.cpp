#include "widgets/widgets.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "widgets/glossary.hpp"
#include "widgets/labels.hpp"

namespace wf::ui {
namespace {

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

/// Not while the pointer rests where it clicked: the tooltip would cover what the click has brought up.
bool tooltip_due() {
    const ImGuiIO& io = ImGui::GetIO();
    const float moved = std::hypot(io.MousePos.x - io.MouseClickedPos[0].x, io.MousePos.y - io.MouseClickedPos[0].y);
    return moved > em(0.25F) && !ImGui::IsItemActive() &&
           ImGui::IsItemHovered(ImGuiHoveredFlags_DelayShort | ImGuiHoveredFlags_AllowWhenDisabled);
}

bool styled_button(const char* label, Look look, float width) {
    struct Colours {
        ImU32 face, hovered, words;
    } colours{colour::raised, colour::line, colour::text};
    if (look == Look::primary) colours = {colour::accent, colour::accent_hovered, colour::on_accent};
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

void tooltip(std::string_view words) { titled_tooltip({}, words); }

void titled_tooltip(std::string_view title, std::string_view words) {
    if (words.empty() || !tooltip_due() || !ImGui::BeginTooltip()) return;
    ImGui::PushTextWrapPos(em(22));
    if (!title.empty()) {
        const Font font(Face::medium);
        text(title, colour::accent);
    }
    {
        const Font font(Face::regular);
        text(words);
        landmark("tooltip", words);
    }
    ImGui::PopTextWrapPos();
    ImGui::EndTooltip();
}

void explain(std::string_view term) {
    if (tooltip_due()) titled_tooltip(term, meaning_of(term));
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
