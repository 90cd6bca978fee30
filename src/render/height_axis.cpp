#include "render/height_axis.hpp"

#include <algorithm>
#include <cmath>

#include "picture/values.hpp"

namespace wf::render {
namespace {

/// Another channel takes over only when it is clearly livelier, or the surface would flicker between two.
constexpr double takeover_ratio = 2;
/// How many spans past a stated range the axis may grow. A pole would otherwise flatten everything else.
constexpr double growth_limit = 2;

/// Widened to round numbers, and centred on zero if it swings both ways, so that it seldom has to change.
Range rounded_range(double low, double high) {
    if (low < 0 && high > 0 && std::max(high, -low) < 3 * std::min(high, -low)) {
        high = std::max(high, -low);
        low = -high;
    }
    const double step = round_step(high - low, 10);
    constexpr double slack = 0.02;
    return {std::floor(low / step + slack) * step, std::ceil(high / step - slack) * step};
}

Range fitted_range(const ChannelRange& seen, const Layout& layout, const View& view) {
    const Range usual = colour_range(layout, view);
    const auto [low, high] = std::minmax(usual.low, usual.high);
    if (seen.lowest > seen.highest) return {low, high};

    const bool inside = seen.lowest >= low && seen.highest <= high;
    const bool flat = seen.highest - seen.lowest <= 1e-6 * std::max(std::abs(seen.lowest), std::abs(seen.highest));
    const bool stated = layout.colour_mapped() && view.range;
    if (inside && (stated || flat)) return {low, high};
    if (!stated && !flat) {
        const Range fitted = rounded_range(seen.lowest, seen.highest);
        return inside ? Range{std::max(fitted.low, low), std::min(fitted.high, high)} : fitted;
    }
    const double reach = growth_limit * (high - low);
    return rounded_range(std::clamp(seen.lowest, low - reach, low), std::clamp(seen.highest, high, high + reach));
}

}  // namespace

void HeightAxis::include(const ChannelRanges& ranges, const Layout& layout, const View& view) {
    // A picture that is resized keeps its axis, but another array starts afresh.
    const bool same =
        layout_ && (layout.of_array || layout_->of_array ? *layout_ == layout : layout_->format == layout.format);
    if (!same) *this = {};
    layout_ = layout;
    const bool undecided = seen_[channel_].variance == 0;
    for (std::size_t i = 0; i < seen_.size(); ++i) {
        seen_[i] = {std::min(seen_[i].lowest, ranges[i].lowest), std::max(seen_[i].highest, ranges[i].highest),
                    std::max(seen_[i].variance, ranges[i].variance)};
    }
    const auto liveliest = std::ranges::max_element(seen_.begin(), seen_.begin() + 3, {}, &ChannelRange::variance);
    if (view.channel != HeightChannel::automatic) {
        channel_ = static_cast<int>(view.channel) - static_cast<int>(HeightChannel::red);
    } else if (undecided || chosen_ || liveliest->variance > takeover_ratio * seen_[channel_].variance) {
        channel_ = static_cast<int>(liveliest - seen_.begin());
    }
    chosen_ = view.channel != HeightChannel::automatic;
    range_ = fitted_range(seen_[channel_], layout, view);
}

}  // namespace wf::render
