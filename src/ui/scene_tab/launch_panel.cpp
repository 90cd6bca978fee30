#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <vector>

#include <span>
#include "core/text.hpp"
#include "ui/scene_tab/origin_words.hpp"
#include "ui/scene_tab/panels.hpp"
#include "ui/scene_tab/shuffle_controls.hpp"
#include "widgets/labels.hpp"
#include "widgets/widgets.hpp"

namespace wf::ui {
namespace {

constexpr const char* follow_label = "As the view";

/// Shows a choice among names, and gives the one that was picked.
std::optional<std::string> pick_name(const char* label, std::string_view current, const std::vector<std::string>& names,
                                     std::string_view help = {}) {
    int chosen = static_cast<int>(std::ranges::find(names, current) - names.begin());
    return choice_row(label, chosen, names, help) ? std::optional(names[chosen]) : std::nullopt;
}

void size_row(bool has_picture, const scene::Scene* scene, std::optional<Size> size, scene::Settings& settings,
              bool& follow_view) {
    static const std::vector<std::string> usual{follow_label, "64x36",    "320x180",   "500x500",  "640x360",
                                                "1024x1024",  "1280x720", "1920x1080", "3840x2160"};
    const bool fixed = scene && scene->sizing == scene::Sizing::fixed;
    const auto entered = field_row(
        "Size", size ? to_string(*size) : "", has_picture ? std::span(usual) : std::span<const std::string>(),
        !has_picture ? "What width and height stand for, in the kernel's arguments and the arrays' shapes."
        : fixed      ? "The picture's size in pixels. This kernel is not told it, so it will paint for the old size."
                     : "The picture's size in pixels, up to 16384 a side.");
    if (!entered) return;
    follow_view = *entered == follow_label;
    if (follow_view) return;
    attempt([&] { settings.size = trim(*entered).empty() ? std::nullopt : std::optional(parse_size(*entered)); });
}

void shape_rows(const scene::Launch* launch, bool has_picture, scene::Settings& settings) {
    static const std::vector<std::string> usual{"1x1",   "4x4",  "8x8",   "16x16", "32x8",
                                                "32x32", "64x4", "256x1", "8x32",  "1x256"};
    static const std::vector<std::string> usual_rows{"1", "4", "8", "32", "64", "128", "256", "512", "1024"};
    const bool in_rows = !has_picture && launch != nullptr && launch->shape.block.count() == launch->shape.block.x;
    const std::string block = settings.block ? to_string(*settings.block)
                              : launch       ? to_string(launch->shape.block)
                                             : "";
    if (const auto entered = field_row("Block", block, in_rows ? usual_rows : usual)) {
        attempt([&] { settings.block = trim(*entered).empty() ? std::nullopt : std::optional(parse_dim3(*entered)); });
    }
    const std::string grid = settings.grid.empty() && launch ? to_string(launch->shape.grid) : settings.grid;
    if (const auto entered = field_row("Grid", grid)) settings.grid = trim(*entered);
}

void fastest_row(const scene::Scene& scene, const scene::Launch* launch, scene::Settings& settings) {
    using Fastest = scene::FastestLaunch;
    bool fastest = settings.block.value_or(launch ? launch->shape.block : Dim3{}) == Fastest::block &&
                   settings.pixels_per_thread.value_or(scene.pixels_per_thread) == Fastest::pixels_per_thread &&
                   settings.fast_math.value_or(scene.fast_math);
    const std::string help = fmt::format(
        "The launch that is tuned for a GPU: blocks of {}, {} pixels a thread and fast maths, which is less exact.",
        to_string(Fastest::block), Fastest::pixels_per_thread);
    if (switch_row("Fastest", fastest, help)) scene::set_fastest(settings, fastest);
}

void compile_rows(const scene::Scene& scene, scene::Settings& settings) {
    if (scene.kind != scene::Kind::kernel) {
        static const std::vector<std::string> counts{"1 pixel", "2 pixels", "4 pixels", "8 pixels", "16 pixels"};
        const int count = settings.pixels_per_thread.value_or(scene.pixels_per_thread);
        if (const auto picked =
                pick_name("Per thread", fmt::format("{} pixel{}", count, count == 1 ? "" : "s"), counts)) {
            settings.pixels_per_thread = std::stoi(*picked);
        }
    }
    bool fast = settings.fast_math.value_or(scene.fast_math);
    if (switch_row("Fast maths", fast)) settings.fast_math = fast;
}

void format_row(const studio::ShownFrame& shown, scene::Settings& settings) {
    std::vector<std::string> formats;
    for (const NamedFormat& named : pixel_formats()) formats.emplace_back(named.name);
    // Another array may be on the screen, but the picture always comes first.
    const std::optional<PixelFormat> format = shown.arrays.empty() ? std::nullopt : shown.arrays.front().pixels;
    const std::string_view current = format ? to_string(*format) : "";
    if (const auto picked = pick_name("Format", current, formats,
                                      "How the kernel lays out one pixel: its channels, their order and their type.")) {
        settings.format = parse_pixel_format(*picked);
    }
}

void kernel_rows(const scene::Scene& scene, const studio::ShownFrame& shown, scene::Settings& settings) {
    if (scene.kernels.size() > 1) {
        const std::string current = scene.launches.size() == 1 ? scene.launches[0].kernel : "All, in order";
        std::vector<std::string> names = scene.kernels;
        names.insert(names.begin(), scene.launches.size() == 1 ? "As the file says" : current);
        if (const auto picked = pick_name("Kernel", current, names))
            settings.kernel = *picked == names[0] ? "" : *picked;
    }
    if (scene.has_picture) format_row(shown, settings);
    for (const auto& [name, value] : scene.constants) {
        const auto entered = field_row(name.c_str(), value, {}, "A constant that is compiled in.");
        if (entered) settings.constants[name] = *entered;
    }
}

void notes_list(const std::vector<scene::Note>& notes) {
    if (notes.empty()) return;
    heading("Where values came from");
    const Font font(Face::regular, 0.9F);
    const float column = ImGui::GetCursorPosX() + width_of("observed") + em(0.6F);
    for (const scene::Note& note : notes) {
        const OriginWords origin = origin_words(note.origin);
        text(origin.word, origin.ink);
        tooltip(origin.meaning);
        ImGui::SameLine();
        ImGui::SetCursorPosX(column);
        paragraph(note.line > 0 ? fmt::format("{} (line {})", note.text, note.line) : note.text, colour::muted);
        landmark(origin.word, note.text);
    }
}

}  // namespace

void launch_panel(const compile::Program* program, const studio::ShownFrame& shown, scene::Settings& settings,
                  bool& follow_view) {
    scene::Settings as_the_file{.image = settings.image,
                                .values = settings.values,
                                .constants = settings.constants,
                                .arguments = settings.arguments,
                                .plays = settings.plays};
    as_the_file.alone = settings.alone;
    if (heading("Launch", settings != as_the_file ? "Reset##Reset launch" : nullptr)) {
        settings = as_the_file;
        follow_view = false;
    }
    const scene::Scene* scene = program ? &program->scene : nullptr;
    const scene::Launch* launch = shown.has_run() ? &shown.plan.main_launch() : nullptr;
    std::optional<Size> size = settings.size;
    if (!size && (launch || scene)) size = launch ? shown.plan.size : scene->size;
    const bool has_picture = scene == nullptr || scene->has_picture;
    // A size that is set must stay in reach, since it may be what keeps the scene from running.
    if (has_picture || scene->takes_size() || settings.size) size_row(has_picture, scene, size, settings, follow_view);
    shape_rows(launch, has_picture, settings);
    if (!scene) return;
    if (scene->own_launch && (settings.size || settings.block || !settings.grid.empty())) {
        notice(Severity::note,
               "These override the file's own <<<>>> for now. To keep a change, edit the launch in the code.");
    }
    if (scene->kind == scene::Kind::kernel || scene::shuffle_of(*scene, settings)) shuffle_rows(*scene, settings);
    compile_rows(*scene, settings);
    if (scene->kind != scene::Kind::kernel) fastest_row(*scene, launch, settings);
    if (scene->kind == scene::Kind::kernel) kernel_rows(*scene, shown, settings);
    notes_list(shown.program.get() == program ? shown.notes : scene->notes);
}

}  // namespace wf::ui
