#pragma once

#include <string>
#include <vector>

#include "inspect/memory/history.hpp"

namespace wf::diagram {

/// The start of a line, with spaces for its tabs and no other control characters.
std::string printable(std::string_view text);

struct SourceLine {
    int number = 0;
    std::string code;
    std::string comment;  ///< One that ends the line.
};

/// The lines of each function of the main source that the block ran, in their order.
std::vector<SourceLine> excerpt_of(const LaunchSequence& sequence, const inspect::BlockHistory& history);

}  // namespace wf::diagram
