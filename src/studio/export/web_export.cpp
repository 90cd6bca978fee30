#include "studio/export/web_export.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/compile_limits.hpp"
#include "core/files.hpp"
#include "play/offscreen_player.hpp"
#include "scene/assignments.hpp"
#include "sim/executor.hpp"
#include "studio/inspect/overlays.hpp"
#include "web/page_file.hpp"
#include "web/slide.hpp"

namespace wf::studio {
namespace {

constexpr std::size_t most_slides = 200;
constexpr std::size_t most_page_bytes = 64 << 20;
// A browser gives a phone's tab little memory, and several workers each have a copy.
constexpr std::size_t most_array_bytes = 128 << 20;
constexpr Size largest_web_picture{3840, 2160};

play::FrameRequest opening_frame(const Opening& opening) {
    play::FrameRequest frame{compile::build(opening.source, opening.settings), opening.settings};
    frame.view = frame.program->scene.view;
    for (const ViewOption& option : opening.view) apply(frame.view, option);
    frame.moment = {frame.view.time.value_or(opening.time), opening.mouse};
    return frame;
}

void check_fits_a_browser(const scene::Scene& scene, const scene::Plan& plan) {
    if (scene.has_picture && plan.size.area() > largest_web_picture.area()) {
        throw Error(fmt::format(
            "{}: A picture of {} is too large for a web page, which takes as many pixels as {}. Give a smaller --size.",
            scene.source.name, to_string(plan.size), to_string(largest_web_picture)));
    }
    std::size_t bytes = 0;
    for (const Array& array : plan.arrays) bytes += array.bytes();
    if (bytes > most_array_bytes) {
        throw Error(fmt::format("{}: Its arrays take {} MB, and a web page may use {} MB. Make them smaller.",
                                scene.source.name, bytes >> 20, most_array_bytes >> 20));
    }
}

/// Takes what only the window can show out of the view, and says so.
void keep_to_the_pages_views(View& view, const std::string& name, std::vector<std::string>& notes) {
    if (needs_inspection(view.overlay)) {
        notes.push_back(
            fmt::format("{}: A page has no overlay of {}, so it opens with none.", name, to_string(view.overlay)));
        view.overlay = Overlay::none;
    }
    if (has_plots(view)) {
        notes.push_back(fmt::format("{}: A page has no plots, so they are left out.", name));
        view.section.reset();
        view.watch.reset();
    }
    if (view.mode == ViewMode::both) {
        notes.push_back(fmt::format("{}: A page shows one view at a time, so it opens in 3D.", name));
        view.mode = ViewMode::surface;
    }
}

web::Slide slide_of(play::FrameRequest frame, ExportResult& result, const std::stop_token& stop) {
    // A page has one thread for a launch whose blocks depend on each other.
    const std::unique_ptr<Executor> simulator = sim::make_executor({.threads = 1});
    if (frame.program->options.architecture != simulator->ptx_architecture() && !frame.program->scene.recorded)
        frame.program = compile::build(frame.program->scene.source, frame.settings);
    const scene::Scene& scene = frame.program->scene;
    const scene::Plan plan = scene::make_plan(scene, frame.settings);
    check_fits_a_browser(scene, plan);
    keep_to_the_pages_views(frame.view, scene.source.name, result.notes);

    play::OffscreenPlayer player(*simulator, frame.program);
    player.configure(frame.settings, frame.view, stop);
    player.paint(frame.moment, stop);
    check_finished(player.report(), scene);
    for (const Fault& fault : player.report().faults)
        result.notes.push_back(
            fmt::format("{}: The page will report a bad access: {}", scene.source.name, to_string(fault)));

    const std::filesystem::path& image = frame.settings.image.empty() ? scene.image : frame.settings.image;
    return {frame, scene.uses_image && !image.empty() ? resized(read_image(image), plan.size) : Image()};
}

}  // namespace

ExportResult export_web_page(const ExportRequest& request, const std::stop_token& stop,
                             const std::function<void(double)>& reach) {
    const std::optional<std::filesystem::path> player = web::find_player();
    if (!player) throw Error(std::string(web::missing_player));
    const std::size_t count = std::max<std::size_t>(request.slides.size(), 1);
    if (count > most_slides)
        throw Error(fmt::format("A page holds up to {} scenes, and these are {}.", most_slides, count));

    PendingFile file(request.path);
    const CompileScope compiles({.stop = stop});
    ExportResult result{.path = request.path, .scenes = count};
    std::vector<play::FrameRequest> frames;
    frames.reserve(count);
    std::vector<const scene::Scene*> scenes;
    scenes.reserve(count);
    for (const Opening& opening : request.slides)
        scenes.push_back(&frames.emplace_back(opening_frame(opening)).program->scene);
    if (frames.empty())
        frames.push_back({request.program, request.settings, request.view, request.start});
    else
        scene::check_assignments(scenes, frames.front().settings);
    std::string elements;
    for (std::size_t index = 0; index < count; ++index) {
        const play::FrameRequest& frame = frames[index];
        elements += web::slide_element(web::pack(slide_of(frame, result, stop)));
        if (elements.size() > most_page_bytes) {
            throw Error(fmt::format(
                "With {} the page passes its limit of {} MB. Use smaller images and arrays, or several pages.",
                frame.program->scene.source.name, most_page_bytes >> 20));
        }
        reach(static_cast<double>(index + 1) / static_cast<double>(count));
    }
    const std::string text = web::page_text(read_file(*player, most_page_bytes), elements);
    result.bytes = text.size();
    file.write(text);
    file.commit();
    return result;
}

}  // namespace wf::studio
