#include "render/axes.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <optional>
#include <vector>

namespace wf::render {
namespace {

constexpr float axis_gap = 0.025F;

class AxisPainter {
  public:
    AxisPainter(LabelBatch& labels, const SurfaceSpace& space, Backdrop backdrop)
        : labels_(labels), space_(space), backdrop_(backdrop), ink_(backdrop.ink()) {}

    /// Nothing for a point behind the camera.
    std::optional<glm::vec3> project(glm::vec3 point) const {
        const glm::vec4 clip = space_.to_clip * glm::vec4(point, 1);
        if (clip.z < -clip.w) return std::nullopt;
        return glm::vec3((glm::vec2(clip) / clip.w + 1.0F) * space_.pixels / 2.0F, clip.z / clip.w);
    }

    void line(glm::vec3 from, glm::vec3 to, float opacity = 0.9F) {
        const auto start = project(from);
        const auto end = project(to);
        if (start && end) labels_.line(*start, *end, space_.line_scale, {glm::vec3(to_vector(ink_.line)), opacity});
    }

    /// Draws the axis from `middle - half` to `middle + half`, with its ticks and labels towards `outward`.
    void axis(const Axis& axis, glm::vec3 middle, glm::vec3 half, glm::vec3 outward) {
        const auto start = project(middle - half);
        const auto end = project(middle + half);
        const auto centre = project(middle);
        const auto outside = project(middle + 0.01F * outward);
        const float em = space_.text_size;
        if (!start || !end || !centre || !outside || glm::length(glm::vec2(*end - *start)) < 2 * em) return;
        line(middle - half, middle + half);

        const glm::vec2 along = glm::normalize(glm::vec2(*end - *start));
        glm::vec2 away(-along.y, along.x);
        if (glm::dot(away, glm::vec2(*outside - *centre)) < 0) away = -away;
        float widest = 0;
        for (const double value : axis.ticks()) {
            const glm::vec3 foot = middle + axis.position(value) * half;
            line(foot, foot + 0.022F * outward);
            const glm::vec2 tip = project(foot + 0.022F * outward).value_or(*centre);
            widest = std::max(widest, label(axis.tick_text(value), tip, away, em, ink_.text));
        }
        if (half.y > 0) {
            label(axis.title, glm::vec2(*end) + 0.5F * em * along, along, 1.1F * em, ink_.title);
        } else {
            label(axis.title, glm::vec2(*centre) + (widest + em) * away, away, 1.1F * em, ink_.title);
        }
    }

  private:
    /// Writes the text beside `point`, unless it would touch another label. Returns how far it reaches along `away`.
    float label(const std::string& text, glm::vec2 point, glm::vec2 away, float size, Rgba colour) {
        const glm::vec2 half = labels_.measure(text, size) / 2.0F;
        const float reach = glm::dot(half, glm::abs(away));
        const glm::vec2 centre = point + (reach + 0.35F * size) * away;
        const bool crowded = std::ranges::any_of(boxes_, [&](const Box& box) {
            const glm::vec2 gap = glm::abs(box.centre - centre) - box.half - half;
            return std::max(gap.x, gap.y) < 0.3F * size;
        });
        if (crowded) return 0;
        boxes_.push_back({centre, half});
        // Nobody knows what a transparent picture will lie on, so its words bring a rim of their own backdrop.
        if (backdrop_.transparent())
            labels_.text(text, centre, size, {glm::vec3(to_vector(backdrop_.colour)), 1}, Glyph::rim);
        labels_.text(text, centre, size, to_vector(colour));
        return 2 * reach;
    }

    struct Box {
        glm::vec2 centre;
        glm::vec2 half;
    };

    LabelBatch& labels_;
    const SurfaceSpace& space_;
    Backdrop backdrop_;
    Ink ink_;
    std::vector<Box> boxes_;
};

}  // namespace

Axes::Axes(const Layout& layout, const View& view, const HeightAxis& heights) {
    const PictureAxes flat = picture_axes(layout);
    across = flat.across;
    down = flat.down;
    if (view.flip) std::swap(down.range.low, down.range.high);
    const Range range = heights.range();
    up = {layout.colour_mapped() ? "value" : std::string(to_string(heights.channel_name())), range,
          round_step(range.high - range.low, 4)};
    if (layout.of_array && !is_real(layout.format.element)) up.step = std::max(up.step, 1.0);
}

void mark_axes(LabelBatch& labels, const Axes& axes, const SurfaceSpace& space, Backdrop backdrop) {
    const float guide = backdrop.light() ? 0.25F : 0.16F;
    AxisPainter painter(labels, space, backdrop);
    const glm::vec2 near(space.eye.x >= 0 ? 1 : -1, space.eye.z >= 0 ? 1 : -1);
    const glm::vec2 edge = glm::vec2(space.extent.x, space.extent.z) + axis_gap;
    const auto corner = [&](glm::vec2 signs, float height) {
        return glm::vec3(signs.x * edge.x, height, signs.y * edge.y);
    };

    // Of the two corners at the sides, the one that the camera has on its left.
    const glm::vec2 left = near.x * near.y > 0 ? glm::vec2(-near.x, near.y) : glm::vec2(near.x, -near.y);
    for (const double value : axes.up.ticks()) {
        const float height = axes.up.position(value) * space.extent.y / 2;
        painter.line(corner(left, height), corner(-near, height), guide);
        painter.line(corner(-near, height), corner(-left, height), guide);
    }
    for (const glm::vec2 signs : {-near, -left}) {
        painter.line(corner(signs, space.floor_height), corner(signs, space.extent.y / 2), guide);
    }
    const glm::vec3 leftward = -glm::normalize(glm::vec3(space.to_clip[0].x, 0, space.to_clip[2].x));
    painter.axis(axes.up, corner(left, 0), {0, space.extent.y / 2, 0}, leftward);
    painter.axis(axes.across, corner({0, near.y}, space.floor_height), {space.extent.x, 0, 0}, {0, 0, near.y});
    if (axes.down.title.empty()) return;
    painter.axis(axes.down, corner({near.x, 0}, space.floor_height), {0, 0, space.extent.z}, {near.x, 0, 0});
}

}  // namespace wf::render
