#include "ui/inspect/thread_panel.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "core/text.hpp"
#include "inspect/report.hpp"
#include "ui/inspect/page.hpp"
#include "widgets/widgets.hpp"

namespace wf::ui {
namespace {

void identity_rows(const studio::ChosenThread& chosen) {
    const inspect::WarpTrace& trace = *chosen.trace;
    const LaunchShape& shape = trace.grid.shape;
    const bool wide = is_wide_page();
    bool first = true;
    const auto fact = [&](std::string_view label, const std::string& value) {
        const std::string name = fmt::format("traced {}", lowercase(label));
        if (!wide) return value_row(fmt::format("{}##{}", label, name), value);
        if (!std::exchange(first, false)) same_line_if_fits(ImGui::CalcTextSize(value.c_str()).x + em(4));
        text(label, colour::muted);
        explain(label);
        ImGui::SameLine(0, em(0.3F));
        text(value);
        landmark(name, value);
    };
    if (trace.sequence->launches.size() > 1) fact("Kernel", trace.grid.kernel);
    fact("Block", fmt::format("{} of {}", inspect::coordinates(trace.block, shape.grid), to_string(shape.grid)));
    fact("Thread",
         fmt::format("{} of {}", inspect::coordinates(trace.thread(chosen.lane), shape.block), to_string(shape.block)));
    fact("Warp", fmt::format("{}, lane {}", trace.warp, chosen.lane));
}

/// Code between its line's number and its results. A click shows the line in the editor.
void numbered_code(int line, int depth, std::string_view code, const std::string& results, CommandQueue& commands) {
    const float indent = em(1.7F + 0.5F * static_cast<float>(std::min(depth, 4)));
    ImGui::BeginGroup();
    text(line == 0 ? "·" : std::to_string(line), colour::muted);
    ImGui::SameLine(indent);
    ImGui::BeginGroup();
    paragraph(code, line == 0 ? colour::muted : colour::text);
    if (!results.empty()) {
        // Beside code that wraps, they would stand in the middle of the statement.
        const bool one_line_each =
            ImGui::GetItemRectSize().y < 1.5F * ImGui::GetTextLineHeight() && results.find('\n') == std::string::npos;
        if (one_line_each) same_line_if_fits(ImGui::CalcTextSize(results.c_str()).x + 2);
        paragraph(results, colour::accent);
    }
    ImGui::EndGroup();
    ImGui::EndGroup();
    if (line != 0 && ImGui::IsItemClicked()) commands.send(command::GoToLine{line});
}

void index_rows(const inspect::ThreadPath& path, CommandQueue& commands) {
    const Font font(Face::mono, 0.95F);
    for (const inspect::IndexStep& step : path.index) {
        const bool stores = &step == &path.index.back();
        std::string worked = step.numbers.empty() ? "" : "= " + step.numbers;
        if (!step.result.empty())
            worked += fmt::format("{}{}{}", worked.empty() ? "" : stores ? "\n" : " ", stores ? "" : "= ", step.result);
        numbered_code(step.line, 0, step.formula, worked, commands);
        landmark("index/" + step.formula.substr(0, step.formula.find_first_of(" [")), worked);
        ImGui::Dummy({0, em(0.15F)});
    }
}

void path_rows(const studio::ChosenThread& chosen, CommandQueue& commands) {
    // Wrapped rows differ in height, so they cannot be clipped; a long loop shows its start and its end.
    constexpr std::size_t at_each_end = 60;
    const std::vector<inspect::PathLine>& lines = chosen.path.lines;
    const Font font(Face::mono, 0.95F);
    for (std::size_t index = 0; index < lines.size(); ++index) {
        if (index == at_each_end && lines.size() > 2 * at_each_end) {
            caption(
                fmt::format("{} more: step through them under Warp.", counted(lines.size() - 2 * at_each_end, "line")));
            index = lines.size() - at_each_end;
        }
        const inspect::PathLine& line = lines[index];
        const std::string results = fmt::format("{}", fmt::join(line.results, ", "));
        numbered_code(line.line, line.depth, line.code, results, commands);
        landmark(fmt::format("path/{}", line.line), results);
        ImGui::Dummy({0, em(0.1F)});
    }
}

}  // namespace

std::map<int, std::string> line_values(const inspect::ThreadPath& path, std::size_t step) {
    std::map<int, const inspect::PathLine*> last;
    for (const inspect::PathLine& line : path.lines)
        if (line.step <= step && line.line != 0 && !line.results.empty()) last[line.line] = &line;
    std::map<int, std::string> values;
    for (const auto& [number, line] : last) values[number] = fmt::format("{}", fmt::join(line->results, ", "));
    return values;
}

void thread_panel(const studio::ChosenThread& chosen, CommandQueue& commands) {
    identity_rows(chosen);
    ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, em(0.1F));
    if (!chosen.path.index.empty()) {
        ImGui::Dummy({0, em(0.2F)});
        heading(chosen.trace->sequence->arrays[*chosen.array].pixels ? "How it found its pixel"
                                                                     : "How it found its element");
        index_rows(chosen.path, commands);
    }
    ImGui::Dummy({0, em(0.2F)});
    heading("Its path");
    path_rows(chosen, commands);
    ImGui::PopStyleVar();
    if (chosen.trace->truncated)
        caption(fmt::format("Only the first {} are kept.", counted(inspect::WarpTrace::max_steps, "step")));
}

}  // namespace wf::ui
