#pragma once

#include <filesystem>
#include <stop_token>
#include <string>
#include <vector>

#include "runner/workspace.hpp"

namespace wf::runner {

/// The `-G` build of one source's device code. Its object carries it in a section, and so does the executable.
struct DebugUnit {
    bool relocatable = false;
    std::string log;  ///< The compiler's warnings.
    std::string ptx;
};

/// Adds the unit to the object. Throws Error.
void finish_object(const Workspace& workspace, const std::filesystem::path& object, const DebugUnit& unit,
                   const std::filesystem::path& scratch_file, const std::stop_token& stop);

/// Of an executable or a library. Empty if it has none.
std::vector<DebugUnit> debug_units_of(const Workspace& workspace, const std::filesystem::path& object,
                                      const std::stop_token& stop);

}  // namespace wf::runner
