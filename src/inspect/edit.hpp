#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/geometry.hpp"
#include "lexer/tokens.hpp"

namespace wf::inspect {

/// The grid that a launch needs.
struct NeededGrid {
    int line = 0;  ///< Of the launch.
    Dim3 blocks;
    Dim3 covered;  ///< The elements of one block, along each axis of the grid.
};

/// A change to the main source that may remove a finding. It has not been tried.
struct Proposal {
    std::vector<Replacement> replacements;
    std::string fix;                 ///< The same in words, if the finding's own do not say it.
    std::string cause;               ///< What it shows about the mistake, if it works.
    std::optional<NeededGrid> grid;  ///< A further change, to be written in whatever way the launch is.
};

/// A line as it reads after an edit.
struct EditedLine {
    int number = 0;
    std::string text;
};

/// A change to the main source that compiled, and removed its finding.
struct Edit {
    std::vector<Replacement> replacements;
    std::vector<EditedLine> lines;
};

}  // namespace wf::inspect
