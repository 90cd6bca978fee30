#pragma once

#include <memory>

#include "compile/program.hpp"
#include "play/player.hpp"

namespace wf::lab {

/// One frame of one version of a scene: what the lab measures.
struct Subject {
    std::shared_ptr<const compile::Program> program;
    scene::Settings settings;
    View view;
    play::Moment moment;

    /// A scene with state replays from its start for every measurement, so it is taken in its first half second.
    play::Moment early_moment() const {
        play::Moment early = moment;
        if (program->scene.stateful) early.time = std::min(moment.time, Time(1, 2));
        return early;
    }
};

}  // namespace wf::lab
