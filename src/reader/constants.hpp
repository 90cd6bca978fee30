#pragma once

#include <vector>

#include "reader/cuda/code.hpp"
#include "reader/cuda/outline.hpp"

namespace wf::reader {

/// What `Settings::constants` comes to for one source. Names that are controls or are not there drop out.
struct ConstantChanges {
    Constants macros;                ///< Macros that the source defines otherwise, or lacks.
    Constants variables;             ///< `const` variables at its top level.
    std::vector<Replacement> edits;  ///< Their new initialisers.
};

/// `code` was read with no macros replaced. Throws SceneError for a value that is not a number.
ConstantChanges find_constant_changes(const Code& code, const Constants& wanted);

}  // namespace wf::reader
