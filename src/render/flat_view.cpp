#include "render/flat_view.hpp"

#include <fmt/format.h>

#include <cmath>
#include <glm/common.hpp>

#include "picture/border_scale.hpp"
#include "picture/values.hpp"
#include "render/inputs.hpp"
#include "render/number_scale.hpp"

namespace wf::render {

namespace {

/// A loop of fixed length is unrolled, which matters where the CPU draws.
int fixed_taps(double zoom) {
    if (zoom == std::floor(zoom)) return 1;
    if (zoom >= 1 || zoom == 0.5) return 2;
    return zoom > 0.5 ? 3 : 0;
}

}  // namespace

struct FlatView::Resources {
    GlVertexArray no_vertices;
    Shaders shaders;
    PictureInput picture;
    OverlayInput overlay;
};

FlatView::FlatView() : resources_(std::make_unique<Resources>()) {}
FlatView::~FlatView() = default;

void FlatView::draw(RenderTarget& target, const Picture& picture, const View& view, const Placement& placement,
                    const std::shared_ptr<const OverlayLayer>& overlay, Backdrop backdrop) {
    Resources& own = *resources_;
    const DrawScope scope(own.no_vertices);
    own.overlay.update(overlay);
    const Shader& shader = own.shaders.use(
        "fullscreen.vert", {"numbers.glsl", "picture.glsl", "overlay.glsl", "contours.glsl", "flat.frag"},
        PictureInput::defines(picture, view) + own.overlay.defines() +
            fmt::format("#define TAPS {}\n#define ONE_TO_ONE {:d}\n#define CONTOURS {:d}\n", fixed_taps(placement.zoom),
                        placement.zoom == 1, view.contours));
    own.picture.bind(shader, picture, view);
    const float lines = line_scale(target.size());
    own.overlay.bind(shader, border_scale(target.size(), placement.zoom),
                     static_cast<float>(OverlayLayer::hatch_spacing * lines / placement.zoom));
    const ContourLevels contours(picture.layout(), view);
    shader.set("contour_channel", contours.channel);
    shader.set("contour_levels",
               NumberScale(picture.layout(), view).offset_and_factor({contours.first, contours.first + contours.step}));
    shader.set("line_scale", lines);
    // On whole target pixels, or a panned picture would blur at a zoom of 1.
    const glm::dvec2 corner = -glm::round(glm::dvec2(placement.left, placement.top)) / placement.zoom;
    shader.set("corner_pixel", glm::ivec2(glm::floor(corner)));
    shader.set("corner_fraction", glm::vec2(glm::fract(corner)));
    shader.set("footprint", static_cast<float>(1 / placement.zoom));
    shader.set("backdrop", glm::vec3(to_vector(backdrop.colour)));
    draw_into(target.framebuffer(), target.size());
    draw_fullscreen();
}

}  // namespace wf::render
