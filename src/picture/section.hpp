#pragma once

#include <optional>
#include <string>
#include <vector>

#include "picture/values.hpp"

namespace wf {

/// The pixel at those fractions of the picture's width and height.
Pixel pixel_of(Point fractions, Size picture);
/// Where the end of a cross-section lies, in the kernel's pixels: on a pixel's centre, unless the picture is a field.
Point section_end(Point fractions, const Layout& layout);
/// What the picture's axes read at a point of the kernel's pixels. Only a field has places between its pixels.
Point on_axes(Point at, const Layout& layout);

/// Values against a place or a time.
struct Curves {
    std::string axis;  ///< What `places` measure.
    std::vector<double> places;
    std::vector<std::vector<double>> channels;  ///< One, or red, green and blue. Each is as long as `places`.

    /// Of a layout that is `colour_mapped`, only the first value is kept.
    void add(double place, const PixelValues& values, const Layout& layout);
    /// Keeps just the points from `first` up to `end`.
    void keep(std::size_t first, std::size_t end);
    /// `range`, widened to round numbers if a finite value lies outside it.
    Range widened(Range range) const;
};

/// The points at which a cross-section is read: about one for each pixel that it crosses.
struct SectionPath {
    static constexpr int max_points = 2048;

    SectionPath(const Layout& picture, const Section& section);

    /// Point number `index`, from 0 to `count - 1`.
    Point at(int index) const;
    /// Takes a value for each point. The places are those of the axis that the line runs most nearly along.
    Curves curves(const std::vector<PixelValues>& values) const;

    Layout layout;
    Point from;  ///< In the kernel's pixels, whose centres lie at halves.
    Point to;
    int count;
    /// A field is a function, so it is read between pixels too. Other pictures and arrays have no values there.
    bool between_pixels;
};

/// What a view's cross-section and its watched pixel find in one frame.
struct Readings {
    std::optional<Curves> section;
    std::optional<PixelValues> watched;
};

/// With no GL. A field's frame must hold its heights.
Readings read_values(const Frame& frame, const View& view);

}  // namespace wf
