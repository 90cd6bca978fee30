#include "studio/live/alone_range.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "play/trial.hpp"

namespace wf::studio {

Range range_to_show(std::span<const float> values, Range usual) {
    std::vector<float> finite;
    std::ranges::copy_if(values, std::back_inserter(finite), [](float value) { return std::isfinite(value); });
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
    if (alone.empty()) return fitted_.reset();
    if (!shown.picture || !shown.heights || shown.program->settings.alone != alone) return;
    if (fitted_.lock() == shown.program) return;
    fitted_ = shown.program;
    const Range whole = document.whole_range().value_or(Range{});
    document.view.range = range_to_show(shown.picture->download().heights, whole);
}

}  // namespace wf::studio
