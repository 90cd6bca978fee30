#include "studio/memory/background_memory.hpp"

#include "check/frame.hpp"

namespace wf::studio {

std::shared_ptr<const inspect::Survey> survey_frame(const play::FrameRequest& request, const std::stop_token& stop) {
    return std::make_shared<const inspect::Survey>(check::record_watchable(request, {stop}).sequence, stop);
}

void BackgroundMemory::update(const play::FrameRequest& request, const MemoryView& view) {
    take_results();
    const bool changed = request.program != surveyed_.program || request.settings != surveyed_.settings ||
                         request.view != surveyed_.view;
    if (request.program && (changed || (request.moment != surveyed_.moment && !busy()))) {
        surveyed_ = request;
        surveyor_.submit([request](const std::stop_token& stop) { return survey_frame(request, stop); });
    }
    const MemoryView wanted{.select = view.select, .step = view.step};
    if (!survey_ || traced_ == wanted) return;
    traced_ = wanted;
    tracer_.submit([survey = survey_, wanted](const std::stop_token& stop) -> Traced {
        try {
            inspect::parse_selection(wanted.select, *survey);
        } catch (const Error& error) {
            // An edit may have taken the selected array away.
            return {diagram::take_snapshot(survey, {.step = wanted.step}, stop), error.what()};
        }
        return {diagram::take_snapshot(survey, wanted, stop)};
    });
}

void BackgroundMemory::take_results() {
    try {
        if (std::optional<Traced> traced = tracer_.take()) {
            snapshot_ = std::move(traced->snapshot);
            trouble_ = std::move(traced->trouble);
        }
        if (auto survey = surveyor_.take()) {
            survey_ = std::move(*survey);
            traced_.reset();
        }
    } catch (const std::exception& error) {
        survey_.reset();
        snapshot_.reset();
        trouble_ = error.what();
    }
}

void BackgroundMemory::clear() {
    surveyor_.cancel();
    tracer_.cancel();
    surveyed_ = {};
    survey_.reset();
    snapshot_.reset();
    trouble_.clear();
}

}  // namespace wf::studio
