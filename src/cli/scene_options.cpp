#include "cli/scene_options.hpp"

#include <fmt/format.h>

#include "core/error.hpp"
#include "studio/executors.hpp"
#include "studio/export/embedded_scene.hpp"

namespace wf::cli {
namespace {

void declare_launch_options(CLI::App& group, scene::Settings& settings) {
    declare_option(group, "--size", "WxH", "The picture's size (1280x720)",
                   [&](const std::string& text) { settings.size = parse_size(text); });
    declare_option(group, "--block", "XxYxZ", "Threads in a block (16x16)",
                   [&](const std::string& text) { settings.block = parse_dim3(text); });
    declare_option(group, "--grid", "XxYxZ", "Blocks in the grid, or expressions: (width/16,height/16)",
                   [&](const std::string& text) { settings.grid = text; });
    group.add_option("--pixels-per-thread", settings.pixels_per_thread, "For formulas and fields (1)")
        ->check(CLI::Range(1, scene::max_pixels_per_thread))
        ->option_text("N");
    group.add_flag_function(
        "--fast-math,!--no-fast-math", [&](std::int64_t count) { settings.fast_math = count > 0; },
        "Compile with CUDA's fast, less exact maths");
    declare_option(group, "--kernel", "NAME", "The kernel to launch, if there are several",
                   [&](const std::string& text) { settings.kernel = text; });
    declare_option(group, "--format", "NAME", "The pixel format, such as rgba8, rgb8, gray8 or float",
                   [&](const std::string& text) { settings.format = parse_pixel_format(text); });
    declare_option(group, "--image", "FILE", "A PNG or JPEG for the kernel's input",
                   [&](const std::string& text) { settings.image = text; });
    declare_option(group, "--set", "NAME=VALUE", "Set a control or a constant; may be repeated",
                   [&](const std::string& text) { scene::assign(settings, text); });
}

void declare_view_options(CLI::App& group, std::vector<ViewOption>& options) {
    const auto setter = [&options](const char* key) {
        return [&options, key](const std::string& text) {
            View trial;
            apply(trial, {key, text});
            options.push_back({key, text});
        };
    };
    declare_option(group, "--view", "2d|3d", "The flat picture or the height field", setter("mode"));
    declare_option(group, "--camera", "YAW,PITCH[,DIST]", "The 3D camera, in degrees (30,35,3.4)", setter("camera"));
    declare_option(group, "--height-scale", "N", "Scales the 3D heights (1)", setter("height"));
    declare_option(group, "--overlay", "NAME",
                   "blocks, warps, threads, instructions, divergence, sectors, banks or findings", setter("overlay"));
    declare_option(group, "--colormap", "NAME", "viridis, gray, magma, inferno, plasma, cividis, ocean or balance",
                   setter("colormap"));
    declare_option(group, "--range", "LO..HI", "What the colour map spans (-1..1)", setter("range"));
    const auto declare_switch = [&](const char* names, const char* key, const char* help) {
        group.add_flag_function(
            names, [set = setter(key)](std::int64_t count) { set(count > 0 ? "true" : "false"); }, help);
    };
    declare_switch("--flip,!--no-flip", "flip", "Show row 0 at the bottom");
    declare_switch("--wireframe,!--no-wireframe", "wireframe", "Draw the 3D mesh as lines");
    declare_switch("--axes,!--no-axes", "axes", "Draw the 3D axes");
}

}  // namespace

scene::Source SceneOptions::source(std::string_view fallback) const { return opening(fallback).source; }

studio::Opening SceneOptions::opening(std::string_view fallback) const {
    if (formula) return {scene::formula_source(*formula), settings, view, time.value_or(Time())};
    if (scenes.empty() && fallback.empty()) throw UsageError("Name a scene (see `warpfield list`), or give --formula.");
    studio::Opening saved = studio::open_scene(scenes.empty() ? fallback : scenes.front());
    return {std::move(saved.source), settings, view, time.value_or(saved.time), saved.mouse};
}

View SceneOptions::view_over(View base) const {
    for (const ViewOption& option : view) apply(base, option);
    return base;
}

void print_assumptions(const scene::Scene& scene) {
    for (const scene::Note& note : scene.notes) {
        if (note.assumed) fmt::print(stderr, "{}: assumed: {}\n", scene.source.name, note.text);
    }
}

void declare_scene_options(CLI::App& command, SceneOptions& options, Scenes count) {
    CLI::Option* scenes =
        command.add_option("scene", options.scenes, "A .cu file, a built-in name, or a PNG with a scene inside");
    scenes->option_text(count == Scenes::one ? " " : "...");
    if (count == Scenes::one) scenes->expected(1)->allow_extra_args(false);
    command.add_option("--formula", options.formula, "A formula, in place of a scene")
        ->excludes(scenes)
        ->option_text("EXPR");
    declare_option(command, "--time", "SECONDS", "The time to show or start from (0)",
                   [&](const std::string& text) { options.time = parse_time(text); });
    declare_option(command, "--backend", "auto|gpu|sim", "Where kernels run (auto)",
                   [&](const std::string& text) { options.backend = studio::parse_backend(text); });
    declare_launch_options(command, options.settings);
    declare_view_options(command, options.view);
}

CLI::Option* declare_option(CLI::App& command, const std::string& name, const std::string& form,
                            const std::string& help, const std::function<void(const std::string&)>& read) {
    const auto read_each = [name, read](const CLI::results_t& texts) {
        try {
            for (const std::string& text : texts) read(text);
        } catch (const Error& error) {
            throw UsageError(name + ": " + error.what());
        }
        return true;
    };
    return command.add_option(name, read_each, help)->take_all()->option_text(form);
}

}  // namespace wf::cli
