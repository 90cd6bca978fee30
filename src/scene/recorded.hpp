#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "core/time.hpp"
#include "launch/sequence.hpp"
#include "picture/view.hpp"

namespace wf::scene {

/// What a whole program did, to be shown in place of the scene that its file would be read as. Nothing is launched for
/// it: its arrays hold what the run left in them.
struct Recorded {
    std::string title;
    /// One launch, to be watched. A film has none.
    std::shared_ptr<const LaunchSequence> sequence;
    /// As they are shown, with packed rows. Each has the name of one of the sequence's.
    std::vector<Array> arrays;
    /// The bytes of one of `arrays`. Only in a film do they depend on the time. Any thread may call it.
    std::function<std::vector<std::byte>(std::size_t array, Time)> contents;
    View view;
};

}  // namespace wf::scene
