#pragma once

#include <memory>

#include "sim/generate/machine_code.hpp"
#include "sim/program.hpp"

namespace wf::sim {

class PathStart;
class Variants;

/// Lets runs of ops become loops of machine code, which keep their values in registers. The code is generated once a
/// run has proved busy. The ops stay, and give the same results, faults and work either way. If it is
/// `observed`, its `BatchObserver`s are told the same too.
void fuse_runs(DecodedKernel& program, bool observed);

/// Stands in for the handler of an op at which generated code may start. It tries the path from there, then the run of
/// arithmetic from there, and then the op alone.
class FusedRun {
  public:
    explicit FusedRun(const Op& first);
    FusedRun(FusedRun&&) = delete;
    ~FusedRun();

    const Op* run(Interpreter& interpreter);
    /// While a path is being followed, whose code will mostly take the place of the arithmetic's own.
    const Op* run_for_path(Interpreter& interpreter);
    PathStart* path_start() const { return path_start_.get(); }

  private:
    friend void fuse_routine(DecodedKernel& program, Routine& routine, InstructionSet set, bool observed);

    const Op* run_arithmetic(Interpreter& interpreter);

    const Op& first_;
    const Handler interpret_;
    std::unique_ptr<PathStart> path_start_;
    std::unique_ptr<Variants> arithmetic_;
};

}  // namespace wf::sim
