#pragma once

#include <map>
#include <memory>
#include <stop_token>
#include <string>
#include <vector>

#include "check/report_text.hpp"
#include "runner/findings/kernels.hpp"
#include "runner/run.hpp"

namespace wf::runner {

/// One row of a run's timeline.
struct TimelineStep {
    recording::Step::Kind kind = recording::Step::Kind::allocate;
    std::string title;    ///< `cudaMemcpy`, or the kernel's name.
    std::string details;  ///< `4,000 bytes, host → left`
    std::string file;     ///< Empty for the first source.
    int line = 0;
    std::uint64_t stream = 0;
    // Of a launch:
    std::uint64_t number = 0;
    LaunchShape shape;
    bool kept = false;
};

/// All that is known of a whole program after it was asked to run.
struct ProgramReport {
    inspect::Report report;
    std::shared_ptr<const Run> run;  ///< Null if it could not be built.
    bool checked = true;
    std::vector<TimelineStep> timeline;
    std::uint64_t launch_count = 0;
    std::map<std::uint64_t, WatchedLaunch> watched;
};

/// How to run a whole program.
struct RunOptions {
    recording::Request request;
    Command command;  ///< Its line holds only the program's arguments.
    /// Hears what the compilers printed, once they have succeeded.
    std::function<void(const BuiltProgram&)> on_built;
    std::function<void()> on_ended;  ///< The program has ended, and its launches are about to be watched.
};

/// Builds, runs and checks the user's own program. If `stop` is triggered once it runs, the report has what was seen
/// until then. Throws Cancelled and Error.
ProgramReport run_program(const ProgramSources& sources, const RunOptions& options, const std::stop_token& stop);

/// The steps of that, for a caller that has a workspace of its own.
ProgramReport report_of(const std::shared_ptr<const Run>& run, bool checked, const std::stop_token& stop);
ProgramReport report_of_failures(const Run& unbuilt, const BuiltProgram& built);

/// `500 launches. 1 was watched thread by thread, and all were checked for bad accesses.`
std::string coverage_of(const ProgramReport& report);

// As `check`'s own, with the launches and the exit status.
std::string to_text(const ProgramReport& report, check::Graded graded);
std::string to_json(const ProgramReport& report, check::Graded graded);

}  // namespace wf::runner
