#include "diagram/style.hpp"

#include <algorithm>
#include <cmath>

#include "picture/palette.hpp"

namespace wf::diagram {

Style::Style(Backdrop backdrop, float text_size)
    : em(text_size),
      light(backdrop.light()),
      ink(backdrop.ink()),
      paper{backdrop.colour.r, backdrop.colour.g, backdrop.colour.b},
      read(light ? palette::blue : palette::sky),
      written(palette::orange),
      trouble(palette::vermilion) {}

Rgba Style::grey(float strength) const {
    return blended(paper, light ? Rgba{24, 34, 58} : Rgba{214, 226, 255}, strength);
}

Rgba Style::marked(Rgba colour, Mark mark) const {
    switch (mark) {
    case Mark::none: break;
    case Mark::read_nearby: return blended(colour, palette::sky, light ? 0.3F : 0.22F);
    case Mark::written_nearby: return blended(colour, written, light ? 0.33F : 0.3F);
    case Mark::read_earlier: return blended(colour, read, 0.55F);
    case Mark::read: return blended(colour, read, 0.92F);
    case Mark::written: return blended(colour, written, 0.95F);
    }
    return colour;
}

float Style::bold() const { return std::max(std::round(em / 8), 2.0F); }

Lettering Style::small(float align) const { return {std::max(0.62F * em, 11.0F), ink.line, Face::regular, align}; }

float Style::least_em() const { return std::max(0.45F * em, 9.0F); }

Rgba ink_on(Rgba colour) { return contrast(colour, palette::white) < 4 ? Rgba{0, 0, 0} : palette::white; }

}  // namespace wf::diagram
