#include "ui/inspect/warp_panel.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "ui/inspect/page.hpp"
#include "ui/keys.hpp"
#include "widgets/widgets.hpp"

namespace wf::ui {
namespace {

using inspect::lane_bit;

void move_by(studio::ChosenThread& chosen, std::int64_t steps) {
    const auto last = static_cast<std::int64_t>(chosen.trace->steps.size()) - 1;
    chosen.step =
        static_cast<std::size_t>(std::clamp<std::int64_t>(static_cast<std::int64_t>(chosen.step) + steps, 0, last));
}

void run_to_stop(studio::ChosenThread& chosen, const EditorMarks& marks) {
    const std::optional<std::size_t> stop =
        marks.breakpoint ? chosen.trace->next_at(*marks.breakpoint, chosen.step) : std::nullopt;
    if (marks.breakpoint && !stop)
        toast(fmt::format("This warp does not come to line {} from here on.", *marks.breakpoint));
    chosen.step = stop.value_or(chosen.trace->steps.size() - 1);
}

void stepping_controls(studio::ChosenThread& chosen, EditorMarks& marks) {
    const bool wide = is_wide_page();
    if (icon_button("first line", Icon::restart, "Back to the warp's start")) chosen.step = 0;
    ImGui::SameLine(0, 0);
    if (icon_button("previous line", Icon::step_back, "One line back (Shift+F10)")) move_by(chosen, -1);
    ImGui::SameLine(0, 0);
    if (icon_button("next line", Icon::step, "One line on (F10)", Look::primary)) move_by(chosen, 1);
    ImGui::SameLine(0, 0);
    if (icon_button("run", Icon::play, "Run to the stop line, or to the end (F8)")) run_to_stop(chosen, marks);
    ImGui::SameLine();
    const std::size_t count = chosen.trace->steps.size();
    auto number = static_cast<double>(chosen.step + 1);
    ImGui::SetNextItemWidth(wide ? -em(10) : -FLT_MIN);
    if (slider("warp step", number, 1, static_cast<double>(count), fmt::format("step %.0f of {}", count).c_str(),
               ImGuiSliderFlags_AlwaysClamp))
        chosen.step = static_cast<std::size_t>(std::lround(number)) - 1;

    constexpr const char* help = "Run stops here. Type a line's number, or click in the editor's margin.";
    if (wide) {
        ImGui::SameLine();
        text("Stop at line", colour::muted);
        tooltip(help);
        ImGui::SameLine();
        ImGui::SetNextItemWidth(-FLT_MIN);
    } else {
        row("Stop at line", help);
    }
    int line = marks.breakpoint.value_or(0);
    if (ImGui::InputScalar("##stop line", ImGuiDataType_S32, &line, nullptr, nullptr, "%d",
                           ImGuiInputTextFlags_DisplayEmptyRefVal | ImGuiInputTextFlags_ParseEmptyRefVal |
                               ImGuiInputTextFlags_AutoSelectAll))
        marks.breakpoint = line > 0 ? std::optional(line) : std::nullopt;
    landmark("Stop at line", std::to_string(line));
}

void lane_tooltip(const inspect::WarpTrace& trace, int lane, std::string_view state,
                  const std::vector<inspect::Assignment>& variables) {
    if (!ImGui::IsItemHovered()) return;
    std::string words = fmt::format("Lane {}, thread {}: {}", lane,
                                    inspect::coordinates(trace.thread(lane), trace.grid.shape.block), state);
    for (const inspect::Assignment& variable : variables)
        if (const std::string value = format_value(variable.variable.type, variable.bits[lane]);
            (variable.lanes & lane_bit(lane)) != 0 && !value.empty())
            words += fmt::format("\n{} = {}", variable.variable.name, value);
    tooltip(words);
}

/// Running lanes are lit, masked ones are outlined, and those that have left are struck out.
void lane_cells(studio::ChosenThread& chosen, const inspect::TraceStep& step,
                const std::vector<inspect::Assignment>& variables) {
    const bool wide = is_wide_page();
    const int columns = wide ? warp_size : 8;
    const float gap = em(wide ? 0.125F : 0.2F);
    const auto across = static_cast<float>(columns);
    const ImVec2 cell((ImGui::GetContentRegionAvail().x - gap * (across - 1)) / across, em(1.45F));
    ImDrawList& draw = *ImGui::GetWindowDrawList();
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, ImVec2(gap, gap));
    for (int lane = 0; lane < warp_size; ++lane) {
        if (lane % columns != 0) ImGui::SameLine();
        const bool exists = (chosen.trace->existing_lanes() & lane_bit(lane)) != 0;
        const bool running = (step.lanes & lane_bit(lane)) != 0;
        const bool waiting = !running && (step.alive & lane_bit(lane)) != 0;
        const std::string_view state = running ? "running" : waiting ? "masked" : exists ? "finished" : "no thread";
        const std::string number = std::to_string(lane);
        if (ImGui::InvisibleButton(number.c_str(), cell) && exists) chosen.choose_lane(lane);
        landmark("lane/" + number, state);
        const ImVec2 min = ImGui::GetItemRectMin();
        const ImVec2 max = ImGui::GetItemRectMax();
        draw.AddRectFilled(min, max, running ? colour::accent : waiting ? colour::line : colour::canvas, gap);
        if (!running && !waiting) draw.AddLine({min.x + gap, max.y - gap}, {max.x - gap, min.y + gap}, colour::line);
        if (lane == chosen.lane) draw.AddRect(min, max, colour::text, gap, 0, em(0.14F));
        if (!exists) continue;
        {
            const Font font(Face::regular, wide ? 0.78F : 1);
            const ImVec2 size = ImGui::CalcTextSize(number.c_str());
            draw.AddText({(min.x + max.x - size.x) / 2, (min.y + max.y - size.y) / 2},
                         running ? colour::on_accent : colour::muted, number.c_str());
        }
        lane_tooltip(*chosen.trace, lane, state, variables);
    }
    ImGui::PopStyleVar();
    const Font font(Face::regular, 0.9F);
    const std::string running = fmt::format("{} running", std::popcount(step.lanes));
    swatch(colour::accent, running);
    landmark("lanes", running);
    ImGui::SameLine();
    swatch(colour::line, fmt::format("{} masked", std::popcount(step.alive & ~step.lanes)));
    if (const int left = std::popcount(chosen.trace->existing_lanes() & ~step.alive); left > 0) {
        same_line_if_fits(em(6));
        swatch(colour::canvas, fmt::format("{} finished", left));
    }
}

void variable_rows(const studio::ChosenThread& chosen, const inspect::TraceStep& step,
                   const std::vector<inspect::Assignment>& variables) {
    heading(fmt::format("Lane {} after this line", chosen.lane));
    const Font font(Face::mono, 0.95F);
    ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, em(0.1F));
    bool first = true;
    for (const inspect::Assignment& variable : variables) {
        const std::string& name = variable.variable.name;
        const std::string value = format_value(variable.variable.type, variable.bits[chosen.lane]);
        if ((variable.lanes & lane_bit(chosen.lane)) == 0 || value.empty()) continue;
        const bool fresh = std::ranges::any_of(step.assignments, [&](const inspect::Assignment& assignment) {
            return assignment.variable.name == name && (assignment.lanes & lane_bit(chosen.lane)) != 0;
        });
        const std::string words = fmt::format("{} = {} ", name, value);
        if (!std::exchange(first, false)) same_line_if_fits(ImGui::CalcTextSize(words.c_str()).x + 2);
        paragraph(words, fresh ? colour::accent : colour::text);
        landmark("variable/" + name, value);
    }
    ImGui::PopStyleVar();
}

void current_line(const inspect::TraceStep& step, CommandQueue& commands) {
    const std::string place = step.in_main_file() ? fmt::format("Line {}", step.line)
                              : step.file->kind() == SourceText::Kind::generated
                                  ? "In the generated kernel"
                                  : fmt::format("{}, line {}", step.file->name(), step.line);
    if (heading(place, step.in_main_file() ? "Show##show line" : nullptr)) commands.send(command::GoToLine{step.line});
    const Font font(Face::mono, 0.95F);
    // Room for most lines, so that what is below stays put while stepping.
    const float bottom = ImGui::GetCursorPosY() + 3 * ImGui::GetTextLineHeight();
    paragraph(inspect::spell(step.file->line(step.line)));
    landmark("stepped line", place);
    if (!is_wide_page()) ImGui::SetCursorPosY(std::max(ImGui::GetCursorPosY(), bottom));
}

}  // namespace

void warp_panel(studio::ChosenThread& chosen, EditorMarks& marks, CommandQueue& commands) {
    const inspect::WarpTrace& trace = *chosen.trace;
    stepping_controls(chosen, marks);
    const inspect::TraceStep& step = trace.steps[chosen.step];
    const std::vector<inspect::Assignment> variables = trace.variables_after(chosen.step);
    lane_cells(chosen, step, variables);
    const std::string name =
        fmt::format("Warp {} of block {}", trace.warp, inspect::coordinates(trace.block, trace.grid.shape.grid));
    same_line_if_fits(em(16));
    caption(name);
    explain("Warp");
    // Under the code there is little height, and the line is in sight above.
    const bool wide = is_wide_page();
    if (!wide) current_line(step, commands);
    variable_rows(chosen, step, variables);
    if (wide) current_line(step, commands);
}

bool read_stepping_keys(studio::ChosenThread& chosen, const EditorMarks& marks) {
    if (pressed(ImGuiKey_F10, true))
        move_by(chosen, 1);
    else if (pressed(ImGuiMod_Shift | ImGuiKey_F10, true))
        move_by(chosen, -1);
    else if (pressed(ImGuiKey_F8))
        run_to_stop(chosen, marks);
    else
        return false;
    return true;
}

}  // namespace wf::ui
