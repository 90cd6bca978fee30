#include "studio/inspect/checkup.hpp"

#include "inspect/failures.hpp"
#include "studio/lull.hpp"

namespace wf::studio {

void Checkup::update(const Focus& focus) {
    if (!focus.subject.program) {
        worker_.cancel();
        asked_ = {};
        survey_.reset();
        return;
    }
    if (focus.outdates(asked_)) {
        asked_ = focus.subject;
        worker_.submit([this, subject = asked_](const std::stop_token& stop) -> inspect::Survey {
            // While a slider is dragged or a word is typed, the cores belong to the picture.
            wait_for_a_lull(250, stop);
            try {
                return inspect::survey(subject, {.stop = stop, .debug_program = builds_.of(subject)});
            } catch (const Error& error) {
                return {{.findings =
                             inspect::findings_of(error, inspect::Kind::compile, subject.program->scene.source.name)}};
            }
        });
    }
    if (std::optional<inspect::Survey> survey = worker_.take()) {
        survey_ = std::make_shared<const inspect::Survey>(std::move(*survey));
        surveyed_ = asked_;
    }
}

}  // namespace wf::studio
