#include "inspect/check.hpp"

#include <fmt/format.h>

#include <cstdio>
#include <memory>
#include <utility>

#include "cli/commands.hpp"
#include "cli/scene_options.hpp"
#include "core/text.hpp"
#include "inspect/failures.hpp"
#include "inspect/report_text.hpp"

namespace wf::cli {
namespace {

struct CheckRequest {
    SceneOptions scene;
    bool json = false;
    bool csv = false;
    std::string against;
};

inspect::Reference load_reference(const std::string& name) {
    if (name.empty()) return {};
    if (lowercase(name).ends_with(".png")) return read_image(name);
    return scene::load_source(name);
}

/// A file that cannot even be read gets a report too, so that it never stops the rest.
inspect::Report check_one(const SceneOptions& asked, inspect::CheckOptions& options) {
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
    inspect::Report report = inspect::check(opening.source, opening.settings, options);
    // Every learner's file may have the same name, each in a folder of their own.
    if (!asked.scenes.empty()) report.scene = asked.scenes.front();
    return report;
}

Exit run_check(const CheckRequest& request) {
    if (request.scene.backend == Backend::gpu)
        throw UsageError("check watches every thread, which only the simulator can do. Leave out --backend gpu.");
    std::vector<SceneOptions> each(std::max<std::size_t>(request.scene.scenes.size(), 1), request.scene);
    if (each.size() > 1)
        for (std::size_t index = 0; index < each.size(); ++index) each[index].scenes = {request.scene.scenes[index]};

    inspect::CheckOptions options{.reference = load_reference(request.against)};
    options.on_read = [&](const scene::Scene& scene) {
        // Among several files, a --set may be meant for only some.
        if (each.size() == 1 && request.against.empty()) scene::check_settings(scene, request.scene.settings);
        if (!request.json && !request.csv) print_assumptions(scene);
    };
    const auto graded = request.against.empty() ? inspect::Graded::no : inspect::Graded::yes;
    std::string header = request.csv ? inspect::csv_header() : "";
    Exit exit = Exit::done;
    for (const SceneOptions& asked : each) {
        const inspect::Report report = check_one(asked, options);
        fmt::print("{}{}", std::exchange(header, ""),
                   request.csv    ? inspect::to_csv(report)
                   : request.json ? inspect::to_json(report, graded)
                                  : inspect::to_text(report, graded));
        if (std::fflush(stdout) != 0) throw Error("Cannot write the report to standard output.");
        if (report.has_error()) exit = Exit::failed;
    }
    return exit;
}

}  // namespace

Action check_command(CLI::App& command) {
    auto request = std::make_shared<CheckRequest>();
    CLI::Option* json = command.add_flag("--json", request->json, "One JSON object a scene, each on a line");
    command.add_flag("--csv", request->csv, "One row a scene, for a spreadsheet")->excludes(json);
    command.add_option("--against", request->against, "Grade: the scene or PNG whose picture is the right one")
        ->option_text("REFERENCE");
    declare_scene_options(command, request->scene, Scenes::several);
    return [request] { return run_check(*request); };
}

}  // namespace wf::cli
