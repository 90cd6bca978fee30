#include "studio/live/alone_range.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "play/trial.hpp"

namespace wf::studio {

Range range_to_show(std::span<const float> values, Range usual) {
    std::vector<float> finite;
    // An odd stride, so that the sample does not keep to a few columns.
    const std::size_t stride = values.size() / 50'000 | 1U;
    for (std::size_t index = 0; index < values.size(); index += stride)
        if (std::isfinite(values[index])) finite.push_back(values[index]);
    if (finite.empty()) return usual;
    // The few pixels beside a pole, as that of 1/r, would leave all the others one colour.
    const auto ranked = [&](std::size_t rank) {
        std::ranges::nth_element(finite, finite.begin() + static_cast<std::ptrdiff_t>(rank));
        return static_cast<double>(finite[rank]);
    };
    const double low = ranked(finite.size() / 200);
    const double high = ranked(finite.size() - 1 - finite.size() / 200);
    const bool within = low >= usual.low && high <= usual.high;
    if ((within && (low == high || high - low >= (usual.high - usual.low) / 4)) || (low == 0 && high == 0))
        return usual;
    const double reach = play::round_bound(std::max(-low, high));
    return {low < 0 ? -reach : 0, high > 0 ? reach : 0};
}

void AloneRange::update(Document& document, const ShownFrame& shown) {
    const std::string& alone = document.settings.alone;
    if (alone.empty() || !shown.picture || !shown.heights || shown.program->settings.alone != alone) {
        uniform_ = false;
        return;
    }
    // Reading a whole frame back is too slow to do for each one.
    constexpr std::chrono::milliseconds pause(400);
    const bool first = fitted_.lock() != shown.program;
    const auto now = std::chrono::steady_clock::now();
    if (!first && (shown.serial == serial_ || now - looked_at_ < pause)) return;
    fitted_ = shown.program;
    serial_ = shown.serial;
    looked_at_ = now;

    const std::vector<float> values = shown.picture->download().heights;
    uniform_ = std::ranges::adjacent_find(values, std::not_equal_to()) == values.end();
    if (!first && document.view.range != range_) return;
    const Range fit = range_to_show(values, first ? document.whole_range().value_or(Range{}) : range_);
    range_ = first ? fit : Range{std::min(fit.low, range_.low), std::max(fit.high, range_.high)};
    document.view.range = range_;
}

}  // namespace wf::studio
