#include <fmt/format.h>
#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <memory>

#include "check/assumptions.hpp"
#include "check/frame.hpp"
#include "cli/commands.hpp"
#include "cli/interrupts.hpp"
#include "cli/program_options.hpp"
#include "cli/scene_options.hpp"
#include "cli/selected_launch.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "studio/export/embedded_scene.hpp"
#include "studio/export/job.hpp"
#include "studio/files/slides.hpp"
#include "studio/stopwatch.hpp"

namespace wf::cli {
namespace {

struct RenderArguments {
    SceneOptions scene;
    ProgramOptions program;
    studio::ExportRequest request;
    std::string output;
    std::optional<output::FrameRate> rate;
    std::optional<Point> mouse;
    std::optional<Theme> theme;
    std::optional<Rgba> background;
    bool quiet = false;
};

/// One line that a terminal redraws; in a log, a line every few seconds.
class ProgressLine {
  public:
    ~ProgressLine() {
        if (terminal_ && shown_at_ > 0) fmt::print(stderr, "\r\033[K");
    }

    void show(double fraction) {
        const double elapsed = watch_.seconds();
        if (elapsed - shown_at_ < (terminal_ ? 0.1 : 5.0)) return;
        shown_at_ = elapsed;
        constexpr int width = 30;
        const std::string bar(static_cast<std::size_t>(fraction * width), '#');
        fmt::print(stderr, "{}[{:.<{}}] {}{}", terminal_ ? "\r" : "", bar, width,
                   studio::describe_progress(fraction, elapsed), terminal_ ? "\033[K" : "\n");
    }

  private:
    bool terminal_ = ::isatty(STDERR_FILENO) != 0;
    studio::Stopwatch watch_;
    double shown_at_ = 0;
};

Point parse_mouse(std::string_view text) {
    const auto parts = split(text, ",");
    const auto x = to_number<float>(parts.front());
    const auto y = to_number<float>(parts.back());
    if (parts.size() != 2 || !x || !y)
        throw Error(fmt::format("'{}' is not a place: write X,Y in pixels, such as 320,200.", text));
    return {*x, *y};
}

double parse_fraction(std::string_view text) {
    const auto fraction = text.empty() ? 1.0 : to_number<double>(text);
    if (!fraction || *fraction < 0 || *fraction > 1)
        throw Error(fmt::format("'{}' is not a fraction from 0 to 1.", text));
    return *fraction;
}

studio::ExportRequest request_for(const RenderArguments& arguments) {
    studio::ExportRequest request = arguments.request;
    request.path = arguments.output;
    request.format = output::format_of(request.path);
    request.backdrop = Backdrop::of(arguments.theme, arguments.background);
    request.rate = arguments.rate.value_or(usual_rate(request.format));
    request.fits_duration = !request.duration;
    if (is_video(request.format) && !request.duration) request.duration = Time(studio::usual_film_seconds, 1);
    if (request.format == output::Format::html && (arguments.theme || arguments.background))
        throw UsageError("A web page follows its reader's light or dark setting. Leave out --theme and --background.");
    if (arguments.rate && !request.duration) throw UsageError("--fps is for a film: give it a --duration too.");
    if (request.path == output::standard_output && ::isatty(STDOUT_FILENO) != 0) {
        throw UsageError("-o - writes a Y4M film to the standard output: pipe it into another program.");
    }
    return request;
}

void add_scene(studio::ExportRequest& request, const RenderArguments& arguments, const studio::Opening& opening) {
    request.settings = opening.settings;
    request.start = {opening.time, arguments.mouse ? arguments.mouse : opening.mouse};
    request.view = request.program->scene.view;
    if (request.turntable && !shows_surface(request.view.mode)) request.view.mode = ViewMode::surface;
    // The memory view has no overlays and no plots, so asking for one leaves it.
    const View asked = arguments.scene.view_over({});
    if (request.view.mode == ViewMode::memory && (asked.overlay != Overlay::none || has_plots(asked)))
        request.view.mode = ViewMode::flat;
    request.view = arguments.scene.view_over(request.view);
    request.start.time = request.view.time.value_or(opening.time);
}

/// The guesses that the bad accesses rest on, as `check` words them. Empty if any fault holds whatever was guessed.
std::string assumption_behind(const studio::ExportRequest& request, const studio::ExportResult& result,
                              const std::stop_token& stop) {
    constexpr std::chrono::seconds patience(5);
    const play::FrameRequest frame{request.program, request.settings, request.view, request.start};
    const scene::Scene& scene = request.program->scene;
    const auto is_access = [](const Fault& fault) { return fault.access.has_value(); };
    if (result.faults.empty() || !std::ranges::all_of(result.faults, is_access) || scene.recorded ||
        (!scene.own_launch && check::guesses_behind(frame).empty()))
        return {};
    const inspect::Report report =
        check::examine_frame(frame, {.stop = stop, .watch_until = std::chrono::steady_clock::now() + patience}).report;
    inspect::Finding all;
    for (const inspect::Finding& finding : report.findings) {
        if (finding.kind != inspect::Kind::out_of_bounds && finding.kind != inspect::Kind::misaligned) continue;
        if (!finding.rests_on_guess()) return {};
        for (const inspect::Guess& guess : finding.guesses)
            if (std::ranges::count(all.guesses, guess.text, &inspect::Guess::text) == 0) all.guesses.push_back(guess);
    }
    return report.has_error() ? "" : all.assumption();
}

void print_run(const studio::ExportResult& result, const std::string& scene, const std::string& assumption = {}) {
    fmt::print(result.path == output::standard_output ? stderr : stdout, "{}", result.printed);
    std::fflush(stdout);  // So that it comes before our own words, where both go to one file.
    for (const Fault& fault : result.faults)
        fmt::print(stderr, "{}: {}: {}\n", scene, assumption.empty() ? "error" : "warning", to_string(fault));
    if (!assumption.empty()) fmt::print(stderr, "{}: note: {}\n", scene, assumption);
}

/// Runs the program, and makes its arrays the scene. A film gets a frame for each launch. Returns whether it has
/// errors.
bool take_from_run(const RenderArguments& arguments, studio::ExportRequest& request, studio::Opening& opening,
                   const std::stop_token& stop) {
    if (request.embed_scene) throw UsageError("A run cannot be stored in a PNG. Leave out --embed-scene.");
    const std::uint64_t launch = arguments.program.launch;
    // The memory view and a web page are of one launch, and a film of the run holds no launch whole.
    const bool takes_last =
        launch == 0 && request.format != output::Format::npy &&
        (request.format == output::Format::html || arguments.scene.view_over({}).mode == ViewMode::memory);
    const runner::ProgramReport report =
        runner::run_program(sources_of(arguments.scene, arguments.program),
                            beside_our_output({.keep_all = takes_last,
                                               .launch = launch,
                                               .film = launch == 0 && !takes_last,
                                               .shuffle = arguments.scene.settings.shuffle.value_or(Shuffle{})}),
                            stop);
    if (stop.stop_requested()) throw Cancelled();
    if (!report.report.findings.empty()) fmt::print(stderr, "{}", runner::to_text(report, check::Graded::no));
    if (!report.run) throw Error("Nothing was written.");

    const runner::StatedLooks stated = looks_of(arguments.scene);
    opening.source = {.name = report.report.scene};
    if (launch != 0 || takes_last) {
        if (report.run->launch_count() == 0) throw Error("The program made no launch. Nothing was written.");
        opening.settings.recorded = runner::open_launch(
            *report.run,
            takes_last ? launch_for_selection(*report.run, arguments.scene.view_over({}).memory.select) : launch,
            stated, stop);
        return report.report.has_error();
    }
    const Time frame_time = request.rate.time_of(1);
    const runner::Film film =
        runner::film_of(report.run, stated, request.duration ? std::optional(frame_time) : std::nullopt, stop);
    if (film.cut_short) fmt::print(stderr, "warning: Only the launches that fit in 4 GB were recorded.\n");
    if (request.duration && !arguments.request.duration)
        request.duration = Time(film.frames * frame_time.numerator(), frame_time.denominator());
    opening.settings.recorded = film.recorded;
    return report.report.has_error();
}

/// Each scene that is named, and each of a folder that is named. Empty if that is just one scene.
std::vector<studio::Opening> slides_of(const RenderArguments& arguments) {
    const SceneOptions& options = arguments.scene;
    const auto is_folder = [](const std::string& name) { return std::filesystem::is_directory(name); };
    if (options.scenes.size() <= 1 && std::ranges::none_of(options.scenes, is_folder)) return {};
    if (arguments.program.run) throw UsageError("--run takes one program. Name its other files with --with.");
    std::vector<studio::Opening> slides;
    const auto add = [&](const studio::Opening& saved) {
        slides.push_back({saved.source, options.settings, options.view, options.time.value_or(saved.time),
                          arguments.mouse ? arguments.mouse : saved.mouse});
    };
    for (const std::string& name : options.scenes) {
        if (!is_folder(name)) {
            add(studio::open_scene(name));
            continue;
        }
        const studio::Slides folder{std::filesystem::path(name)};
        for (std::size_t index = 0; index < folder.count(); ++index) add({folder.source(index)});
    }
    return slides;
}

/// Writes the file, with a line of progress.
studio::ExportResult export_shown(const RenderArguments& arguments, const studio::ExportRequest& request,
                                  const studio::RunTarget& target, const std::stop_token& stop) {
    try {
        ProgressLine line;
        return studio::run_export(request, target, stop, [&](double fraction) {
            if (!arguments.quiet) line.show(fraction);
        });
    } catch (const studio::NoArray& refusal) {
        print_run(refusal.result(), request.program->scene.source.name);
        throw;
    } catch (const Error&) {
        // Ctrl-C also reaches ffmpeg, whose complaint may come first.
        if (!stop.stop_requested()) throw;
        throw Error(fmt::format("Cancelled: {} was not written.",
                                request.path == output::standard_output ? "the rest of the film" : arguments.output));
    }
}

void write_web_page(const RenderArguments& arguments, const studio::ExportRequest& request,
                    const std::stop_token& stop) {
    const studio::ExportResult result = export_shown(arguments, request, {}, stop);
    for (const std::string& note : result.notes) fmt::print(stderr, "warning: {}\n", note);
    if (!arguments.quiet) fmt::print(stderr, "Wrote {}.\n", describe(result));
}

Exit run_render(RenderArguments& arguments) {
    const Interrupts interrupts;
    arguments.program.check_usage();
    for (ViewOption& option : arguments.scene.view)
        if (arguments.program.run && option.key == "select")
            take_launch_from_selection(option.value, arguments.program.launch);
    studio::ExportRequest request = request_for(arguments);
    const bool of_page = request.format == output::Format::html;
    if (!of_page && arguments.scene.scenes.size() > 1)
        throw UsageError("Only a web page holds several scenes. Name one, or end the output's name with .html.");
    if (of_page) request.slides = slides_of(arguments);
    if (!request.slides.empty()) {
        write_web_page(arguments, request, interrupts.token());
        return Exit::done;
    }
    const bool runs = arguments.program.run;
    studio::Opening opening = runs ? studio::Opening() : arguments.scene.opening();
    const bool run_failed = runs && take_from_run(arguments, request, opening, interrupts.token());
    const studio::RunTarget target =
        studio::choose_target(runs || of_page ? Backend::sim : arguments.scene.backend_for(opening));
    request.program =
        compile::build(opening.source, opening.settings, {.architecture = target.make_executor()->ptx_architecture()});
    scene::check_settings(request.program->scene, opening.settings);
    add_scene(request, arguments, opening);
    for (const Diagnostic& warning : request.program->warnings) fmt::print(stderr, "{}\n", to_string(warning));
    if (!arguments.quiet) fmt::print(stderr, "{}", assumptions_text(request.program->scene, opening.settings));

    if (of_page) {
        write_web_page(arguments, request, interrupts.token());
        return run_failed ? Exit::failed : Exit::done;
    }
    const studio::ExportResult result = export_shown(arguments, request, target, interrupts.token());
    const std::string assumption = assumption_behind(request, result, interrupts.token());
    print_run(result, opening.source.name, assumption);
    if (!result.faults.empty()) {
        fmt::print(stderr, "Wrote {}, without the bad accesses. `warpfield check` explains them.\n", describe(result));
        return assumption.empty() ? Exit::failed : Exit::done;
    }
    if (!arguments.quiet) {
        if (result.flat)
            fmt::print(stderr,
                       "{}: warning: The picture is flat: every pixel is the same. `warpfield check` may say why.\n",
                       opening.source.name);
        const Shuffle shuffle = scene::shuffle_of(request.program->scene, opening.settings);
        fmt::print(stderr, "Wrote {}, {}{}.\n", describe(result),
                   target.device && !request.draws_memory() ? "on the GPU" : "in the simulator",
                   shuffle ? ", shuffled with seed " + to_string(shuffle) : "");
    }
    return run_failed ? Exit::failed : Exit::done;
}

void declare_film_options(CLI::App& command, RenderArguments& arguments) {
    studio::ExportRequest& request = arguments.request;
    const HelpGroup group(command, "FILM");
    declare_option(command, "--duration", "SECONDS", "A film's length (5); makes numbered PNGs of a .png",
                   [&](const std::string& text) { request.duration = parse_time(text); });
    declare_option(command, "--fps", "N", "Frames a second (30; 25 for a GIF)",
                   [&](const std::string& text) { arguments.rate = output::parse_frame_rate(text); });
    command.add_flag("--turntable", request.turntable, "Turn the 3D view once around");
    declare_option(command, "--sweep", "NAME=FROM..TO", "Move a control from the first frame to the last",
                   [&](const std::string& text) { request.sweep = studio::parse_control_sweep(text); });
    command.add_flag("--hold-time", request.hold_time, "Keep the time still during a turntable or a sweep");
    declare_option(command, "--slow-motion", "[FRACTION]", "Fill the picture block by block, stopping that far in (1)",
                   [&](const std::string& text) { request.slow_motion = parse_fraction(text); })
        ->expected(0, 1);
}

}  // namespace

Action render_command(CLI::App& command) {
    const auto arguments = std::make_shared<RenderArguments>();
    studio::ExportRequest& request = arguments->request;
    command
        .add_option("-o,--output", arguments->output,
                    "A .png, .mp4, .webm, .gif, .y4m, .npy or .html; - for Y4M on stdout")
        ->required()
        ->option_text("FILE");
    declare_option(command, "--mouse", "X,Y", "Where the pointer is, in pixels (the centre)",
                   [&mouse = arguments->mouse](const std::string& text) { mouse = parse_mouse(text); });
    declare_option(command, "--output-size", "WxH", "The file's size, if not the picture's",
                   [&](const std::string& text) { request.output_size = parse_size(text); });
    command.add_option("--supersample", request.supersampling, "Average N x N samples for each pixel (1)")
        ->check(CLI::Range(1, studio::max_supersampling))
        ->option_text("N");
    declare_option(command, "--theme", "dark|light", "The colours around the picture (dark)",
                   [&theme = arguments->theme](const std::string& text) { theme = parse_theme(text); });
    declare_option(
        command, "--background", "COLOUR", "white, transparent or '#RRGGBB', in place of the theme's",
        [&background = arguments->background](const std::string& text) { background = parse_background(text); });
    command.add_flag("--embed-scene", request.embed_scene, "Store the scene in the PNG, so that it opens live");
    command.add_flag("!--no-legend", request.legend, "Leave out an overlay's legend");
    command.add_flag("-q,--quiet", arguments->quiet, "Print only problems");
    declare_film_options(command, *arguments);
    declare_program_options(command, arguments->program, PicksLaunch::yes);
    declare_scene_options(command, arguments->scene, Scenes::one_or_slides);
    declare_drawing_options(command, arguments->scene);
    return [arguments] { return run_render(*arguments); };
}

}  // namespace wf::cli
