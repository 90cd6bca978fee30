#include "studio/thumbnail.hpp"

#include <algorithm>

#include "export/flat.hpp"
#include "export/painting.hpp"
#include "play/offscreen_player.hpp"
#include "play/record.hpp"
#include "studio/array_thumbnail.hpp"

namespace wf::studio {
namespace {

Drawing draw_without_picture(const scene::Source& source, Size size, const std::stop_token& stop) {
    // Only the simulator can follow a value to its sources, so this build is for it.
    const play::FrameRequest request{.program = compile::build(source)};
    const inspect::Survey survey(play::record(request, stop).sequence, stop);
    if (survey.arrays().empty()) return draw_printed_thumbnail(survey.report().printed, size);
    const inspect::Selection selection = inspect::parse_selection(request.program->scene.view.memory.select, survey);
    return draw_array_thumbnail(survey, inspect::trace(survey, selection, {}, stop), size);
}

}  // namespace

Image paint_thumbnail(const RunTarget& target, const scene::Source& source, Size size, const std::stop_token& stop) {
    const auto executor = target.make_executor();
    const auto program = compile::build(source, {}, {.architecture = executor->ptx_architecture()});
    const scene::Scene& scene = program->scene;
    scene::Settings settings;
    settings.shuffle = Shuffle{};  // A GPU may be painting it.
    if (!scene.has_picture) return output::paint(draw_without_picture(source, size, stop), Backdrop{});
    if (scene.sizing == scene::Sizing::any) settings.size = size;

    play::OffscreenPlayer offscreen(*executor, program);
    offscreen.configure(settings, scene.view, stop);
    // At a round time a standing wave may well be flat.
    const Image image =
        to_image(offscreen.paint({.time = scene.stateful ? Time(3, 2) : Time(13, 15)}, stop), scene.view);
    if (!offscreen.player().shows_picture())
        return output::draw_flat(image, nullptr, false, Placement::fit(image.size, size), size);
    return resized(image, {size.width, std::max(size.width * image.size.height / image.size.width, 1)});
}

}  // namespace wf::studio
