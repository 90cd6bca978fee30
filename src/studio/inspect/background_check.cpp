#include "studio/inspect/background_check.hpp"

#include "inspect/explain/failures.hpp"
#include "studio/debounce.hpp"

namespace wf::studio {

void BackgroundCheck::update(const LiveFrame& live_frame) {
    if (!live_frame.request.program) {
        worker_.cancel();
        asked_ = {};
        inspection_.reset();
        return;
    }
    if (live_frame.outdates(asked_)) {
        asked_ = live_frame.request;
        worker_.submit([this, request = asked_](const std::stop_token& stop) -> inspect::Inspection {
            // While a slider is dragged or a word is typed, the cores belong to the picture.
            debounce(250, stop);
            try {
                return inspect::examine(request, {.stop = stop, .debug_program = builds_.of(request)});
            } catch (const Error& error) {
                return {{.findings =
                             inspect::findings_of(error, inspect::Kind::compile, request.program->scene.source.name)}};
            }
        });
    }
    if (std::optional<inspect::Inspection> inspection = worker_.take()) {
        inspection_ = std::make_shared<const inspect::Inspection>(std::move(*inspection));
        inspected_ = asked_;
    }
}

}  // namespace wf::studio
