#include <memory>
#include <optional>

#include "cli/commands.hpp"
#include "cli/interrupts.hpp"
#include "cli/program_options.hpp"
#include "cli/scene_options.hpp"
#include "core/text.hpp"
#include "play/arrays.hpp"
#include "reader/read_scene.hpp"
#include "ui/app.hpp"

namespace wf::cli {
namespace {

struct WindowOptions {
    SceneOptions scene;
    ProgramOptions program;
    ui::StartupOptions start;
    std::optional<std::filesystem::path> slides_folder;
};

/// The window shows a scene's own mistakes, but a `--set` or a `--buffer` that names nothing is the command line's.
void check_names(const studio::Opening& opening, const std::string& buffer) {
    if (opening.settings.values.empty() && opening.settings.constants.empty() && buffer.empty()) return;
    std::optional<scene::Scene> scene;
    try {
        scene = reader::read_scene(opening.source, opening.settings);
        scene::check_settings(*scene, opening.settings);
    } catch (const SceneError&) {
        return;
    }
    play::shown_index(*scene, buffer);
}

}  // namespace

Action window_command(CLI::App& command) {
    const auto options = std::make_shared<WindowOptions>();
    command.add_flag("--paused", options->start.paused, "Start with the clock stopped");
    declare_option(command, "--window", "WxH", "The window's size",
                   [options](const std::string& text) { options->start.window = parse_size(text); });
    declare_option(command, "--present", "FOLDER", "Present the folder's scenes, full screen",
                   [options](const std::string& text) { options->slides_folder = text; });
    declare_option(command, "--theme", "dark|light", "The window's colours",
                   [options](const std::string& text) { options->start.theme = parse_theme(text); });
    declare_option(command, "--background", "COLOUR", "Around the picture: white, '#RRGGBB', or transparent in exports",
                   [options](const std::string& text) { options->start.background = parse_background(text); });
    declare_program_options(command, options->program, PicksLaunch::yes);
    declare_scene_options(command, options->scene);
    declare_drawing_options(command, options->scene);
    return [options] {
        const Interrupts interrupts;
        const SceneOptions& scene = options->scene;
        ui::StartupOptions& start = options->start;
        if (options->slides_folder) start.slides.emplace(*options->slides_folder);
        const bool first_slide = start.slides && scene.scenes.empty() && !scene.formula;
        start.opening = scene.opening(first_slide ? start.slides->source(0).path.string() : "ripple");
        // A PNG opens on the very picture that it shows.
        start.paused |= !scene.scenes.empty() && lowercase(scene.scenes.front()).ends_with(".png");
        // The window moves between the back ends by itself, as the shuffle is switched on and off.
        start.backend = scene.backend ? scene.backend_for(start.opening) : std::nullopt;
        start.stop = interrupts.token();
        const ProgramOptions& program = options->program;
        program.check_usage();
        if (program.run) {
            sources_of(scene, program);
            start.run = std::make_shared<const studio::RunRequest>(studio::RunRequest{
                ProgramOptions::arguments(), program.nvcc, program.more_files, program.launch, looks_of(scene)});
        } else {
            check_names(start.opening, scene.view_over({}).buffer);
        }
        ui::run_window(std::move(start));
        return Exit::done;
    };
}

}  // namespace wf::cli
