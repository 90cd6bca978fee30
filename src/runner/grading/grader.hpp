#pragma once

#include <chrono>
#include <optional>

#include "check/grading/results.hpp"
#include "check/grading/roster.hpp"
#include "runner/grading/output.hpp"
#include "runner/program_report.hpp"

namespace wf::runner {

/// One program of a class, or of a folder.
struct ProgramEntry {
    std::string name;
    std::string problem;           ///< Why there is nothing to run.
    std::filesystem::path folder;  ///< All in it is this program's. Empty if only `sources` are.
    std::vector<std::filesystem::path> sources;
};

/// The sources in one student's folder make one program, unless several of them have a `main`.
std::vector<ProgramEntry> programs_among(const std::vector<check::Submission>& submissions);

struct GradingOptions {
    Confinement confinement = Confinement::sandbox;
    std::vector<std::string> nvcc_options;
    std::vector<std::string> arguments;  ///< Each program is run with these, and may read the files among them.
    std::string input;                   ///< And reads this from its stdin.
    std::chrono::milliseconds time_limit{};
    std::optional<check::Tolerance> tolerance;
};

/// Holds programs to what a reference prints and to the arrays that it fetches.
class Grader {
  public:
    /// Runs the reference twice. Throws Cancelled, and an Error if it would not pass itself.
    Grader(const std::filesystem::path& reference, GradingOptions options, const std::stop_token& stop);

    /// Whatever becomes of the program, it gets a report. Throws only Cancelled.
    ProgramReport grade(const ProgramEntry& entry, const std::stop_token& stop) const;

  private:
    struct Outcome;

    Outcome run(const ProgramEntry& entry, int times, const std::stop_token& stop) const;
    void compare(Outcome& outcome) const;

    GradingOptions options_;
    std::optional<ExpectedOutput> output_;
    std::vector<check::Result> results_;
    bool launches_ = false;
};

}  // namespace wf::runner
