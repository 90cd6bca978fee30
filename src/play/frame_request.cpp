#include "play/frame_request.hpp"

#include <algorithm>

namespace wf::play {

FrameRequest FrameRequest::pinned_to(const Layout& layout) const {
    FrameRequest pinned = *this;
    const scene::Scene& scene = program->scene;
    // The layout is of what is shown, which need not be the picture as it is painted.
    const bool of_picture = scene.has_picture && view.buffer.empty() && !scene.vertex_height && !scene.floats_to_255;
    if (scene.kind == scene::Kind::kernel && of_picture) pinned.settings.format = layout.format;
    pinned.view.range = view.range.value_or(layout.range);
    return pinned;
}

Moment FrameRequest::early_moment() const {
    Moment early = moment;
    if (program->scene.stateful) early.time = std::min(moment.time, Time(1, 2));
    return early;
}

}  // namespace wf::play
