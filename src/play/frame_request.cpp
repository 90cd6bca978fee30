#include "play/frame_request.hpp"

#include <algorithm>

namespace wf::play {

FrameRequest FrameRequest::pinned_to(const Layout& layout) const {
    FrameRequest pinned = *this;
    // The layout is the shown array's, which need not be the picture.
    const bool of_picture = program->scene.has_picture && view.buffer.empty() && !program->scene.vertex_height;
    if (program->scene.kind == scene::Kind::kernel && of_picture) pinned.settings.format = layout.format;
    pinned.view.range = view.range.value_or(layout.range);
    return pinned;
}

Moment FrameRequest::early_moment() const {
    Moment early = moment;
    if (program->scene.stateful) early.time = std::min(moment.time, Time(1, 2));
    return early;
}

}  // namespace wf::play
