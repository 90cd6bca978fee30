#include "cli/scene_options.hpp"

#include <fmt/format.h>

#include "core/error.hpp"
#include "reader/read_scene.hpp"
#include "scene/guesses.hpp"
#include "studio/export/embedded_scene.hpp"
#include "studio/run_target.hpp"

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
    declare_shuffle_option(group, [&](Shuffle shuffle) { settings.shuffle = shuffle; });
    declare_option(group, "--kernel", "NAME", "The kernel to launch, if there are several",
                   [&](const std::string& text) { settings.kernel = text; });
    declare_option(group, "--format", "NAME", "The pixel format, such as rgba8, rgb8, gray8 or float",
                   [&](const std::string& text) { settings.format = parse_pixel_format(text); });
    declare_option(group, "--image", "FILE", "The kernel's input: a PNG, JPEG, BMP, PPM or PGM",
                   [&](const std::string& text) { settings.image = text; });
    declare_option(group, "--set", "NAME=VALUE", "Set a control or a constant; may be repeated",
                   [&](const std::string& text) { scene::assign(settings, text); });
}

std::function<void(const std::string&)> view_setter(SceneOptions& options, const char* key) {
    return [&options, key](const std::string& text) {
        View trial;
        apply(trial, {key, text});
        options.view.push_back({key, text});
    };
}

/// These mean nothing in another view, so they choose the memory view unless `--view` names one.
std::function<void(const std::string&)> memory_setter(SceneOptions& options, const char* key) {
    return [&options, set = view_setter(options, key)](const std::string& text) {
        set(text);
        if (text != "off") options.view.insert(options.view.begin(), {"mode", "memory"});
    };
}

void declare_view_switch(CLI::App& command, SceneOptions& options, const char* key, const char* help) {
    command.add_flag_function(
        fmt::format("--{0},!--no-{0}", key),
        [set = view_setter(options, key)](std::int64_t count) { set(count > 0 ? "true" : "false"); }, help);
}

void declare_colour_options(CLI::App& command, SceneOptions& options) {
    const HelpGroup group(command, "VIEW");
    declare_option(command, "--buffer", "NAME", "The array to show or write (the picture, or the first output)",
                   view_setter(options, "buffer"));
    declare_option(command, "--colormap", "NAME", "viridis, gray, magma, inferno, plasma, cividis, ocean or balance",
                   view_setter(options, "colormap"));
    declare_option(command, "--range", "LO..HI", "What the colour map spans (-1..1)", view_setter(options, "range"));
    declare_view_switch(command, options, "flip", "Show row 0 at the bottom");
}

bool is_shuffled(const studio::Opening& opening) {
    if (opening.settings.shuffle) return opening.settings.shuffle->seed.has_value();
    // Reading a source takes time, and few have the word at all.
    if (opening.source.text.find("@shuffle") == std::string::npos) return false;
    try {
        return reader::read_scene(opening.source, opening.settings).shuffle.seed.has_value();
    } catch (const SceneError&) {
        return false;  // Building it will report this.
    }
}

}  // namespace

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

std::optional<Backend> SceneOptions::backend_for(const studio::Opening& opened) const {
    if (backend == Backend::sim || !is_shuffled(opened)) return backend;
    if (backend == Backend::gpu)
        throw UsageError(fmt::format("{} Leave out --backend gpu, or give --shuffle off.", shuffle_needs_simulator));
    return Backend::sim;
}

std::string assumptions_text(const scene::Scene& scene, const scene::Settings& settings) {
    std::string text;
    for (const scene::Note& note : scene::standing_notes(scene, settings))
        if (note.is_uncertain())
            text += fmt::format("{}: assumed: {}\n", scene.source.name,
                                note.origin == Origin::guessed ? scene::with_settling_option(note) : note.text);
    return text;
}

HelpGroup::HelpGroup(CLI::App& command, const std::string& heading)
    : command_(command), before_(command.option_defaults()->get_group()) {
    command.option_defaults()->group(heading);
}

HelpGroup::~HelpGroup() { command_.option_defaults()->group(before_); }

void declare_scene_options(CLI::App& command, SceneOptions& options, Scenes count) {
    const HelpGroup group(command, "SCENE");
    CLI::Option* scenes = command.add_option(
        "scene", options.scenes,
        count == Scenes::one ? "A .cu file, a built-in name, or a PNG with a scene inside"
        : count == Scenes::one_or_slides
            ? "A .cu file, a built-in name, or a PNG with a scene inside. For .html, also several, or a folder"
        : count == Scenes::two ? "A and B: .cu files, built-in names, or PNGs with a scene inside"
                               : "Files, folders of .cu files, built-in names, or PNGs with a scene inside");
    scenes->option_text(count == Scenes::one ? " " : "...");
    if (count == Scenes::one) scenes->expected(1)->allow_extra_args(false);
    command.add_option("--formula", options.formula, "A formula, in place of a scene")
        ->excludes(scenes)
        ->option_text("EXPR");
    declare_option(command, "--time", "SECONDS", "The time to show or start from (0)", [&](const std::string& text) {
        options.time = parse_time(text);
        options.view.push_back({"time", "off"});
    });
    declare_option(command, "--backend", "auto|gpu|sim", "Where kernels run (auto)",
                   [&](const std::string& text) { options.backend = studio::parse_backend(text); });
    declare_launch_options(command, options.settings);
    declare_colour_options(command, options);
}

void declare_drawing_options(CLI::App& command, SceneOptions& options, Draws draws) {
    const HelpGroup group(command, draws == Draws::yes ? "VIEW" : "");
    declare_option(command, "--view", "2d|3d|both|memory",
                   "The flat picture, the height field, both, or every array with the grid",
                   view_setter(options, "mode"));
    declare_option(command, "--overlay", "NAME",
                   "blocks, warps, threads, instructions, divergence, sectors, banks or findings",
                   view_setter(options, "overlay"));
    declare_option(command, "--camera", "YAW,PITCH[,DIST]", "The 3D camera, in degrees (30,35,3.4)",
                   view_setter(options, "camera"));
    declare_option(command, "--height-scale", "N", "Scales the 3D heights (1)", view_setter(options, "height"));
    declare_view_switch(command, options, "wireframe", "Draw the 3D mesh as lines");
    declare_view_switch(command, options, "axes", "Draw the 3D axes");
    declare_view_switch(command, options, "contours", "Draw lines of equal value");
    declare_option(command, "--contour-step", "N", "The values between those lines (auto)",
                   view_setter(options, "contour-step"));
    declare_option(command, "--section", "X0,Y0,X1,Y1", "Plot the values along a line; 0,0.5,1,0.5 is the middle row",
                   view_setter(options, "section"));
    declare_option(command, "--watch", "X,Y", "Plot one pixel over time; 0.5,0.5 is the centre",
                   view_setter(options, "watch"));
    declare_option(command, "--select", "WHAT", "In the memory view: 'c[3][5]', 'block(1,0)' or 'block(1,0).warp(2)'",
                   memory_setter(options, "select"));
    declare_option(command, "--step", "N", "The barrier that the selected block has reached",
                   memory_setter(options, "step"));
    declare_option(command, "--line", "N", "Draw that source line's lanes against sectors or banks",
                   memory_setter(options, "line"));
    declare_option(command, "--zoom", "ARRAY:SCALE:X:Y",
                   "Enlarge arrays of the memory view; a:8:0.5:0.5 is the middle of a", memory_setter(options, "zoom"));
    declare_view_switch(command, options, "show-source", "Draw the kernel's source in the memory view");
    declare_view_switch(command, options, "show-grid", "Draw the grid of blocks in the memory view");
}

void declare_shuffle_option(CLI::App& command, const std::function<void(Shuffle)>& take) {
    declare_option(command, "--shuffle", "SEED|off", "Run warps and blocks in that seed's order, so that races show",
                   [take](const std::string& text) { take(parse_shuffle(text)); });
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
