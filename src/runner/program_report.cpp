#include "runner/program_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/compile_limits.hpp"
#include "core/json.hpp"
#include "core/text.hpp"
#include "runner/findings/host.hpp"

namespace wf::runner {
namespace {

using recording::Step;

constexpr std::size_t most_listed_arrays = 200;

std::string first_name(const Run& run) { return run.name_of(std::filesystem::absolute(run.sources().files.front())); }

class Timeline {
  public:
    explicit Timeline(const Run& run) : run_(run) {
        for (const recording::KeptLaunch& kept : run.record().all<recording::KeptLaunch>())
            kept_.insert(kept.launch.number);
    }

    std::vector<Array> arrays;

    TimelineStep row_for(const Step& step) {
        const SourcePlace place = run_.record().place_of(step.site);
        TimelineStep row{step.kind,  step.call,  {}, place.line == 0 ? "" : run_.name_of(place.file),
                         place.line, step.stream};
        if (row.file == first_) row.file.clear();
        if (step.made) add_array(*step.made, place.line);
        const std::string bytes = counted(step.bytes, "byte");
        if (step.kind == Step::Kind::copy) {
            row.details = fmt::format("{} → {}, {}", name_of(step.from), name_of(step.to), bytes);
        } else if (step.launch) {
            row.title = ptx::source_name(step.launch->symbol);
            row.number = step.launch->number;
            row.shape = step.launch->shape;
            row.kept = kept_.contains(row.number);
            row.details = fmt::format("grid {}, block {}", to_string(row.shape.grid), to_string(row.shape.block));
        } else if (step.kind != Step::Kind::wait) {
            row.details =
                fmt::format("{}, {}", name_of(step.made ? step.made->id : std::max(step.from, step.to)), bytes);
        }
        return row;
    }

  private:
    void add_array(const recording::Allocation& allocation, int line) {
        Array array = run_.array_of(allocation);
        if (array.name.empty()) array.name = fmt::format("memory_of_line_{}", line);
        names_[allocation.id] = array.name;
        if (arrays.size() < most_listed_arrays) arrays.push_back(std::move(array));
    }

    std::string name_of(std::uint64_t id) const {
        const auto found = names_.find(id);
        return id == 0 ? "host" : found == names_.end() ? "a variable" : found->second;
    }

    const Run& run_;
    std::string first_ = first_name(run_);
    std::set<std::uint64_t> kept_;
    std::map<std::uint64_t, std::string> names_;
};

/// The report's one launch is the watched one with the most threads.
void summarise_launches(ProgramReport& made) {
    for (const TimelineStep& step : made.timeline) {
        const auto watched = made.watched.find(step.number);
        if (watched == made.watched.end() || !watched->second.statistics) continue;
        if (made.report.statistics && made.report.statistics->threads > watched->second.statistics->threads) continue;
        made.report.launch = {std::nullopt, step.shape};
        made.report.statistics = watched->second.statistics;
    }
}

}  // namespace

ProgramReport report_of_failures(const Run& unbuilt, const BuiltProgram& built) {
    ProgramReport made{.report = {.scene = first_name(unbuilt), .findings = built.failures}};
    for (inspect::Finding& finding : made.report.findings) {
        if (!finding.file.empty()) finding.file = unbuilt.name_of(finding.file);
        if (finding.file == made.report.scene) finding.file.clear();
    }
    return made;
}

ProgramReport report_of(const std::shared_ptr<const Run>& run, bool checked, const std::stop_token& stop) {
    ProgramReport made{
        .report = {.scene = first_name(*run)}, .run = run, .checked = checked, .launch_count = run->launch_count()};
    // Names and lines are still looked up after a stop.
    const CompileScope unstopped({.stop = run->interrupted ? std::stop_token() : stop});
    FindingCollector findings(*run);
    add_host_findings(findings);
    made.watched = add_kernel_findings(findings, stop);
    add_gap_findings(findings, stop);
    made.report.findings = findings.take();
    Timeline timeline(*run);
    for (const Step& step : run->record().all<Step>()) made.timeline.push_back(timeline.row_for(step));
    made.report.arrays = std::move(timeline.arrays);
    summarise_launches(made);
    return made;
}

ProgramReport run_program(const ProgramSources& sources, const RunOptions& options, const std::stop_token& stop) {
    const auto workspace = std::make_shared<const Workspace>();
    const auto run = std::make_shared<Run>(workspace, sources, options.request);
    const BuiltProgram built = build_program(*workspace, sources, stop);
    if (!built.failures.empty()) return report_of_failures(*run, built);
    if (options.on_built) options.on_built(built);
    run->execute(built.executable, options.command, stop);
    if (options.on_ended) options.on_ended();
    return report_of(run, options.request.check, stop);
}

std::string coverage_of(const ProgramReport& report) {
    if (report.launch_count == 0) return "It launched no kernel.";
    const auto whole = static_cast<std::uint64_t>(
        std::ranges::count_if(report.watched, [](const auto& entry) { return entry.second.statistics.has_value(); }));
    const std::string made =
        report.launch_count == 1 ? "1 launch" : fmt::format("{} launches", fmt::group_digits(report.launch_count));
    if (!report.checked) return made + ", not checked.";
    if (whole == report.launch_count) return made + ", watched thread by thread.";
    const std::size_t sampled = report.watched.size() - whole;
    return fmt::format(
        "{}, checked for bad accesses. Watched thread by thread, for races and unset values: {} whole{}.", made, whole,
        sampled == 0 ? "" : fmt::format(", and a sample of the blocks of {}", sampled));
}

std::string to_text(const ProgramReport& report, check::Graded graded) {
    inspect::Report findings = report.report;
    findings.statistics.reset();
    std::string text = check::to_text(findings, graded);
    if (!report.run) return text;
    const int status = report.run->exit_status;
    return fmt::format("{}  {}{}\n", text, coverage_of(report),
                       report.run->interrupted ? " The program was stopped."
                       : status != 0           ? fmt::format(" The program's exit status is {}.", status)
                                               : "");
}

std::string to_json(const ProgramReport& report, check::Graded graded) {
    using Json = nlohmann::ordered_json;
    const auto triple = [](Dim3 shape) { return Json{shape.x, shape.y, shape.z}; };
    Json json = check::json_of(report.report, graded);
    json["launches"] = Json::array();
    for (const TimelineStep& step : report.timeline) {
        if (step.number == 0) continue;
        const auto found = report.watched.find(step.number);
        const WatchedLaunch watched = found == report.watched.end() ? WatchedLaunch() : found->second;
        Json& launch = json["launches"].emplace_back(
            Json{{"number", step.number},
                 {"kernel", step.title},
                 {"line", step.line},
                 {"grid", triple(step.shape.grid)},
                 {"block", triple(step.shape.block)},
                 {"watched_blocks", watched.blocks},
                 {"stats", watched.statistics ? check::json_of(*watched.statistics) : Json()}});
        if (!step.file.empty()) launch["file"] = step.file;
    }
    json["launch_count"] = report.launch_count;
    json["exit_status"] = report.run ? Json(report.run->exit_status) : Json();
    return json_text(json) + '\n';
}

}  // namespace wf::runner
