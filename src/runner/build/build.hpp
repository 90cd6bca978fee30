#pragma once

#include <filesystem>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "inspect/report.hpp"
#include "runner/workspace.hpp"

namespace wf::runner {

/// What a whole program is made from.
struct ProgramSources {
    /// Sources, objects and libraries; or one executable that `warpfield nvcc` has built.
    std::vector<std::filesystem::path> files;
    std::vector<std::string> options;  ///< For nvcc.
    /// What the first file holds in an editor, if that is not what it holds on disk.
    std::optional<std::string> first_text;
};

struct BuiltProgram {
    std::filesystem::path executable;        ///< Empty if there are `failures`.
    std::string log;                         ///< What the compilers printed.
    std::vector<inspect::Finding> failures;  ///< Each has the full path of its file.
    bool reused = false;
};

/// Builds into the workspace. Unless that is confined, a program whose files are unchanged is taken from the cache.
/// Throws as `run_command` does, and an Error for a file that cannot be read.
BuiltProgram build_program(const Workspace& workspace, const ProgramSources& sources, const std::stop_token& stop);

/// Whether the text defines `main`.
bool has_main(std::string_view text);

}  // namespace wf::runner
