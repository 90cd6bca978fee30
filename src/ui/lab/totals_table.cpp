#include "ui/lab/totals_table.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "check/totals.hpp"
#include "widgets/labels.hpp"
#include "widgets/widgets.hpp"

namespace wf::ui {
namespace {

/// To three figures: `2.15 G`.
std::string rounded_count(std::uint64_t count) {
    if (count < 10'000) return format_count(count);
    auto value = static_cast<double>(count) / 1000;
    std::size_t prefix = 0;
    while (value >= 999.5) {
        value /= 1000;
        ++prefix;
    }
    return fmt::format("{:.3g} {}", value, std::string_view("kMGTPE")[prefix]);
}

void right_cell(std::string_view words, ImU32 ink) {
    ImGui::TableNextColumn();
    ImGui::SetCursorPosX(ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x - width_of(words));
    text(words, ink);
}

}  // namespace

void totals_table(const Statistics& a, const Statistics& b) {
    const Font font(Face::regular, 0.9F);
    float labels = 0;
    float ratios = width_of("B against A");
    std::uint64_t largest = 0;
    for (const check::Total& total : check::totals) {
        labels = std::max(labels, width_of(total.label));
        ratios = std::max(ratios, width_of(check::ratio_text(a.*total.count, b.*total.count)));
        largest = std::max({largest, a.*total.count, b.*total.count});
    }
    const float gap = em(0.2F);
    const bool exact =
        labels + ratios + 2 * width_of(format_count(largest)) + 8 * gap <= ImGui::GetContentRegionAvail().x;
    ImGui::PushStyleVar(ImGuiStyleVar_CellPadding, {gap, em(0.05F)});
    if (ImGui::BeginTable("totals", 4, ImGuiTableFlags_BordersInnerH)) {
        ImGui::TableSetupColumn("total", ImGuiTableColumnFlags_WidthFixed, labels);
        ImGui::TableSetupColumn("a", ImGuiTableColumnFlags_WidthStretch, 1);
        ImGui::TableSetupColumn("b", ImGuiTableColumnFlags_WidthStretch, 1);
        ImGui::TableSetupColumn("ratio", ImGuiTableColumnFlags_WidthFixed, ratios + 2 * gap);
        {
            const Font bold(Face::medium, 0.9F);
            ImGui::TableNextColumn();
            text("Totals");
            tooltip(statistics_caveat);
            for (const char* title : {"A", "B", "B against A"}) right_cell(title, colour::text);
        }
        for (const check::Total& total : check::totals) {
            const std::uint64_t left = a.*total.count;
            const std::uint64_t right = b.*total.count;
            const std::string ratio = check::ratio_text(left, right);
            const ImU32 ink = left == right ? colour::muted : colour::text;
            ImGui::TableNextColumn();
            text(total.label, ink);
            titled_tooltip(total.label, total.meaning);
            landmark(fmt::format("total/{}", total.label), fmt::format("{} {} {}", left, right, ratio));
            for (const std::uint64_t count : {left, right}) {
                right_cell(exact ? format_count(count) : rounded_count(count), ink);
                if (!exact) tooltip(format_count(count));
            }
            right_cell(ratio, right < left ? colour::accent : ink);
        }
        ImGui::EndTable();
    }
    ImGui::PopStyleVar();
}

}  // namespace wf::ui
