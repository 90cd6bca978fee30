#pragma once

#include "launch/executor.hpp"
#include "play/player.hpp"

namespace wf::play {

/// Rewrites the messages of bad accesses in the source's terms, such as `tile[8][0]`: an executor knows only bytes.
/// The first that concerns a variable waits for the program's `-G` build, which has the declarations.
void name_elements(RunReport& report, const Player& player);

}  // namespace wf::play
