#include "studio/inspect/mapper.hpp"

namespace wf::studio {

void Mapper::update(const Focus& focus, Wish wish) {
    const bool surveyed = needs_survey(wish.overlay);
    if (!surveyed) wish = {wish.overlay, wish.writes || wish.overlay != Overlay::none};
    if (!focus.subject.program || wish == Wish()) {
        worker_.cancel();
        asked_ = {};
        wish_ = {};
        result_ = {};
        return;
    }
    const bool outdated = focus.outdates(asked_);
    if (outdated) {
        asked_ = focus.subject;
        writes_current_ = false;
    }
    if (wish != wish_ || (outdated && wish.writes)) {
        wish_ = std::move(wish);
        worker_.submit([subject = asked_, wanted = wish_, known = writes_current_ ? result_.writes : nullptr](
                           const std::stop_token& stop) { return draw(subject, wanted, {known}, stop); });
    }
    if (std::optional<Result> result = worker_.take()) {
        result_ = std::move(*result);
        writes_current_ = wish_.writes;
    }
}

Mapper::Result Mapper::draw(const play::Subject& subject, const Wish& wish, Result result,
                            const std::stop_token& stop) {
    try {
        if (wish.writes && !result.writes)
            result.writes = std::make_shared<const inspect::WriteMap>(inspect::map_writes(subject, stop));
    } catch (const SceneError& error) {
        return {.annotation = {.legend = {.title = "No map. " + error.diagnostics().front().message}}};
    }
    if (needs_survey(wish.overlay)) {
        if (wish.survey) result.annotation = draw_survey_overlay(*wish.survey, wish.overlay, wish.finding);
    } else if (wish.overlay != Overlay::none) {
        result.annotation = draw_grid_overlay(*result.writes, wish.overlay);
    }
    return result;
}

}  // namespace wf::studio
