#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "cli/trace_report.hpp"
#include "core/json.hpp"
#include "core/text.hpp"
#include "inspect/memory/element_text.hpp"
#include "inspect/memory/summary.hpp"

// A trace's lists can have millions of entries, so they are written as text, with no tree of JSON values between.
namespace wf::cli {
namespace {

std::string json_string(std::string_view text) { return json_text(nlohmann::ordered_json(text)); }

std::string json_list(const std::vector<std::string>& entries) { return fmt::format("[{}]", fmt::join(entries, ", ")); }

std::string json_place(Dim3 index) { return fmt::format("[{}, {}, {}]", index.x, index.y, index.z); }

std::string json_indices(const Array& array, std::size_t element) {
    return fmt::format("[{}]", fmt::join(inspect::indices_of(array, element), ", "));
}

std::string json_value(const ElementType& type, const std::optional<std::vector<std::byte>>& element) {
    if (!element || type.members.empty()) return "null";
    std::vector<std::string> numbers = inspect::numbers_in(type, *element, inspect::FloatDigits::exact);
    // JSON has no number for an infinity or a NaN.
    for (std::string& number : numbers)
        if (!to_number<double>(number)) number = json_string(number);
    return numbers.size() == 1 ? numbers.front() : json_list(numbers);
}

/// An object with a list of indices for each array, of that space or of any.
std::string json_cells(const inspect::Survey& survey, const inspect::CellSets& cells,
                       std::optional<ptx::Space> space = {}) {
    std::vector<std::string> fields;
    for (const auto& [index, elements] : cells) {
        const inspect::SurveyedArray& array = survey.arrays()[index];
        if (array.space != space.value_or(array.space)) continue;
        std::string list;
        for (const std::uint32_t element : elements) list += (list.empty() ? "" : ", ") + json_indices(array, element);
        fields.push_back(fmt::format("{}: [{}]", json_string(array.name), list));
    }
    return fmt::format("{{{}}}", fmt::join(fields, ", "));
}

std::string json_threads(const inspect::Survey& survey, std::span<const inspect::ThreadId> threads) {
    std::string list;
    for (const inspect::ThreadId thread : threads) {
        const inspect::ThreadPlace place = survey.numbering().place(thread);
        list += fmt::format(R"({}{{"block": {}, "thread": {}}})", list.empty() ? "" : ", ", json_place(place.block()),
                            json_place(place.thread()));
    }
    return "[" + list + "]";
}

class JsonFields {
  public:
    template <typename Value>
    void add(std::string_view name, const Value& json) {
        text_ += fmt::format("{}\n  \"{}\": {}", text_.empty() ? "{" : ",", name, json);
    }
    std::string finish() { return std::move(text_) + "\n}\n"; }

  private:
    std::string text_;
};

void add_step_fields(const TraceReport& report, JsonFields& fields) {
    std::vector<std::string> lines;
    for (const inspect::Phase& phase : report.trace.history->phases)
        lines.push_back(std::to_string(phase.barrier_line));
    lines.pop_back();
    fields.add("step", report.phases());
    fields.add("barrier_lines", json_list(lines));
}

void add_cell_fields(const TraceReport& report, inspect::Cell cell, JsonFields& fields) {
    const inspect::Survey& survey = report.survey;
    const inspect::Trace& trace = report.trace;
    const inspect::SurveyedArray& array = survey.arrays()[cell.array];
    fields.add("array", json_string(array.name));
    fields.add("index", json_indices(array, cell.element));
    fields.add("value", json_value(array.element, value_of(survey, trace, report.phases())));
    const std::optional<inspect::ThreadPlace> writer =
        trace.writer ? std::optional(survey.numbering().place(*trace.writer)) : std::nullopt;
    fields.add("block", writer ? json_place(writer->block()) : "null");
    fields.add("thread", writer ? json_place(writer->thread()) : "null");
    fields.add("line", trace.line > 0 ? std::to_string(trace.line) : "null");
    if (array.space == ptx::Space::shared) add_step_fields(report, fields);
    const inspect::CellSets sources = source_cells(trace);
    fields.add("sources", json_cells(survey, sources, ptx::Space::global));
    fields.add("shared_sources", json_cells(survey, sources, ptx::Space::shared));
    fields.add("constant_sources", json_cells(survey, sources, ptx::Space::constant));
    std::vector<std::string> mistakes;
    for (const std::string& mistake : mistakes_behind(survey, trace)) mistakes.push_back(json_string(mistake));
    fields.add("mistakes", json_list(mistakes));
    fields.add("writers", json_threads(survey, trace.writers));
    fields.add("readers", json_threads(survey, trace.readers));
}

void add_touch_fields(const TraceReport& report, JsonFields& fields) {
    const inspect::Selection& selection = report.trace.selection;
    fields.add("block", json_place(report.trace.history->block));
    if (selection.warp) fields.add("warp", *selection.warp);
    if (selection.thread) fields.add("thread", json_place(index_in(report.grid().shape.block, *selection.thread)));
    add_step_fields(report, fields);
    const inspect::Touches touches = touches_of(report.survey, report.trace, report.phases());
    fields.add("reads", json_cells(report.survey, touches.read));
    fields.add("writes", json_cells(report.survey, touches.written));
    fields.add("dropped", touches.dropped);
}

}  // namespace

std::string to_json(const TraceReport& report) {
    const inspect::Survey& survey = report.survey;
    JsonFields fields;
    fields.add("selection", json_string(to_string(report.trace.selection, survey)));
    fields.add("launch", report.launch);
    fields.add("kernel", json_string(report.grid().kernel));
    if (const std::optional<inspect::Cell> cell = report.trace.selection.cell)
        add_cell_fields(report, *cell, fields);
    else
        add_touch_fields(report, fields);
    fields.add("complete", report.is_complete());

    std::vector<std::string> guessed;
    for (const inspect::ArrayUse& use : survey.uses(report.trace.launch))
        if (const Array& array = survey.arrays()[use.array]; array.shape_origin == Origin::guessed)
            guessed.push_back(json_string(array.name));
    fields.add("guessed_shapes", json_list(guessed));
    std::vector<std::string> offsets;
    for (const inspect::ArrayUse& use : survey.uses(report.trace.launch))
        if (const inspect::SurveyedArray& array = survey.arrays()[use.array]; array.passed_from != 0)
            offsets.push_back(fmt::format("{}: {}", json_string(array.name), array.passed_from));
    fields.add("pointer_offsets", fmt::format("{{{}}}", fmt::join(offsets, ", ")));
    std::vector<std::string> faults;
    for (const Fault& fault : survey.report().faults) faults.push_back(json_string(to_string(fault)));
    fields.add("faults", json_list(faults));
    return fields.finish();
}

}  // namespace wf::cli
