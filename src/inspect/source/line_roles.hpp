#pragma once

#include <vector>

#include "inspect/source/listing.hpp"

namespace wf::inspect {

/// What an instruction of a `-G` program is to its source.
struct LineRole {
    const SourceFile* file = nullptr;  ///< Null in a library.
    int line = 0;
    bool starts_line = false;  ///< Running it means running the line once more.
    /// A branch of an `if`, a loop or a `switch`, rather than one within `&&`, `||` or `?:`.
    bool chooses_statement = false;
};

/// For each function of the module, for each instruction.
using LineRoles = std::vector<std::vector<LineRole>>;

/// Line tables say no more than the line, so the kind of a branch comes from its shape and the line's words.
LineRoles find_line_roles(const ptx::Module& module, const Listing& listing);

}  // namespace wf::inspect
