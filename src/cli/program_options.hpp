#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "cli/scene_options.hpp"
#include "runner/program_report.hpp"
#include "runner/shown.hpp"

namespace wf::cli {

/// What the commands that can run a whole program have in common.
struct ProgramOptions {
    bool run = false;
    std::uint64_t launch = 0;       ///< 0 if none was chosen.
    std::vector<std::string> nvcc;  ///< Options for it.
    std::vector<std::string> more_files;

    /// Throws UsageError if there are options for a program, but no `--run`.
    void check_usage() const;
    /// What follows `--` on the command line.
    static std::vector<std::string>& arguments();
};

/// `-I`, `-D` and the like.
void declare_nvcc_options(CLI::App& command, ProgramOptions& options);

enum class PicksLaunch { no, yes };

/// `--run`, and the options that go with it.
void declare_program_options(CLI::App& command, ProgramOptions& options, PicksLaunch picks);

/// The one file that the scene options name, and `--with`. Throws UsageError.
runner::ProgramSources sources_of(const SceneOptions& scene, const ProgramOptions& options);

/// What the scene options say of the array that is shown.
runner::StatedLooks looks_of(const SceneOptions& scene);
/// Runs the program with its stdout sent to stderr, since ours is for the command's own result.
runner::RunOptions beside_our_output(recording::Request request);

}  // namespace wf::cli
