#pragma once

#include "reader/reference/counterparts.hpp"

namespace wf::reader {

/// The submission's launch for that one of the reference's, without its arguments.
/// The block and the grid are its own where it gives them for this
/// problem, and otherwise the reference's. Where neither will do, a note says what was guessed.
LaunchSpec shape_like(const Reading& reading, const Counterpart& own, std::size_t index, const Settings& settings);

}  // namespace wf::reader
