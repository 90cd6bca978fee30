#pragma once

#include <memory>

#include "compile/program.hpp"
#include "picture/view.hpp"
#include "play/player.hpp"

namespace wf::play {

/// One frame of one program: what a check observes and the lab measures.
struct FrameRequest {
    std::shared_ptr<const compile::Program> program;
    scene::Settings settings;
    View view;
    Moment moment;

    /// The same with the layout's format and range written in, so that no trial run is needed.
    FrameRequest pinned_to(const Layout& layout) const;
    /// A scene with state replays from its start for every measurement, so it is taken in its first half second.
    Moment early_moment() const;
};

}  // namespace wf::play
