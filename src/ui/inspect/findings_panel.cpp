#include "ui/inspect/findings_panel.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "check/report_text.hpp"
#include "ui/inspect/finding_card.hpp"
#include "ui/inspect/page.hpp"
#include "widgets/widgets.hpp"

namespace wf::ui {
namespace {

/// The first is open until another is clicked. The others take a line each, so that several are in sight.
void finding_cards(const std::vector<inspect::Finding>& findings, CardOptions options, FindingChoice& choice,
                   CommandQueue& commands) {
    const bool any_chosen = choice.only && std::ranges::count(findings, *choice.only, &inspect::Finding::kind) > 0;
    for (std::size_t index = 0; index < findings.size(); ++index) {
        const inspect::Finding& finding = findings[index];
        options.chosen = choice.only == finding.kind;
        options.open = any_chosen ? options.chosen : index == 0;
        ImGui::PushID(static_cast<int>(index));
        if (finding_card(finding, options, commands))
            choice.only = options.chosen ? std::nullopt : std::optional(finding.kind);
        ImGui::PopID();
    }
}

void no_findings(const scene::Scene& scene, const inspect::Report& report) {
    const bool has_output = std::ranges::any_of(report.arrays, &Array::output);
    paragraph(scene.has_picture ? "✔ No findings: every pixel is written, and no thread breaks a rule."
              : has_output      ? "✔ No findings: every output is written, and no thread breaks a rule."
                                : "✔ No findings: no thread breaks a rule.",
              colour::good);
    landmark("no findings");
    if (!report.guesses.empty()) {
        paragraph("That holds for what was guessed, which you can correct in the Scene tab:",
                  colour::of(Severity::warning));
        landmark("guesses", std::to_string(report.guesses.size()));
        for (const inspect::Guess& guess : report.guesses) caption(guess.text);
    } else if (has_output)
        caption(scene.has_picture
                    ? "Is the picture still wrong? Click a pixel to see the values that its thread worked out."
                    : "Is a number still wrong? Click it to see the values that its thread worked out.");
}

void check_state(studio::BackgroundCheck& checker, bool stale) {
    const bool checked = checker.inspection() != nullptr;
    const bool timed = checked && moves(checker.inspected());
    const std::string state = stale                   ? "Nothing is checked until the scene can run."
                              : checker.busy()        ? "Watching every thread…"
                              : checker.tries_fixes() ? "Trying fixes on a copy…"
                              : !checked              ? "Nothing has run yet."
                              : timed ? fmt::format("Checked at {:.2f} s", checker.inspected().moment.time.seconds())
                                      : "Checked after every edit";
    ImGui::AlignTextToFramePadding();
    text(state, colour::muted);
    landmark("check", state);
    if (!checked || checker.busy() || stale || (!timed && !checker.inspected().program->scene.uses_mouse)) return;
    ImGui::SameLine();
    if (button("Check again", "Every edit is checked by itself. This checks the time that the scene has now reached.",
               Look::quiet))
        checker.repeat();
}

void statistics_rows(const Statistics& statistics) {
    heading("Statistics");
    if (!ImGui::BeginTable("statistics", is_wide_page() ? 2 : 1)) return;
    const auto figure = [](std::string_view label, std::string_view value) {
        ImGui::TableNextColumn();
        value_row(label, value);
    };
    figure("Threads", format_count(statistics.threads));
    figure("Warps", format_count(statistics.warps));
    if (statistics.global_loads > 0)
        figure("Global loads", fmt::format("{} in {}", format_count(statistics.global_loads),
                                           counted(statistics.sectors_loaded, "sector")));
    figure("Divergence", counted(statistics.divergent_warps, "warp"));
    figure("Instructions", fmt::format("{:.0f} a thread", statistics.instructions_per_thread));
    figure("Sectors",
           fmt::format("{:.1f} a store", statistics.sectors_per_store) +
               (statistics.global_loads > 0 ? fmt::format(", {:.1f} a load", statistics.sectors_per_load) : ""));
    if (statistics.shared_accesses > 0)
        figure("Bank conflicts", fmt::format("{} in {} accesses", format_count(statistics.bank_conflicts),
                                             format_count(statistics.shared_accesses)));
    if (statistics.global_atomics + statistics.shared_atomics > 0)
        figure("Atomics", fmt::format("{} global, {} shared", format_count(statistics.global_atomics),
                                      format_count(statistics.shared_atomics)));
    ImGui::EndTable();
    caption(statistics_caveat);
}

/// At most four characters.
std::string abbreviated(std::uint64_t count) {
    auto value = static_cast<double>(count);
    for (const std::string_view unit : {"", "k", "M", "G"}) {
        if (value < 999.5) return fmt::format("{:.{}f}{}", value, value < 9.95 && !unit.empty() ? 1 : 0, unit);
        value /= 1000;
    }
    return fmt::format("{:.0f}T", value);
}

std::string line_details(const inspect::LineCount& count, const inspect::MemoryCost& memory) {
    std::string details = fmt::format("Threads ran this line {}, with {:.1f} of a warp's 32 lanes active on average.",
                                      counted(count.threads, "time"),
                                      static_cast<double>(count.threads) / static_cast<double>(count.warps));
    if (count.splits > 0) details += fmt::format("\nWarps split here {}.", counted(count.splits, "time"));
    if (memory.loads.accesses > 0)
        details += fmt::format("\nA warp's load touches {:.1f} sectors.", memory.loads.mean());
    if (memory.stores.accesses > 0)
        details += fmt::format("\nA warp's store touches {:.1f} sectors.", memory.stores.mean());
    if (memory.shared.accesses > 0)
        details +=
            fmt::format("\nA shared access takes {:.1f} passes; 1 means no bank conflict.", memory.shared.mean());
    return details;
}

}  // namespace

void findings_panel(studio::BackgroundCheck& checker, const scene::Source& edited, bool stale, bool hides_fixes,
                    FindingChoice& choice, CommandQueue& commands) {
    const inspect::Inspection* inspection = checker.inspection().get();
    if (inspection == nullptr || stale) check_state(checker, stale);
    if (inspection == nullptr || (stale && inspection->report.findings.empty())) return;
    if (stale) caption("These are from the last version that ran.");
    ImGui::BeginDisabled(stale);
    const std::vector<inspect::Finding>& findings = inspection->report.findings;
    const scene::Scene& scene = checker.inspected().program->scene;
    const bool has_picture = scene.has_picture;
    if (findings.empty()) no_findings(scene, inspection->report);
    finding_cards(findings,
                  {.hides_fix = hides_fixes,
                   .source = scene.source == edited ? std::string_view(edited.text) : std::string_view()},
                  choice, commands);
    if (!stale) check_state(checker, stale);
    if (inspection->report.has_host_code) {
        caption(check::host_code_caveat);
        landmark("host code");
    }
    if (std::ranges::any_of(findings, [](const inspect::Finding& finding) { return !finding.elements.empty(); }))
        switch_row(has_picture ? "On the picture" : "On the array", choice.marked,
                   "Marks the places concerned. Click a finding to see its own alone.");
    if (inspection->report.statistics && !stale && !inspection->report.is_sampled()) {
        for (const Goal& goal : scene.goals) {
            if (!goal.met(*inspection->report.statistics)) continue;
            paragraph("✔ " + goal.in_words(*inspection->report.statistics), colour::good);
            landmark("goal/" + goal.statistic);
        }
        statistics_rows(*inspection->report.statistics);
        switch_row("Line counts", choice.line_counts, "Shows in the code's margin how often threads ran each line.");
    }
    ImGui::EndDisabled();
}

std::vector<Diagnostic> notes_of(const inspect::Report& report) {
    std::vector<Diagnostic> notes;
    for (const inspect::Finding& finding : report.findings) {
        const int line = finding.fix_line != 0 ? finding.fix_line : finding.line;
        if (line != 0 && finding.file.empty())
            notes.push_back({finding.severity(), {}, line, 0, finding.message, finding.fix});
    }
    return notes;
}

void mark_source(const inspect::Inspection& inspection, bool counts, CodeFindings& findings, EditorMarks& marks) {
    findings.all = notes_of(inspection.report);
    marks.margin.clear();
    if (!counts || !inspection.report.statistics || inspection.report.is_sampled()) return;
    const inspect::Costs& costs = inspection.costs;
    std::uint64_t most = 1;
    for (const inspect::LineCount& count : costs.lines) most = std::max(most, count.warps);
    for (std::size_t line = 1; line < costs.lines.size(); ++line) {
        const inspect::LineCount& count = costs.lines[line];
        if (count.warps == 0) continue;
        // A line that every warp runs just once is cool, however plain the rest of the kernel is.
        const auto hottest = static_cast<float>(std::max(most, 8 * inspection.report.statistics->warps));
        marks.margin[static_cast<int>(line)] = {
            abbreviated(count.threads), static_cast<float>(count.warps) / hottest,
            line_details(count, line < costs.line_memory.size() ? costs.line_memory[line] : inspect::MemoryCost())};
    }
}

}  // namespace wf::ui
