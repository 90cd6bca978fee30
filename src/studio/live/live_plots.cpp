#include "studio/live/live_plots.hpp"

#include <utility>

namespace wf::studio {

void LivePlots::update(const ShownFrame& shown, const View& view) {
    take_readings();
    if (!shown.picture || !shown.array || !has_plots(view)) {
        taken_ = {};
        history_ = {};
        return;
    }
    const Layout& layout = shown.picture->layout();
    // The frame under way when a plot was switched on has no heights.
    if (shown.heights != layout.has_heights) return;
    const View plotted{.range = view.range, .section = view.section, .watch = view.watch};
    const Subject& newest = asked_.empty() ? taken_ : asked_.back();
    if (shown.serial == newest.serial && plotted == newest.view) return;
    if (!reader_) reader_.emplace();
    if (reader_->full()) return;
    reader_->start(*shown.picture, plotted);
    asked_.push_back(
        {shown.serial, plotted, layout, shown.program, shown.array->name, shown.settings, shown.moment.time});
    take_readings();
}

void LivePlots::take_readings() {
    while (reader_) {
        const std::optional<Readings> readings = reader_->take();
        if (!readings) return;
        const Subject before = std::exchange(taken_, std::move(asked_.front()));
        asked_.pop_front();
        if (taken_.program != before.program || taken_.array != before.array) history_ = {};
        history_.add(*readings, taken_.time.seconds(), taken_.layout, taken_.view);
        if (taken_.settings != before.settings) history_.forget_ranges();
    }
}

}  // namespace wf::studio
