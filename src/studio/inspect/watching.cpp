#include "studio/inspect/watching.hpp"

#include <algorithm>

#include "studio/live.hpp"

namespace wf::studio {

Focus Focus::of(const Live& live, const Document& document, const Clock& clock) {
    Focus focus{{live.program(), document.settings, document.view}, clock.playing()};
    if (!live.program()) return focus;
    const scene::Scene& scene = live.program()->scene;
    // A scene with state is replayed for every observed run, so only its first moments are within reach.
    if (scene.stateful)
        focus.subject.moment.time = std::min(clock.now(), Time(1, 4));
    else if (scene.uses_time)
        focus.subject.moment.time = clock.now();
    focus.subject.moment.mouse = live.mouse;
    return focus;
}

bool Focus::outdates(const play::Subject& earlier) const {
    return subject.program != earlier.program || subject.settings != earlier.settings ||
           (!playing && subject.moment.time != earlier.moment.time);
}

std::shared_ptr<const compile::Program> DebugBuilds::of(const play::Subject& subject) {
    const std::scoped_lock lock(mutex_);
    if (subject.program != optimised_) {
        debug_ = subject.for_debugging().program;
        optimised_ = subject.program;
    }
    return debug_;
}

}  // namespace wf::studio
