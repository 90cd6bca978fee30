#include <fmt/format.h>

#include <memory>

#include "check/frame.hpp"
#include "cli/commands.hpp"
#include "cli/interrupts.hpp"
#include "cli/program_options.hpp"
#include "cli/selected_launch.hpp"
#include "cli/trace_report.hpp"
#include "core/text.hpp"

namespace wf::cli {
namespace {

struct TraceArguments {
    SceneOptions scene;
    ProgramOptions program;
    std::string selection;
    bool json = false;
};

/// The launches to trace, and where they stand in a whole program's run.
struct TracedLaunches {
    std::shared_ptr<const LaunchSequence> sequence;
    std::uint64_t skipped = 0;
    std::uint64_t total = 0;
    bool failed = false;  ///< The program has an error.
};

TracedLaunches launches_of_scene(const TraceArguments& arguments, const std::stop_token& stop) {
    const studio::Opening opening = arguments.scene.opening();
    const std::shared_ptr<const compile::Program> program = compile::build(opening.source, opening.settings);
    scene::check_settings(program->scene, opening.settings);
    fmt::print(stderr, "{}", assumptions_text(program->scene, opening.settings));
    const View view = arguments.scene.view_over(program->scene.view);
    const play::FrameRequest request{
        program, opening.settings, view, {view.time.value_or(opening.time), opening.mouse}};
    const play::RecordedFrame frame = check::record_watchable(request, {.stop = stop});
    return {frame.sequence, 0, frame.sequence->launches.size()};
}

TracedLaunches launches_of_run(const TraceArguments& arguments, const std::stop_token& stop) {
    const std::uint64_t chosen = arguments.program.launch;
    const Shuffle shuffle = arguments.scene.settings.shuffle.value_or(Shuffle{});
    const runner::ProgramReport report =
        runner::run_program(sources_of(arguments.scene, arguments.program),
                            beside_our_output({.keep_all = chosen == 0, .launch = chosen, .shuffle = shuffle}), stop);
    if (stop.stop_requested()) throw Cancelled();
    if (!report.report.findings.empty()) fmt::print(stderr, "{}", runner::to_text(report, check::Graded::no));
    if (!report.run) throw Error("There is nothing to trace.");

    const std::uint64_t number = chosen != 0 ? chosen : launch_for_selection(*report.run, arguments.selection);
    const std::uint64_t total = report.run->launch_count();
    if (chosen == 0 && report.run->kept_launch(total) == nullptr)
        fmt::print(stderr, "warning: Not all of the {} launches were kept. Choose a later one with --launch.\n", total);
    return {runner::open_launch(*report.run, number, looks_of(arguments.scene), stop)->sequence, number - 1, total,
            report.report.has_error()};
}

void check_step(const TraceReport& report) {
    const std::optional<inspect::Cell> cell = report.trace.selection.cell;
    const std::size_t last = report.trace.history->phases.size();
    if (!report.step) return;
    if (cell && report.survey.arrays()[cell->array].space != ptx::Space::shared)
        throw UsageError("--step is for a block, a warp, a thread or a cell of shared memory.");
    if (*report.step > last)
        throw UsageError(fmt::format("There is no step {}. Choose from 0 to {}.", *report.step, last));
}

Exit run_trace(TraceArguments& arguments) {
    const Interrupts interrupts;
    arguments.program.check_usage();
    const auto view = arguments.scene.view_over({}).memory;
    // A formula takes the scene's place, so the one word that is left is the selection.
    if (arguments.scene.formula && !arguments.scene.scenes.empty()) {
        if (!arguments.selection.empty()) throw UsageError("Give a scene or --formula, but not both.");
        arguments.selection = std::exchange(arguments.scene.scenes, {}).front();
    }
    if (arguments.selection.empty()) arguments.selection = view.select;
    if (trim(arguments.selection).empty())
        throw UsageError("Name a scene and what to trace, as in: warpfield trace tiled_product 'c[3][5]'");
    if (arguments.program.run) take_launch_from_selection(arguments.selection, arguments.program.launch);

    const TracedLaunches launches = arguments.program.run ? launches_of_run(arguments, interrupts.token())
                                                          : launches_of_scene(arguments, interrupts.token());
    const inspect::Survey survey(launches.sequence, interrupts.token());
    const std::vector<Fault>& faults = survey.report().faults;
    // A program's findings have told of them already.
    for (const Fault& fault : launches.failed ? std::span<const Fault>() : std::span(faults))
        fmt::print(stderr, "{}: error: {}\n", launches.sequence->name, to_string(fault));
    inspect::Selection selection;
    try {
        selection = inspect::parse_selection(arguments.selection, survey);
    } catch (const Error& error) {
        const bool one_of_several = arguments.program.run && launches.total > 1;
        throw UsageError(error.what() + (one_of_several
                                             ? fmt::format(" This is launch {} of {}; --launch picks another.",
                                                           launches.skipped + 1, launches.total)
                                             : ""));
    }
    TraceReport report{survey, inspect::trace(survey, selection, view.step, interrupts.token()), view.step};
    report.launch = launches.skipped + report.trace.launch + 1;
    report.launches = launches.total;
    check_step(report);
    fmt::print("{}", arguments.json ? to_json(report) : to_text(report));
    return faults.empty() && !launches.failed ? Exit::done : Exit::failed;
}

}  // namespace

Action trace_command(CLI::App& command) {
    const auto arguments = std::make_shared<TraceArguments>();
    command.add_flag("--json", arguments->json, "Print JSON, with every list in full");
    declare_program_options(command, arguments->program, PicksLaunch::yes);
    declare_scene_options(command, arguments->scene);
    declare_drawing_options(command, arguments->scene, Draws::no);
    command.get_option("--step")->group("OPTIONS");
    CLI::Option* const scene = command.get_option("scene");
    CLI::Option* const formula = command.get_option("--formula");
    scene->remove_excludes(formula);
    formula->remove_excludes(scene);
    const HelpGroup group(command, "SCENE");
    command
        .add_option("selection", arguments->selection,
                    "'c[3][5]', 'pixel(40,20)', 'block(1,0)' or 'block(1,0).warp(2)'")
        ->option_text(" ");
    return [arguments] { return run_trace(*arguments); };
}

}  // namespace wf::cli
