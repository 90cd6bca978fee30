#include "check/report_text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "check/shuffle_effect.hpp"
#include "core/csv.hpp"
#include "core/json.hpp"

namespace wf::check {
namespace {

using Json = nlohmann::ordered_json;

std::uint64_t number_with(const inspect::Report& report, Severity severity) {
    return static_cast<std::uint64_t>(std::ranges::count(report.findings, severity, &inspect::Finding::severity));
}

std::string summary_of(const inspect::Report& report) {
    if (!report.findings.empty())
        return fmt::format("{}, {}", counted(number_with(report, Severity::error), "error"),
                           counted(number_with(report, Severity::warning), "warning"));
    const std::size_t guesses = report.guesses.size();
    return guesses == 0 ? "no findings"
                        : fmt::format("no findings, but the run rests on {} guess{}", guesses, guesses > 1 ? "es" : "");
}

Json json_of(const inspect::Finding& finding) {
    Json json{{"kind", to_string(finding.kind)}, {"severity", to_string(finding.severity())},
              {"count", finding.count},          {"line", finding.line},
              {"message", finding.message},      {"fix", finding.fix}};
    if (finding.fix_line != 0) json["fix_line"] = finding.fix_line;
    if (finding.column != 0) json["column"] = finding.column;
    if (!finding.file.empty()) json["file"] = finding.file;
    if (!finding.array.empty()) json["array"] = finding.array;
    if (finding.rests_on_guess()) json["assumption"] = finding.assumption();
    if (finding.edit)
        for (const Replacement& change : finding.edit->replacements)
            json["edit"].push_back(
                {{"offset", change.begin}, {"length", change.end - change.begin}, {"text", change.text}});
    return json;
}

Json json_of(const Array& array) {
    return {{"name", array.name}, {"type", to_string(array.element)}, {"shape", array.shape}, {"output", array.output}};
}

/// `200x150 pixels, ` or `c float[20][28], `: what the launches are to produce.
std::string outputs_text(const inspect::Report& report) {
    if (report.launch->size) return to_string(*report.launch->size) + " pixels, ";
    std::string text;
    for (const Array& array : report.arrays)
        if (array.output) text += fmt::format("{} {}, ", array.name, type_and_shape(array));
    return text;
}

/// Totals come first, since a mean hides how many accesses there are: tiles make far fewer, at the same cost each.
std::string totals_text(const Statistics& statistics) {
    std::string text =
        fmt::format("  In all: {} ({}), {} ({}), {}\n", counted(statistics.global_loads, "global load"),
                    counted(statistics.sectors_loaded, "sector"), counted(statistics.global_stores, "store"),
                    counted(statistics.sectors_stored, "sector"), counted(statistics.instructions, "instruction"));
    std::vector<std::string> more;
    if (statistics.shared_accesses > 0)
        more.push_back(fmt::format("{} shared access{} ({})", fmt::group_digits(statistics.shared_accesses),
                                   statistics.shared_accesses == 1 ? "" : "es",
                                   counted(statistics.bank_conflicts, "bank conflict")));
    if (statistics.barriers > 0) more.push_back(counted(statistics.barriers, "barrier"));
    if (statistics.global_atomics > 0) more.push_back(counted(statistics.global_atomics, "global atomic"));
    if (statistics.shared_atomics > 0) more.push_back(counted(statistics.shared_atomics, "shared atomic"));
    return more.empty() ? text : fmt::format("{}          {}\n", text, fmt::join(more, ", "));
}

std::string means_text(const Statistics& statistics) {
    std::string text = fmt::format("{:.0f} instructions a thread, {:.1f} sectors a store",
                                   statistics.instructions_per_thread, statistics.sectors_per_store);
    if (statistics.global_loads > 0) text += fmt::format(", {:.1f} a load", statistics.sectors_per_load);
    return text;
}

std::string statistics_text(const inspect::Report& report) {
    const Statistics& statistics = report.statistics.value();
    const std::string threads =
        fmt::format("{} in {}, {} divergent", counted(statistics.threads, "thread"), counted(statistics.warps, "warp"),
                    fmt::group_digits(statistics.divergent_warps));
    if (report.is_sampled())
        return fmt::format(
            "  {}\n  No totals, since only a sample was watched: {}\n  In that sample: {}{}\n", launch_text(report),
            threads, means_text(statistics),
            statistics.shared_accesses > 0 ? ", " + counted(statistics.bank_conflicts, "bank conflict") : "");
    return fmt::format("  {}: {}\n{}  On average: {}\n", launch_text(report), threads, totals_text(statistics),
                       means_text(statistics));
}

Json json_of(const inspect::ShuffleEffect& effect) {
    Json json{{"seed", effect.shuffle.seed.value()}, {"changed", nullptr}};
    if (!effect.failure.empty()) return json;
    json["changed"] = Json::object();
    for (const auto& [array, elements] : effect.changes) json["changed"][array.name] = elements;
    return json;
}

}  // namespace

std::string launch_text(const inspect::Report& report) {
    const LaunchShape& shape = report.launch.value().shape;
    return fmt::format("{}grid {}, block {}", outputs_text(report), to_string(shape.grid), to_string(shape.block));
}

Json json_of(const Statistics& statistics) {
    const auto rounded = [](double value) { return std::round(value * 1000) / 1000; };
    return {{"threads", statistics.threads},
            {"warps", statistics.warps},
            {"divergent_warps", statistics.divergent_warps},
            {"sectors_per_store", rounded(statistics.sectors_per_store)},
            {"sectors_per_load", rounded(statistics.sectors_per_load)},
            {"instructions_per_thread", rounded(statistics.instructions_per_thread)},
            {"shared_accesses", statistics.shared_accesses},
            {"bank_conflicts", statistics.bank_conflicts},
            {"barriers", statistics.barriers},
            {"global_loads", statistics.global_loads},
            {"global_atomics", statistics.global_atomics},
            {"shared_atomics", statistics.shared_atomics},
            {"global_stores", statistics.global_stores},
            {"sectors_loaded", statistics.sectors_loaded},
            {"sectors_stored", statistics.sectors_stored},
            {"instructions", statistics.instructions}};
}

std::string count_text(const inspect::Finding& finding) {
    return finding.unit().empty() ? std::string() : counted(finding.count, finding.unit());
}

std::string fix_text(const inspect::Finding& finding) {
    return finding.fix_line == 0 ? finding.fix : fmt::format("(line {}) {}", finding.fix_line, finding.fix);
}

std::string to_text(const inspect::Report& report, Graded graded) {
    std::string text;
    for (const inspect::Finding& finding : report.findings) {
        const std::string count = count_text(finding);
        const std::string message =
            fmt::format("{} [{}{}{}]", finding.message, to_string(finding.kind), count.empty() ? "" : ", ", count);
        text += to_string(Diagnostic{finding.severity(), finding.file.empty() ? report.scene : finding.file,
                                     finding.line, finding.column, message, fix_text(finding)});
        text += '\n';
        if (!finding.edit) continue;
        for (const inspect::EditedLine& line : finding.edit->lines)
            text += fmt::format("  {:>4} | {}\n", line.number, line.text);
    }
    text += fmt::format("{}: {}{}\n", report.scene, summary_of(report),
                        graded == Graded::yes ? fmt::format(": {}", to_string(report.verdict())) : "");
    if (report.launch && report.statistics) text += statistics_text(report);
    if (report.shuffled) text += fmt::format("  {}\n", to_text(*report.shuffled));
    return text;
}

Json json_of(const inspect::Report& report, Graded graded) {
    Json json{{"scene", report.scene}, {"launch", nullptr}, {"findings", Json::array()}, {"stats", nullptr}};
    if (report.launch) {
        const std::optional<Size>& size = report.launch->size;
        const auto triple = [](Dim3 shape) { return Json{shape.x, shape.y, shape.z}; };
        json["launch"] = {{"size", size ? Json{size->width, size->height} : Json()},
                          {"grid", triple(report.launch->shape.grid)},
                          {"block", triple(report.launch->shape.block)}};
    }
    for (const inspect::Finding& finding : report.findings) json["findings"].push_back(json_of(finding));
    if (report.statistics) json["stats"] = json_of(*report.statistics);
    json["stats_sampled"] = report.is_sampled();
    // The other counts were released with the sample's values, so they keep them.
    if (report.statistics && report.is_sampled())
        for (const char* total : {"global_stores", "sectors_loaded", "sectors_stored", "instructions"})
            json["stats"][total] = nullptr;
    if (report.shuffled) json["shuffle"] = json_of(*report.shuffled);
    json["arrays"] = Json::array();
    for (const Array& array : report.arrays) json["arrays"].push_back(json_of(array));
    json["guesses"] = Json::array();
    for (const inspect::Guess& guess : report.guesses)
        json["guesses"].push_back({{"text", guess.text}, {"option", guess.remedy}});
    json["unchecked_host_code"] = report.has_host_code;
    if (graded == Graded::yes) json["verdict"] = to_string(report.verdict());
    return json;
}

std::string to_json(const inspect::Report& report, Graded graded) { return json_text(json_of(report, graded)) + '\n'; }

std::string csv_header() {
    return "scene,verdict,errors,warnings,kinds,line,message,fix,divergent_warps,sectors_per_store,mismatches\n";
}

std::string to_csv(const inspect::Report& report, Graded graded) {
    std::vector<std::string_view> kinds;
    for (const inspect::Finding& finding : report.findings)
        if (kinds.empty() || kinds.back() != to_string(finding.kind)) kinds.push_back(to_string(finding.kind));
    const inspect::Finding first = report.decisive() != nullptr ? *report.decisive()
                                   : report.findings.empty()    ? inspect::Finding()
                                                                : report.findings.front();
    std::uint64_t mismatches = 0;
    for (const inspect::Finding& finding : report.findings)
        if (finding.kind == inspect::Kind::mismatch) mismatches += finding.count;
    const bool compared = graded == Graded::yes && report.statistics && report.verdict() != inspect::Verdict::ungraded;
    return fmt::format(
        "{},{},{},{},{},{},{},{},{},{}\n", csv_cell(report.scene), to_string(report.verdict()),
        number_with(report, Severity::error), number_with(report, Severity::warning), fmt::join(kinds, " "),
        first.line == 0 ? "" : std::to_string(first.line),
        csv_cell(first.file.empty() ? first.message : fmt::format("In {}: {}", first.file, first.message)),
        csv_cell(fix_text(first)),
        report.statistics
            ? fmt::format("{},{:.2f}", report.statistics->divergent_warps, report.statistics->sectors_per_store)
            : ",",
        compared ? std::to_string(mismatches) : "");
}

}  // namespace wf::check
