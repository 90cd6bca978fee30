#include "play/subject.hpp"

#include <algorithm>

namespace wf::play {

Subject Subject::pinned_to(const Layout& layout) const {
    Subject pinned = *this;
    if (program->scene.kind == scene::Kind::kernel) pinned.settings.format = layout.format;
    pinned.view.range = view.range.value_or(layout.range);
    return pinned;
}

Subject Subject::for_debugging() const {
    Subject debug = *this;
    compile::Options options = program->options;
    options.debug = true;
    // Newer architectures go through another compiler, whose code the probes cannot read.
    options.architecture = compile::Options().architecture;
    if (!program->options.debug) debug.program = compile::build(program->scene.source, program->settings, options);
    return debug;
}

Moment Subject::early_moment() const {
    Moment early = moment;
    if (program->scene.stateful) early.time = std::min(moment.time, Time(1, 2));
    return early;
}

}  // namespace wf::play
