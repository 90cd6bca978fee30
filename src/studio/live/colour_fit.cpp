#include "studio/live/colour_fit.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "picture/values.hpp"
#include "play/trial.hpp"

namespace wf::studio {
namespace {

/// An odd stride, so that the sample does not keep to a few columns.
std::size_t sampling_stride(std::size_t count) { return count / 50'000 | 1U; }

/// Without the outermost few: those beside a pole, as that of 1/r, would leave all the others one colour.
std::optional<Range> bulk_of(std::vector<double> values) {
    std::erase_if(values, [](double value) { return !std::isfinite(value); });
    if (values.empty()) return std::nullopt;
    const auto ranked = [&](std::size_t rank) {
        std::ranges::nth_element(values, values.begin() + static_cast<std::ptrdiff_t>(rank));
        return values[rank];
    };
    return Range{ranked(values.size() / 200), ranked(values.size() - 1 - values.size() / 200)};
}

}  // namespace

std::optional<Range> fitted_colours(const Frame& frame) {
    const std::size_t area = frame.layout.size.area();
    const auto width = static_cast<std::size_t>(frame.layout.size.width);
    std::vector<double> sample;
    for (std::size_t index = 0; index < area; index += sampling_stride(area))
        sample.push_back(values_at(frame, {static_cast<int>(index % width), static_cast<int>(index / width)})[0]);
    const std::optional<Range> bulk = bulk_of(std::move(sample));
    if (!bulk || !std::isnormal(bulk->high - bulk->low)) return std::nullopt;
    auto [low, high] = *bulk;
    // A wave swings as far each way, so its 0 belongs in the middle of the colours.
    if (const double reach = std::max(-low, high); 2 * std::min(-low, high) > reach) {
        low = -reach;
        high = reach;
    }
    const double step = std::pow(10.0, std::floor(std::log10((high - low) / 5)));
    return Range{std::floor(low / step) * step, std::ceil(high / step) * step};
}

Range range_to_show(std::span<const float> values, Range usual) {
    std::vector<double> sample;
    for (std::size_t index = 0; index < values.size(); index += sampling_stride(values.size()))
        sample.push_back(values[index]);
    const std::optional<Range> bulk = bulk_of(std::move(sample));
    if (!bulk) return usual;
    const auto [low, high] = *bulk;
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
    if (shown.preview) return;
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
