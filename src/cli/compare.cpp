#include "lab/compare.hpp"

#include <fmt/format.h>

#include <array>
#include <memory>

#include "cli/commands.hpp"
#include "cli/scene_options.hpp"
#include "lab/comparison_text.hpp"
#include "scene/assignments.hpp"
#include "studio/run_target.hpp"

namespace wf::cli {
namespace {

struct CompareArguments {
    SceneOptions scene;
    std::array<std::string, 2> kernels;
    bool json = false;
};

Exit run_compare(const CompareArguments& arguments) {
    const std::vector<std::string>& names = arguments.scene.scenes;
    const bool two_kernels = names.size() == 1 && arguments.kernels[0] != arguments.kernels[1];
    if (names.size() != 2 && !two_kernels)
        throw UsageError("Name two scenes, or one with --kernel-a and --kernel-b. See `warpfield compare --help`.");

    std::array<studio::Opening, 2> openings;
    std::optional<Backend> backend = arguments.scene.backend;
    for (std::size_t side = 0; side < openings.size(); ++side) {
        SceneOptions options = arguments.scene;
        options.scenes = {side == 0 ? names.front() : names.back()};
        if (!arguments.kernels[side].empty()) options.settings.kernel = arguments.kernels[side];
        openings[side] = options.opening();
        if (options.backend_for(openings[side]) == Backend::sim) backend = Backend::sim;
    }
    const studio::RunTarget target = studio::choose_target(backend);
    const auto request_for = [&](const studio::Opening& opening) {
        const auto program = compile::build(opening.source, opening.settings,
                                            {.architecture = target.make_executor()->ptx_architecture()});
        fmt::print(stderr, "{}", assumptions_text(program->scene, opening.settings));
        const View view = arguments.scene.view_over(program->scene.view);
        return play::FrameRequest{program, opening.settings, view, {view.time.value_or(opening.time), opening.mouse}};
    };
    const play::FrameRequest a = request_for(openings[0]);
    const play::FrameRequest b = request_for(openings[1]);
    scene::check_assignments(std::array{&a.program->scene, &b.program->scene}, arguments.scene.settings);

    lab::Comparison found = lab::compare(target.device, false, a, b);
    lab::add_totals(found, a, b);
    if (!arguments.json && !arguments.kernels[0].empty()) found.a.report.scene += ", " + arguments.kernels[0];
    if (!arguments.json && !arguments.kernels[1].empty()) found.b.report.scene += ", " + arguments.kernels[1];
    fmt::print("{}", arguments.json ? lab::to_json(found) : lab::to_text(found));
    return found.a.caution().empty() && found.b.caution().empty() ? Exit::done : Exit::failed;
}

}  // namespace

Action compare_command(CLI::App& command) {
    const auto arguments = std::make_shared<CompareArguments>();
    command.add_option("--kernel-a", arguments->kernels[0], "The kernel of A, if its file has several")
        ->option_text("NAME");
    command.add_option("--kernel-b", arguments->kernels[1], "The kernel of B")->option_text("NAME");
    command.add_flag("--json", arguments->json, "Print JSON");
    declare_scene_options(command, arguments->scene, Scenes::two);
    declare_drawing_options(command, arguments->scene, Draws::no);
    return [arguments] { return run_compare(*arguments); };
}

}  // namespace wf::cli
