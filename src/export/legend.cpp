#include "export/legend.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <mutex>

#include "export/flat.hpp"
#include "picture/glyphs.hpp"

namespace wf::output {
namespace {

constexpr Rgba card_colour{14, 16, 21, 225};
constexpr Rgba heading_colour{242, 245, 250};
constexpr Rgba words_colour{200, 206, 218};

std::u32string code_points(const std::string& text) {
    std::u32string codes;
    for (const char character : text) {
        const auto byte = static_cast<unsigned char>(character);
        const int ones = std::countl_one(byte);
        if (ones != 1 || codes.empty()) codes.push_back(0);
        codes.back() = codes.back() << 6 | (byte & (0x7FU >> ones));
    }
    return codes;
}

/// A glyph takes a millisecond to make, and a film shows the same few in every frame.
const Glyph& cached_glyph(char32_t character) {
    static std::mutex mutex;
    static std::map<char32_t, Glyph> glyphs;
    const std::scoped_lock lock(mutex);
    if (!glyphs.contains(character)) glyphs[character] = make_glyph(character);
    return glyphs[character];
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

/// Lengths are in ems.
float text_width(const std::string& text) {
    float width = 0;
    for (const char32_t character : code_points(text)) width += cached_glyph(character).advance / Glyph::em;
    return width;
}

/// Draws in ems from a corner of the image.
class LegendPainter {
  public:
    LegendPainter(Image& image, Point corner, float em) : image_(image), corner_(corner), em_(em) {}

    /// `colour` takes the place within the box, from 0 to 1 each way.
    template <typename Colour>
    void fill(Point at, Point size, const Colour& colour) {
        const Point start{corner_.x + at.x * em_, corner_.y + at.y * em_};
        const auto pixel = [](float position, int limit) {
            return std::clamp(static_cast<int>(std::lround(position)), 0, limit);
        };
        const int right = pixel(start.x + size.x * em_, image_.size.width);
        const int bottom = pixel(start.y + size.y * em_, image_.size.height);
        for (int y = pixel(start.y, bottom); y < bottom; ++y) {
            for (int x = pixel(start.x, right); x < right; ++x) {
                const Point within{(static_cast<float>(x) + 0.5F - start.x) / (size.x * em_),
                                   (static_cast<float>(y) + 0.5F - start.y) / (size.y * em_)};
                image_.at(x, y) = blended(image_.at(x, y), colour(within));
            }
        }
    }

    /// `pen` is on the baseline.
    void write(const std::string& text, Point pen, Rgba colour) {
        for (const char32_t character : code_points(text)) {
            const Glyph& glyph = cached_glyph(character);
            const Point texels{static_cast<float>(glyph.size.width), static_cast<float>(glyph.size.height)};
            fill({pen.x + glyph.offset.x / Glyph::em, pen.y + glyph.offset.y / Glyph::em},
                 {texels.x / Glyph::em, texels.y / Glyph::em}, [&](Point within) {
                     const float inside = distance_at(glyph, within.x * texels.x - 0.5F, within.y * texels.y - 0.5F);
                     colour.a =
                         static_cast<std::uint8_t>(255 * std::clamp(inside * em_ / Glyph::em + 0.55F, 0.0F, 1.0F));
                     return colour;
                 });
            pen.x += glyph.advance / Glyph::em;
        }
    }

  private:
    Image& image_;
    Point corner_;
    float em_;
};

}  // namespace

void draw_legend(Image& image, const Legend& legend) {
    if (legend.empty()) return;
    constexpr float margin = 0.6F;
    constexpr float line = 1.35F;
    constexpr float baseline = 1;
    constexpr float bar = 7;
    const float bar_start = text_width(legend.low) + 0.4F;
    float width = std::max(text_width(legend.title),
                           legend.colormap.empty() ? 0 : bar_start + bar + 0.4F + text_width(legend.high));
    for (const Legend::Swatch& swatch : legend.swatches) width = std::max(width, line + text_width(swatch.meaning));
    const auto lines = legend.swatches.size() + (legend.title.empty() ? 0 : 1) + (legend.colormap.empty() ? 0 : 1);
    const Point size{width + 2 * margin, static_cast<float>(lines) * line + margin};

    const Point room{static_cast<float>(image.size.width), static_cast<float>(image.size.height)};
    const float em = std::min({std::max(room.y / 42, 12.0F), room.x / (size.x + 2 * margin), room.y / 3 / size.y});
    if (em < 9) return;
    LegendPainter card(image, {margin * em, room.y - (size.y + margin) * em}, em);
    card.fill({0, 0}, size, [](Point) { return card_colour; });
    float top = margin / 2;
    if (!legend.title.empty()) {
        card.write(legend.title, {margin, top + baseline}, heading_colour);
        top += line;
    }
    if (!legend.colormap.empty()) {
        const Colormap& map = Colormap::named(legend.colormap);
        card.write(legend.low, {margin, top + baseline}, words_colour);
        card.fill({margin + bar_start, top + 0.25F}, {bar, 0.8F},
                  [&](Point within) { return map.lookup(within.x, {0, 1}); });
        card.write(legend.high, {margin + bar_start + bar + 0.4F, top + baseline}, words_colour);
        top += line;
    }
    for (const Legend::Swatch& swatch : legend.swatches) {
        card.fill({margin, top + 0.2F}, {0.9F, 0.9F},
                  [&](Point) { return Rgba{swatch.colour.r, swatch.colour.g, swatch.colour.b}; });
        card.write(swatch.meaning, {margin + line, top + baseline}, words_colour);
        top += line;
    }
}

}  // namespace wf::output
