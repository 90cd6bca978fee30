#include "export/painting.hpp"

#include <algorithm>
#include <array>

#include "export/canvas.hpp"

namespace wf::output {
namespace {

class Painter {
  public:
    Painter(Image& image, Backdrop backdrop) : image_(image), backdrop_(backdrop), clip_{.size = image.size} {}

    void operator()(const Drawing::Clip& clip) {
        const Area& area = clip.area;
        clip_ = area.empty() ? Box{}
                             : Box{static_cast<int>(area.left),
                                   static_cast<int>(area.top),
                                   {static_cast<int>(area.width()), static_cast<int>(area.height())}};
    }

    void operator()(const Drawing::Fill& fill) {
        canvas().fill(in_clip({fill.area.left, fill.area.top}), {fill.area.width(), fill.area.height()}, fill.colour);
    }

    void operator()(const Drawing::Line& line) {
        canvas().stroke(std::array{in_clip(line.from), in_clip(line.to)}, line.width, line.colour);
    }

    void operator()(const Drawing::Words& words) {
        const Lettering& lettering = words.lettering;
        const Point pen{words.pen.x - lettering.align * lettering.width(words.text), words.pen.y};
        canvas().write(words.text, in_clip(pen), lettering.em, lettering.colour, lettering.face);
    }

    void operator()(const Drawing::Pixels& pixels) {
        const Image& from = *pixels.image;
        const auto index = [](float fraction, int count) {
            return std::clamp(static_cast<int>(fraction * static_cast<float>(count)), 0, count - 1);
        };
        canvas().shade(in_clip({pixels.area.left, pixels.area.top}), {pixels.area.width(), pixels.area.height()},
                       [&](Point at) { return from.at(index(at.x, from.size.width), index(at.y, from.size.height)); });
    }

  private:
    /// A rim around the words would blot the cells that they stand in.
    Canvas canvas() const { return {image_, clip_, {{backdrop_.colour.r, backdrop_.colour.g, backdrop_.colour.b}}}; }
    Point in_clip(Point point) const {
        return {point.x - static_cast<float>(clip_.left), point.y - static_cast<float>(clip_.top)};
    }

    Image& image_;
    Backdrop backdrop_;
    Box clip_;
};

}  // namespace

Image paint(const Drawing& drawing, Backdrop backdrop) {
    Image image(drawing.size());
    std::ranges::fill(image.pixels, backdrop.colour);
    Painter painter(image, backdrop);
    for (const Drawing::Shape& shape : drawing.shapes()) std::visit(painter, shape);
    return image;
}

}  // namespace wf::output
