#pragma once

#include <optional>
#include <string>
#include <vector>

#include "picture/axis.hpp"
#include "picture/section.hpp"

namespace wf {

/// All that the window or an export needs to draw a plot.
struct Plot {
    std::string title;
    Curves curves;
    Range across;
    Range up;
    /// How many of the last points get a dot: all where they are sparse, since the line between two says nothing.
    std::size_t dots = 0;

    /// With round ticks that cut it into at most that many parts. Indices get no ticks between them.
    Axis across_axis(float parts) const;
    Axis up_axis(float parts) const;
};

/// A curve's colour on that backdrop. One curve is a value; three are red, green and blue.
Rgba curve_colour(std::size_t channel, std::size_t channels, Backdrop backdrop);

/// Makes a view's plots from one frame after another. Their value axes start as the colours' range, and grow to hold
/// what has been seen, so that they stay still while a wave moves.
class PlotHistory {
  public:
    static constexpr int watched_seconds = 8;

    /// `readings` are those that `view` asks for, of the frame at that time.
    void add(const Readings& readings, double seconds, const Layout& layout, const View& view);
    /// Only makes room on the value axes.
    void include_in_range(const Readings& readings, const Layout& layout, const View& view);
    /// Lets the value axes shrink again, as when a slider has moved.
    void forget_ranges();

    const std::optional<Plot>& section() const { return section_; }
    const std::optional<Plot>& watch() const { return watch_; }
    /// Those that there are, the cross-section first.
    std::vector<Plot> plots() const;

  private:
    /// Starts a plot afresh if it is now of something else.
    void follow(const Layout& layout, const View& view);

    Layout layout_;
    Range colours_;
    std::optional<Section> line_;
    std::optional<Pixel> pixel_;
    std::optional<Plot> section_;
    std::optional<Plot> watch_;
};

}  // namespace wf
