#include "studio/inspect/background_overlay.hpp"

#include "check/frame.hpp"

namespace wf::studio {

void BackgroundOverlay::update(const LiveFrame& live_frame, Wanted wanted) {
    const bool inspected = needs_inspection(wanted.overlay);
    if (!inspected) wanted = {wanted.overlay, wanted.writes || wanted.overlay != Overlay::none};
    if (!live_frame.request.program || wanted == Wanted()) {
        worker_.cancel();
        asked_ = {};
        wanted_ = {};
        result_ = {};
        return;
    }
    const bool outdated = live_frame.outdates_shown(asked_);
    if (outdated) {
        asked_ = live_frame.request;
        writes_current_ = false;
    }
    if (wanted != wanted_ || (outdated && wanted.writes)) {
        wanted_ = std::move(wanted);
        worker_.submit([request = asked_, asked_for = wanted_, known = writes_current_ ? result_.writes : nullptr](
                           const std::stop_token& stop) { return draw(request, asked_for, {known}, stop); });
    }
    if (std::optional<Result> result = worker_.take()) {
        result_ = std::move(*result);
        writes_current_ = wanted_.writes;
    }
}

BackgroundOverlay::Result BackgroundOverlay::draw(const play::FrameRequest& request, const Wanted& wanted,
                                                  Result result, const std::stop_token& stop) {
    try {
        if (wanted.writes && !result.writes)
            result.writes = std::make_shared<const inspect::WriteMap>(
                check::map_shown(check::record_watchable(request, {stop}), stop));
    } catch (const SceneError& error) {
        return {.annotation = {.legend = {.title = "No map. " + error.diagnostics().front().message}}};
    }
    if (needs_inspection(wanted.overlay)) {
        if (wanted.inspection)
            result.annotation =
                draw_inspection_overlay(*wanted.inspection, wanted.array, wanted.overlay, wanted.finding);
    } else if (wanted.overlay != Overlay::none) {
        result.annotation = draw_grid_overlay(*result.writes, wanted.overlay);
    }
    return result;
}

}  // namespace wf::studio
