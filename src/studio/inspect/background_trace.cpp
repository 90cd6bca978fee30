#include "studio/inspect/background_trace.hpp"

namespace wf::studio {

void BackgroundTrace::choose(std::optional<TraceStart> start) {
    start_ = start;
    asked_ = {};
    if (start) return;
    worker_.cancel();
    chosen_.reset();
}

void BackgroundTrace::update(const LiveFrame& live_frame) {
    if (!live_frame.request.program) choose(std::nullopt);
    if (start_ && live_frame.outdates_shown(asked_)) {
        // The user may have moved to another lane since.
        if (chosen_ && chosen_->trace && asked_.program && !busy())
            start_ = std::holds_alternative<Pixel>(*start_) ? TraceStart(chosen_->pixel.value())
                                                            : TraceStart(chosen_->thread());
        asked_ = live_frame.request;
        worker_.submit([request = asked_, start = *start_](const std::stop_token& stop) {
            return choose_thread(request, start, stop);
        });
    }
    if (std::optional<ChosenThread> chosen = worker_.take()) chosen_ = std::move(chosen);
}

}  // namespace wf::studio
