#pragma once

#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "picture/glyphs.hpp"
#include "picture/image.hpp"

namespace wf {

/// A rectangle of a drawing.
struct Area {
    float left = 0;
    float top = 0;
    float right = 0;
    float bottom = 0;

    float width() const { return right - left; }
    float height() const { return bottom - top; }
    Point centre() const { return {(left + right) / 2, (top + bottom) / 2}; }
    bool empty() const { return right <= left || bottom <= top; }
    bool contains(Point point) const {
        return point.x >= left && point.x < right && point.y >= top && point.y < bottom;
    }
    Area grown(float by) const { return {left - by, top - by, right + by, bottom + by}; }
    Area within(const Area& other) const;

    // Each cuts a strip off this rectangle, and returns the strip.
    Area cut_top(float height);
    Area cut_bottom(float height);
    Area cut_left(float width);
    Area cut_right(float width);

    bool operator==(const Area&) const = default;
};

/// How some words are set.
struct Lettering {
    float em = 16;
    Rgba colour;
    Face face = Face::regular;
    float align = 0;  ///< The part of their width that lies left of their place: 0.5 centres them.

    float width(std::string_view text) const { return em * text_width(text, face); }
    /// Cut short with an ellipsis, if it is wider.
    std::string shortened(std::string text, float most) const;
};

/// Shapes and words, in pixels from the top left and in the order in which they are painted. The window and the exports
/// each paint one in their own way, so they look alike.
class Drawing {
  public:
    /// Its edges lie on whole pixels.
    struct Fill {
        Area area;
        Rgba colour;
    };
    struct Line {
        Point from;
        Point to;
        float width = 1;
        Rgba colour;
    };
    struct Words {
        std::string text;
        Point pen;  ///< On the baseline.
        Lettering lettering;
    };
    /// Stretched over the area, with no smoothing.
    struct Pixels {
        Area area;
        std::shared_ptr<const Image> image;
    };
    /// What follows is cut to the area, until the next one.
    struct Clip {
        Area area;
    };
    using Shape = std::variant<Fill, Line, Words, Pixels, Clip>;

    explicit Drawing(Size size = {}) : size_(size) {}

    Size size() const { return size_; }
    Area whole() const { return {0, 0, static_cast<float>(size_.width), static_cast<float>(size_.height)}; }
    const std::vector<Shape>& shapes() const { return shapes_; }

    void fill(Area area, Rgba colour);
    /// Along the inside of the area's edges.
    void outline(Area area, float width, Rgba colour);
    void line(Point from, Point to, float width, Rgba colour);
    /// The middle of a digit's height comes at `place.y`. Returns where the words end on the right.
    float write(std::string text, Point place, Lettering lettering);
    void stretch(Image image, Area area);
    void clip(Area area);
    void unclip() { clip(whole()); }

  private:
    Size size_;
    std::vector<Shape> shapes_;
};

}  // namespace wf
