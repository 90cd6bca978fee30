#include "check/check.hpp"

#include <fmt/format.h>

#include <cstdio>
#include <map>
#include <memory>
#include <optional>
#include <utility>

#include "check/report_text.hpp"
#include "cli/commands.hpp"
#include "cli/scene_files.hpp"
#include "cli/scene_options.hpp"
#include "core/text.hpp"
#include "inspect/explain/failures.hpp"

namespace wf::cli {
namespace {

struct CheckRequest {
    SceneOptions scene;
    bool json = false;
    bool csv = false;
    std::string against;
};

/// Among several scenes a `--set` may be meant for only some, but one that fits none of them is a typing error.
class Assignments {
  public:
    explicit Assignments(const scene::Settings& settings) {
        for (const auto& [name, value] : settings.values) unused_.push_back({{.values = {{name, value}}}});
    }

    void offer_to(const scene::Scene& scene) {
        std::erase_if(unused_, [&](Unused& unused) {
            try {
                scene::check_settings(scene, unused.alone);
                return true;
            } catch (const UsageError& refusal) {
                if (unused.refusal.empty()) unused.refusal = refusal.what();
                return false;
            }
        });
    }

    void require_used() const {
        if (!unused_.empty() && !unused_.front().refusal.empty()) throw UsageError("--set: " + unused_.front().refusal);
    }

  private:
    struct Unused {
        scene::Settings alone;
        std::string refusal;  ///< By the first scene that was read.
    };

    std::vector<Unused> unused_;
};

check::Reference load_reference(const std::string& name) {
    if (name.empty()) return {};
    if (lowercase(name).ends_with(".png")) return read_image(name);
    return scene::load_source(name);
}

/// A mistake in what the whole class is held to must stop the command, rather than fail everyone.
void check_common_inputs(const SceneOptions& asked, check::CheckOptions options) {
    if (!asked.settings.image.empty()) read_image(asked.settings.image);
    if (!std::holds_alternative<scene::Source>(options.reference)) return;
    options.moment.time = asked.time.value_or(Time());
    options.view = asked.view;
    const inspect::Report report = check::check_reference(asked.settings, options);
    if (const inspect::Finding* gaps = report.find(inspect::Kind::unwritten))
        fmt::print(stderr, "{}: note: The reference leaves {} unwritten, so the others may too.\n", report.scene,
                   check::count_text(*gaps));
}

/// `30 scenes: 24 pass, 5 fail, 1 ungraded`
std::string tally_text(const std::vector<inspect::Verdict>& verdicts) {
    using enum inspect::Verdict;
    std::string text = counted(verdicts.size(), "scene") + ":";
    for (const inspect::Verdict verdict : {pass, fail, ungraded}) {
        const auto count = std::ranges::count(verdicts, verdict);
        if (count > 0) text += fmt::format("{} {} {}", text.ends_with(':') ? "" : ",", count, to_string(verdict));
    }
    return text;
}

/// A file that cannot even be read gets a report too, so that it never stops the rest.
inspect::Report check_one(const SceneOptions& asked, check::CheckOptions& options) {
    studio::Opening opening;
    try {
        opening = asked.opening();
    } catch (const UsageError&) {
        throw;
    } catch (const Error& error) {
        const std::string name = asked.scenes.empty() ? "formula" : asked.scenes.front();
        return {.scene = name, .findings = inspect::findings_of(error, inspect::Kind::compile, name)};
    }
    options.moment = {opening.time, opening.mouse};
    options.view = opening.view;
    inspect::Report report = check::check_scene(opening.source, opening.settings, options);
    // Every learner's file may have the same name, each in a folder of their own.
    if (!asked.scenes.empty()) report.scene = asked.scenes.front();
    return report;
}

Exit run_check(const CheckRequest& request) {
    if (request.scene.backend == Backend::gpu)
        throw UsageError("check watches every thread, which only the simulator can do. Leave out --backend gpu.");
    const std::vector<std::string> scenes = expand_folders(request.scene.scenes, request.against);
    std::vector<SceneOptions> each(std::max<std::size_t>(scenes.size(), 1), request.scene);
    for (std::size_t index = 0; index < scenes.size(); ++index) each[index].scenes = {scenes[index]};
    const bool as_text = !request.json && !request.csv;
    const auto graded = request.against.empty() ? check::Graded::no : check::Graded::yes;

    Assignments assignments(request.scene.settings);
    check::CheckOptions options{.reference = load_reference(request.against)};
    options.on_read = [&](const scene::Scene& scene, const scene::Settings& settings) {
        assignments.offer_to(scene);
        if (each.size() == 1 && graded == check::Graded::no) assignments.require_used();
        if (as_text) print_assumptions(scene, settings);
    };
    check_common_inputs(request.scene, options);

    std::string header = request.csv ? check::csv_header() : "";
    std::vector<inspect::Verdict> verdicts;
    bool showed_statistics = false;
    bool has_host_code = false;
    for (const SceneOptions& asked : each) {
        const inspect::Report report = check_one(asked, options);
        fmt::print("{}{}", std::exchange(header, ""),
                   request.csv    ? check::to_csv(report)
                   : request.json ? check::to_json(report, graded)
                                  : check::to_text(report, graded));
        flush_output();
        verdicts.push_back(report.verdict());
        showed_statistics = showed_statistics || (as_text && report.statistics);
        has_host_code = has_host_code || report.has_host_code;
    }
    if (showed_statistics) fmt::print("{}\n", statistics_caveat);
    if (has_host_code && as_text) fmt::print("{}\n", check::host_code_caveat);
    if (verdicts.size() > 1) fmt::print(as_text ? stdout : stderr, "{}\n", tally_text(verdicts));
    assignments.require_used();
    return std::ranges::count(verdicts, inspect::Verdict::pass) == std::ssize(verdicts) ? Exit::done : Exit::failed;
}

}  // namespace

Action check_command(CLI::App& command) {
    auto request = std::make_shared<CheckRequest>();
    CLI::Option* json =
        command.add_flag("--json", request->json, "One JSON object a scene, each on a line")->option_text(" ");
    command.add_flag("--csv", request->csv, "One row a scene, for a spreadsheet")->excludes(json)->option_text(" ");
    declare_option(command, "--against", "REFERENCE", "Grade: the scene or PNG whose result is the right one",
                   [&against = request->against](const std::string& name) {
                       if (name.empty()) throw Error("The name is empty.");
                       against = name;
                   });
    declare_scene_options(command, request->scene, Scenes::several);
    declare_drawing_options(command, request->scene, Draws::no);
    return [request] { return run_check(*request); };
}

}  // namespace wf::cli
