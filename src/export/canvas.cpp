#include "export/canvas.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <mutex>
#include <string>
#include <unordered_map>

namespace wf::output {
namespace {

/// A glyph takes a millisecond to make, and a film shows the same few in every frame.
const Glyph& cached_glyph(char32_t character, Face face) {
    static std::mutex mutex;
    static std::map<std::pair<char32_t, Face>, Glyph> glyphs;
    const std::scoped_lock lock(mutex);
    const auto [place, is_new] = glyphs.try_emplace({character, face});
    if (is_new) place->second = make_glyph(character, face);
    return place->second;
}

float distance_at(const Glyph& glyph, float x, float y) {
    const auto texel = [&](int dx, int dy) {
        const int column = std::clamp(static_cast<int>(std::floor(x)) + dx, 0, glyph.size.width - 1);
        const int row = std::clamp(static_cast<int>(std::floor(y)) + dy, 0, glyph.size.height - 1);
        return static_cast<float>(glyph.distances[row * glyph.size.width + column]);
    };
    const float across = x - std::floor(x);
    const float level = std::lerp(std::lerp(texel(0, 0), texel(1, 0), across),
                                  std::lerp(texel(0, 1), texel(1, 1), across), y - std::floor(y));
    return (level - 128) / 128 * Glyph::padding;
}

float distance_to_segment(Point point, Point from, Point to) {
    const Point run{to.x - from.x, to.y - from.y};
    const Point offset{point.x - from.x, point.y - from.y};
    const float squared = std::max(run.x * run.x + run.y * run.y, 1e-12F);
    const float along = std::clamp((offset.x * run.x + offset.y * run.y) / squared, 0.0F, 1.0F);
    return std::hypot(offset.x - along * run.x, offset.y - along * run.y);
}

int nearest_edge(float position, int limit) {
    return static_cast<int>(std::lround(std::clamp(position, 0.0F, static_cast<float>(limit))));
}

}  // namespace

void Canvas::fill(Point corner, Point size, Rgba colour) {
    shade(corner, size, [colour](Point) { return colour; });
}

void Canvas::shade(Point corner, Point size, const std::function<Rgba(Point)>& colour) {
    const int right = nearest_edge(corner.x + size.x, box_.size.width);
    const int bottom = nearest_edge(corner.y + size.y, box_.size.height);
    for (int y = nearest_edge(corner.y, bottom); y < bottom; ++y) {
        for (int x = nearest_edge(corner.x, right); x < right; ++x) {
            Rgba& pixel = image_.at(box_.left + x, box_.top + y);
            pixel = blended(pixel, colour({(static_cast<float>(x) + 0.5F - corner.x) / size.x,
                                           (static_cast<float>(y) + 0.5F - corner.y) / size.y}));
        }
    }
}

void Canvas::stroke(std::span<const Point> points, float width, Rgba colour) {
    // Each pixel is blended once, or the joints of many short segments would make the line's edge hard.
    std::unordered_map<Rgba*, float> covers;
    const auto finite = [](Point point) { return std::isfinite(point.x) && std::isfinite(point.y); };
    const float reach = width / 2 + 1;
    for (std::size_t index = 0; index < points.size(); ++index) {
        const Point to = points[index];
        if (!finite(to)) continue;
        const Point from = index > 0 && finite(points[index - 1]) ? points[index - 1] : to;
        const int bottom = nearest_edge(std::max(from.y, to.y) + reach, box_.size.height);
        for (int y = nearest_edge(std::min(from.y, to.y) - reach, bottom); y < bottom; ++y) {
            const float row = static_cast<float>(y) + 0.5F;
            // Only the part of the segment that passes near this row.
            const auto column_at = [&](float height, float if_level) {
                const float along = from.y == to.y ? if_level : (height - from.y) / (to.y - from.y);
                return std::lerp(from.x, to.x, std::clamp(along, 0.0F, 1.0F));
            };
            const auto [low, high] = std::minmax({column_at(row - reach, 0), column_at(row + reach, 1)});
            const int right = nearest_edge(high + reach, box_.size.width);
            for (int x = nearest_edge(low - reach, right); x < right; ++x) {
                const float inside =
                    width / 2 + 0.5F - distance_to_segment({static_cast<float>(x) + 0.5F, row}, from, to);
                if (inside <= 0) continue;
                float& cover = covers[&image_.at(box_.left + x, box_.top + y)];
                cover = std::max(cover, std::min(inside, 1.0F));
            }
        }
    }
    // NOLINTNEXTLINE(bugprone-nondeterministic-pointer-iteration-order): each pixel is blended once, in any order.
    for (const auto& [pixel, cover] : covers) *pixel = blended(*pixel, colour, cover);
}

void Canvas::write(std::string_view text, Point pen, float em, Rgba colour, Face face) {
    if (backdrop_.transparent()) write_grown(text, pen, em, backdrop_.colour, face, Glyph::rim * em);
    write_grown(text, pen, em, colour, face, 0);
}

void Canvas::write_grown(std::string_view text, Point pen, float em, Rgba colour, Face face, float grown) {
    const float scale = em / Glyph::em;
    for (const char32_t character : code_points(text)) {
        const Glyph& glyph = cached_glyph(character, face);
        const Point texels{static_cast<float>(glyph.size.width), static_cast<float>(glyph.size.height)};
        shade({pen.x + glyph.offset.x * scale, pen.y + glyph.offset.y * scale}, {texels.x * scale, texels.y * scale},
              [&](Point within) {
                  const float inside = distance_at(glyph, within.x * texels.x - 0.5F, within.y * texels.y - 0.5F);
                  const float cover = std::clamp(inside * scale + grown + 0.55F, 0.0F, 1.0F);
                  return Rgba{colour.r, colour.g, colour.b, static_cast<std::uint8_t>(255 * cover)};
              });
        pen.x += glyph.advance * scale;
    }
}

}  // namespace wf::output
