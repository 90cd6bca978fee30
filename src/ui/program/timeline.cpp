#include "ui/program/timeline.hpp"

#include <fmt/format.h>

#include "recording/events.hpp"
#include "runner/program_report.hpp"
#include "widgets/widgets.hpp"

namespace wf::ui {
namespace {

using recording::Step;

ImU32 ink_of(Step::Kind kind) {
    if (kind == Step::Kind::launch) return colour::accent;
    return kind == Step::Kind::copy || kind == Step::Kind::fill ? colour::good : colour::muted;
}

std::string help_for(const runner::TimelineStep& step, bool outdated) {
    std::string help = fmt::format("{} {}", step.title, step.details);
    if (!step.file.empty()) help += fmt::format("\nIn {}", step.file);
    if (step.stream != 0) help += fmt::format("\nIn stream {}", step.stream);
    if (step.number == 0) return help;
    if (outdated) return help + "\nThe code has changed. Run it again to open this launch.";
    if (step.kept) return help + "\nClick to open this launch, with its real data.";
    return help +
           fmt::format("\nThere was no room to keep its data. Start with --run --launch {} to see it.", step.number);
}

/// Returns whether it was clicked.
bool timeline_row(const runner::TimelineStep& step, bool chosen, bool outdated) {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const float width = ImGui::GetContentRegionAvail().x;
    const bool clicked = ImGui::Selectable("##step", chosen);
    landmark(step.number != 0 ? fmt::format("launch/{}", step.number) : "step/" + step.title, step.details);
    tooltip(help_for(step, outdated));

    ImDrawList& draw = *ImGui::GetWindowDrawList();
    const float height = ImGui::GetTextLineHeight();
    const ImVec2 dot(corner.x + em(0.4F), corner.y + height / 2);
    const float reach = ImGui::GetTextLineHeightWithSpacing() / 2;
    draw.AddLine({dot.x, dot.y - reach}, {dot.x, dot.y + reach}, colour::faded(colour::muted, 0.4F));
    draw.AddCircleFilled(dot, em(step.number != 0 ? 0.3F : 0.2F), ink_of(step.kind));

    const std::string line = step.line != 0 ? fmt::format("line {}", step.line) : "";
    const float right = corner.x + width - ImGui::CalcTextSize(line.c_str()).x;
    draw.AddText({right, corner.y}, colour::muted, line.c_str());
    const std::string title = step.number != 0 ? fmt::format("{}. {}", step.number, step.title) : step.title;
    const ImVec2 start(corner.x + em(1.1F), corner.y);
    draw.PushClipRect(start, {right - em(0.5F), corner.y + height}, true);
    draw.AddText(start, step.kept ? colour::accent : colour::text, title.c_str());
    draw.AddText({start.x + ImGui::CalcTextSize(title.c_str()).x + em(0.5F), start.y}, colour::muted,
                 step.details.c_str());
    draw.PopClipRect();
    return clicked;
}

}  // namespace

void timeline_list(studio::ProgramRun& run, CommandQueue& commands) {
    const std::vector<runner::TimelineStep>& steps = run.outcome()->report.timeline;
    const bool outdated = run.outdated();
    const Font font(Face::regular, 0.92F);
    ImGuiListClipper rows;
    rows.Begin(static_cast<int>(steps.size()));
    while (rows.Step()) {
        for (int index = rows.DisplayStart; index < rows.DisplayEnd; ++index) {
            const runner::TimelineStep& step = steps[static_cast<std::size_t>(index)];
            ImGui::PushID(index);
            if (timeline_row(step, step.number != 0 && step.number == run.opened(), outdated) && !outdated) {
                if (step.kept) run.open(step.number);
                if (step.line != 0 && step.file.empty()) commands.send(command::GoToLine{step.line});
            }
            ImGui::PopID();
        }
    }
    if (steps.size() >= recording::max_steps)
        caption(fmt::format("Only the first {} steps are listed.", format_count(recording::max_steps)));
}

}  // namespace wf::ui
