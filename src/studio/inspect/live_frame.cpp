#include "studio/inspect/live_frame.hpp"

#include <algorithm>

#include "scene/playing.hpp"
#include "studio/live/live_scene.hpp"

namespace wf::studio {

LiveFrame LiveFrame::of(const LiveScene& live, const Document& document, const Clock& clock) {
    LiveFrame live_frame{{live.program(), document.settings, document.view}, clock.playing()};
    if (!live.program()) return live_frame;
    // The document may still name an array that an edit has taken away.
    live_frame.request.view.buffer =
        live.shown().array && live.shown().program == live.program() && !document.view.buffer.empty()
            ? live.shown().array->name
            : "";
    const scene::Scene& scene = live.program()->scene;
    // A scene with state is replayed for every observed run, so only its first moments are within reach.
    if (scene.stateful)
        live_frame.request.moment.time = std::min(clock.now(), Time(1, 4));
    else if (scene::changes_with_time(scene, document.settings))
        live_frame.request.moment.time = clock.now();
    live_frame.request.moment.mouse = live.mouse;
    return live_frame;
}

bool LiveFrame::outdates(const play::FrameRequest& earlier) const {
    return request.program != earlier.program || request.settings != earlier.settings ||
           (!playing && request.moment.time != earlier.moment.time);
}

}  // namespace wf::studio
