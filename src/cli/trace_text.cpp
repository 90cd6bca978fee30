#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/trace_report.hpp"
#include "core/text.hpp"
#include "inspect/memory/boxes.hpp"
#include "inspect/memory/element_text.hpp"
#include "inspect/memory/summary.hpp"

namespace wf::cli {
namespace {

constexpr std::size_t most_ranges = 8;

std::string cell_ranges(const inspect::SurveyedArray& array, std::span<const std::uint32_t> elements) {
    const std::vector<inspect::IndexBox> boxes = inspect::boxes_of(elements, array.shape);
    std::string text;
    for (const inspect::IndexBox& box : std::span(boxes).first(std::min(boxes.size(), most_ranges))) {
        text += (text.empty() ? "" : ", ") + array.name;
        for (const inspect::IndexRun& run : box) text += "[" + to_string(run) + "]";
    }
    if (boxes.size() > most_ranges) text += ", ...";
    std::vector<std::string> notes;
    if (elements.size() > 1) notes.push_back(counted(elements.size(), array.pixels ? "pixel" : "element"));
    if (array.space != ptx::Space::global)
        notes.emplace_back(array.space == ptx::Space::shared ? "shared memory" : "constant memory");
    if (array.shape_origin == Origin::guessed) notes.emplace_back("its shape is a guess");
    return notes.empty() ? text : fmt::format("{}  ({})", text, fmt::join(notes, "; "));
}

std::string cell_lines(const inspect::Survey& survey, const inspect::CellSets& cells) {
    std::string text;
    for (const auto& [array, elements] : cells) text += "  " + cell_ranges(survey.arrays()[array], elements) + "\n";
    return text;
}

/// `threads (0..7, 3)`, from the runs for z, y and x.
std::string place_ranges(std::string_view noun, std::span<const inspect::IndexRun> runs, Dim3 shape) {
    std::vector<std::string> parts{to_string(runs[2])};
    if (shape.y > 1 || shape.z > 1) parts.push_back(to_string(runs[1]));
    if (shape.z > 1) parts.push_back(to_string(runs[0]));
    const bool several = std::ranges::any_of(runs, [](const inspect::IndexRun& run) { return run.first != run.last; });
    return fmt::format("{}{} {}", noun, several ? "s" : "",
                       parts.size() == 1 ? parts[0] : fmt::format("({})", fmt::join(parts, ", ")));
}

std::string thread_lines(std::string_view verb, std::vector<inspect::ThreadId> threads, const inspect::Grid& grid) {
    for (inspect::ThreadId& thread : threads) thread -= grid.first_thread;
    const auto [blocks, block, shared_bytes] = grid.shape;
    const std::array<std::size_t, 6> shape{blocks.z, blocks.y, blocks.x, block.z, block.y, block.x};
    const std::vector<inspect::IndexBox> boxes = inspect::boxes_of(threads, shape);
    std::string text = fmt::format("{} by {}:\n", verb, counted(threads.size(), "thread"));
    for (const inspect::IndexBox& box : std::span(boxes).first(std::min(boxes.size(), most_ranges)))
        text += fmt::format("  {} of {}\n", place_ranges("thread", std::span(box).last(3), block),
                            place_ranges("block", std::span(box).first(3), blocks));
    return boxes.size() > most_ranges ? text + "  ...\n" : text;
}

std::string step_line(const TraceReport& report) {
    const inspect::BlockHistory& history = *report.trace.history;
    const std::size_t step = report.phases();
    const std::string where = step == 0 ? "has not begun"
                              : step < history.phases.size()
                                  ? fmt::format("is at the barrier on line {}", history.phases[step - 1].barrier_line)
                              : history.truncated ? "has done all that could be kept"
                                                  : "has ended";
    return fmt::format("Step {} of {}{}: block {} {}.\n", step, history.truncated ? "at least " : "",
                       history.phases.size(), inspect::coordinates(history.block, report.grid().shape.grid), where);
}

std::string writer_lines(const TraceReport& report, inspect::ThreadId last) {
    const inspect::Trace& trace = report.trace;
    const bool several = trace.writers.size() > 1;
    std::string text = several ? thread_lines("Written", trace.writers, report.grid()) : "";
    text += fmt::format("{} by {}", several ? "Last written" : "Written", report.survey.numbering().name(last));
    const std::vector<std::string_view> lines = split(report.survey.sequence().sources.front().text, "\n");
    if (trace.line < 1 || std::cmp_greater(trace.line, lines.size())) return text + ".\n";
    return text + fmt::format(", on line {}:\n  {}\n", trace.line, trim(lines[trace.line - 1]));
}

std::string cell_text(const TraceReport& report, inspect::Cell cell) {
    const inspect::Trace& trace = report.trace;
    const inspect::SurveyedArray& array = report.survey.arrays()[cell.array];
    const bool shared = array.space == ptx::Space::shared;
    std::string text = shared ? step_line(report) : "";
    text += to_string(cell, report.survey);
    if (array.pixels)
        text += fmt::format(", pixel ({}, {}),", cell.element % array.shape.back(), cell.element / array.shape.back());
    if (const auto value = value_of(report.survey, trace, report.phases()))
        text += fmt::format(" {} {}\n", array.pixels ? "is" : "=", inspect::value_in_words(array.element, *value));
    else
        text += trace.complete ? " has no value yet.\n" : " has a value that is not known.\n";
    if (array.shape_origin == Origin::guessed) text += fmt::format("The shape of '{}' is a guess.\n", array.name);

    if (trace.writer) {
        text += writer_lines(report, *trace.writer);
        if (!trace.sources.empty())
            text += "Computed from:\n" + cell_lines(report.survey, source_cells(trace));
        else if (trace.complete && trace.bad_reads.empty())
            text += "It is computed from no other cell.\n";
        for (const std::string& mistake : mistakes_behind(report.survey, trace)) text += mistake + "\n";
    } else if (!shared) {
        text += "No thread of this launch writes it.\n";
    }
    if (!trace.readers.empty()) return text + thread_lines("Read", trace.readers, report.grid());
    return trace.complete && !trace.writer ? text + "No thread reads it.\n" : text;
}

std::string touches_text(const TraceReport& report) {
    const inspect::Touches touches = touches_of(report.survey, report.trace, report.phases());
    const inspect::Selection& selection = report.trace.selection;
    const inspect::Grid& grid = report.grid();
    std::string who = "The block";
    if (selection.warp) who = fmt::format("Its warp {}", *selection.warp);
    if (selection.thread)
        who = "Its thread " + inspect::coordinates(index_in(grid.shape.block, *selection.thread), grid.shape.block);
    const auto part = [&](std::string_view verb, const inspect::CellSets& cells) {
        return fmt::format("{} has {}{}\n{}", who, verb, cells.empty() ? " nothing." : ":",
                           cell_lines(report.survey, cells));
    };
    std::string text = step_line(report) + part("read", touches.read) + part("written", touches.written);
    if (touches.dropped > 0)
        text += fmt::format("Out of bounds or misaligned, and so left out: {} of its accesses.\n", touches.dropped);
    return text;
}

}  // namespace

bool TraceReport::is_complete() const {
    if (trace.selection.cell) return trace.complete;
    return !trace.history->truncated || phases() < trace.history->phases.size();
}

std::string to_text(const TraceReport& report) {
    const inspect::Grid& grid = report.grid();
    std::string text =
        fmt::format("{}{}, with a grid of {} and blocks of {}.\n",
                    report.launches > 1 ? fmt::format("Launch {} of {}: ", report.launch, report.launches) : "Kernel ",
                    grid.kernel, to_string(grid.shape.grid), to_string(grid.shape.block));
    for (const inspect::ArrayUse& use : report.survey.uses(report.trace.launch))
        if (const inspect::SurveyedArray& array = report.survey.arrays()[use.array]; array.passed_from != 0)
            text += fmt::format("The kernel's {}[0] is {} here: indices count from the start of the allocation.\n",
                                array.name, array.element_name(static_cast<std::int64_t>(array.passed_from)));
    const std::optional<inspect::Cell> cell = report.trace.selection.cell;
    text += cell ? cell_text(report, *cell) : touches_text(report);
    if (!report.is_complete()) text += "Not all of the run could be followed, so these lists may lack some.\n";
    return text;
}

}  // namespace wf::cli
