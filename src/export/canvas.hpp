#pragma once

#include <functional>
#include <span>
#include <string_view>

#include "picture/backdrop.hpp"
#include "picture/glyphs.hpp"
#include "picture/image.hpp"

namespace wf::output {

/// A part of an image, in its pixels.
struct Box {
    int left = 0;
    int top = 0;
    Size size;

    int right() const { return left + size.width; }
    int bottom() const { return top + size.height; }
    bool operator==(const Box&) const = default;
};

/// Draws words and smooth lines in a box of an image, with no GL. Places are in pixels from the box's top left corner.
class Canvas {
  public:
    /// The box must lie within the image.
    Canvas(Image& image, Box box, Backdrop backdrop) : image_(image), box_(box), backdrop_(backdrop) {}

    void fill(Point corner, Point size, Rgba colour);
    /// `colour` takes the place within the rectangle, from 0 to 1 each way.
    void shade(Point corner, Point size, const std::function<Rgba(Point)>& colour);
    /// Joins the points, with round ends. It breaks at a point that is not finite, and a point alone is a dot.
    void stroke(std::span<const Point> points, float width, Rgba colour);
    /// `pen` is on the baseline. Nobody knows what a transparent picture will lie on, so there the words get a rim.
    void write(std::string_view text, Point pen, float em, Rgba colour, Face face = Face::regular);

  private:
    void write_grown(std::string_view text, Point pen, float em, Rgba colour, Face face, float grown);

    Image& image_;
    Box box_;
    Backdrop backdrop_;
};

}  // namespace wf::output
