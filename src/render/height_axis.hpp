#pragma once

#include <array>
#include <limits>
#include <optional>

#include "picture/axis.hpp"

namespace wf::render {

/// The finite values of one channel of a picture.
struct ChannelRange {
    double lowest = std::numeric_limits<double>::infinity();
    double highest = -std::numeric_limits<double>::infinity();
    double variance = 0;
};

/// Red, green, blue and luma; a picture with one value a pixel has it in all four.
using ChannelRanges = std::array<ChannelRange, 4>;

/// Chooses the channel and the range of the 3D view's heights from all the pictures that it has been shown.
class HeightAxis {
  public:
    void include(const ChannelRanges& ranges, const Layout& layout, const View& view);

    Range range() const { return range_; }
    /// An index into a ChannelRanges.
    int channel() const { return channel_; }
    HeightChannel channel_name() const {
        return static_cast<HeightChannel>(channel_ + static_cast<int>(HeightChannel::red));
    }

  private:
    ChannelRanges seen_;
    std::optional<Layout> layout_;
    Range range_;
    int channel_ = 0;
    bool chosen_ = false;  ///< The user named the channel.
};

}  // namespace wf::render
