#pragma once

#include <memory>

#include "compile/program.hpp"
#include "core/view.hpp"
#include "play/player.hpp"

namespace wf::inspect {

/// One frame of one program: what every observed run is about.
struct Subject {
    std::shared_ptr<const compile::Program> program;
    scene::Settings settings;
    View view;
    play::Moment moment;

    /// The same with the layout's format and range written in, so that no trial run is needed.
    Subject pinned_to(const Layout& layout) const;
    /// The same frame of the program compiled with `-G`. Throws SceneError.
    Subject for_debugging() const;
};

}  // namespace wf::inspect
