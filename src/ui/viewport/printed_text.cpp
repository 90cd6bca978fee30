#include "ui/viewport/printed_text.hpp"
#include <algorithm>
#include <cmath>
#include <vector>
#include "core/text.hpp"
#include "widgets/labels.hpp"
#include "widgets/widgets.hpp"

namespace wf::ui {

namespace {

/// As large as shows every line whole. Lines that cannot all be shown anyway scroll, at a size that can be projected.
float printed_scale(const std::vector<std::string_view>& lines, ImVec2 room) {
    const Font font(Face::mono);
    const float widest = std::max(width_of(std::ranges::max(lines, {}, &std::string_view::size)), 1.0F);
    const float by_height = room.y / (1.25F * em() * static_cast<float>(lines.size()));
    const float scale = std::clamp(std::min(room.x / widest, std::max(by_height, 1.25F)), 1.0F, 2.25F);
    return std::floor(scale * em()) / em();
}

void printed_lines(std::string_view printed) {
    if (printed.ends_with('\n')) printed.remove_suffix(1);
    const std::vector<std::string_view> lines = split(printed, "\n");
    text("Printed by the kernel: " + counted(lines.size(), "line"), colour::muted);
    tooltip("On a GPU, the order in which blocks and warps print may differ from run to run.");
    const ImVec2 room = ImGui::GetContentRegionAvail();
    const Font font(Face::mono, printed_scale(lines, {room.x - ImGui::GetStyle().ScrollbarSize, room.y}));
    ImGui::BeginChild("lines", {}, ImGuiChildFlags_None, ImGuiWindowFlags_HorizontalScrollbar);
    ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, std::floor(ImGui::GetFontSize() / 4));
    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(lines.size()));
    while (clipper.Step()) {
        for (int line = clipper.DisplayStart; line < clipper.DisplayEnd; ++line) text(lines[line]);
    }
    ImGui::PopStyleVar();
    ImGui::EndChild();
}

}  // namespace

void printed_strip(std::string_view printed) {
    const Font font(Face::mono, 0.9F);
    const auto lines = std::clamp<std::ptrdiff_t>(std::ranges::count(printed, '\n'), 1, 4);
    ImGui::PushStyleColor(ImGuiCol_ChildBg, colour::canvas);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, ImVec2(em(0.5F), em(0.3F)));
    ImGui::BeginChild("printf", {0, static_cast<float>(lines) * ImGui::GetTextLineHeight() + em(0.7F)},
                      ImGuiChildFlags_AlwaysUseWindowPadding);
    text("printf", colour::muted);
    ImGui::SameLine(0, em(1));
    text(printed.substr(0, printed.find_last_not_of('\n') + 1));
    ImGui::EndChild();
    ImGui::PopStyleVar();
    ImGui::PopStyleColor();
    landmark("printf", printed.substr(0, 200));
}

void printed_page(std::string_view printed, ImVec2 size) {
    ImGui::PushStyleColor(ImGuiCol_ChildBg, colour::canvas);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, ImVec2(em(1.5F), em(1)));
    ImGui::BeginChild("printed page", size, ImGuiChildFlags_AlwaysUseWindowPadding);
    ImGui::PopStyleVar();
    ImGui::PopStyleColor();
    if (printed.empty()) {
        paragraph("The kernel printed nothing. What it writes with printf appears here.", colour::muted);
    } else {
        printed_lines(printed);
    }
    ImGui::EndChild();
    landmark("printed page", printed.substr(0, 200));
}

}  // namespace wf::ui
