#include "studio/thumbnail.hpp"

#include <algorithm>

#include "export/flat.hpp"
#include "play/offscreen_player.hpp"

namespace wf::studio {

Image paint_thumbnail(const RunTarget& target, const scene::Source& source, Size size, const std::stop_token& stop) {
    const auto executor = target.make_executor();
    const auto program = compile::build(source, {}, {.architecture = executor->ptx_architecture()});
    const scene::Scene& scene = program->scene;
    scene::Settings settings;
    settings.shuffle = Shuffle{};  // A GPU may be painting it.
    if (scene.sizing == scene::Sizing::any) settings.size = size;

    play::OffscreenPlayer offscreen(*executor, program);
    offscreen.configure(settings, scene.view, stop);
    // At a round time a standing wave may well be flat.
    const Image image =
        to_image(offscreen.paint({.time = scene.stateful ? Time(3, 2) : Time(13, 15)}, stop), scene.view);
    if (offscreen.player().shown() == nullptr) {
        Image blank(size);
        std::ranges::fill(blank.pixels, Backdrop{}.colour);
        return blank;
    }
    if (!offscreen.player().shows_picture())
        return output::draw_flat(image, nullptr, false, Placement::fit(image.size, size), size);
    return resized(image, {size.width, std::max(size.width * image.size.height / image.size.width, 1)});
}

}  // namespace wf::studio
