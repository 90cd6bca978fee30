#pragma once

#include <gtest/gtest.h>

#include <array>
#include <cstring>
#include <string>
#include <string_view>
#include <vector>

#include "nvrtc/nvrtc.hpp"
#include "sim/executor.hpp"

namespace wf::sim {

struct Trial {
    LaunchShape shape{.grid = {1}, .block = {32}};
    std::size_t words = 0;  ///< Of the output; by default one for each thread.
    bool debug = false;
    Options options;
    std::stop_token stop;
};

struct TrialResult {
    std::vector<int> out;
    RunReport report;
};

/// Runs `extern "C" __global__ void k(int* out)`.
inline TrialResult run_ptx(std::string_view ptx, const Trial& trial) {
    const auto executor = make_executor(trial.options);
    std::vector<int> out(trial.words != 0 ? trial.words : trial.shape.grid.count() * trial.shape.block.count());
    const auto buffer = executor->allocate("out", out.size() * sizeof(int));
    executor->load(ptx)->launch("k", trial.shape, std::array<Argument, 1>{buffer.get()}, trial.stop);
    buffer->read(std::as_writable_bytes(std::span(out)));
    return {std::move(out), executor->finish()};
}

/// `KERNEL {` opens the kernel, and `TID` is a thread's number in a one-dimensional grid. Lines count from the
/// source's first.
inline std::string trial_ptx(std::string_view source, bool debug = false) {
    return nvrtc::compile_cuda(
        "#define KERNEL extern \"C\" __global__ void k(int* out)\n"
        "#define TID int(blockIdx.x * blockDim.x + threadIdx.x)\n#line 1\n" +
            std::string(source),
        {.debug = debug});
}

inline TrialResult run_cuda(std::string_view source, const Trial& trial = {}) {
    return run_ptx(trial_ptx(source, trial.debug), trial);
}

template <typename Function>
std::vector<int> tabulate(int count, Function function) {
    std::vector<int> values;
    values.reserve(count);
    for (int i = 0; i < count; ++i) values.push_back(static_cast<int>(function(i)));
    return values;
}

/// Runs one test body on optimised code and on `-G` code.
class BothBuilds : public testing::TestWithParam<bool> {
  protected:
    static TrialResult run(std::string_view source, Trial trial = {}) {
        trial.debug = GetParam();
        return run_cuda(source, trial);
    }

    /// The output of a run that must have no fault.
    static std::vector<int> output(std::string_view source, const Trial& trial = {}) {
        TrialResult result = run(source, trial);
        for (const Fault& fault : result.report.faults) ADD_FAILURE() << to_string(fault);
        return std::move(result.out);
    }
};

}  // namespace wf::sim

#define WF_ON_BOTH_BUILDS(Suite)                         \
    INSTANTIATE_TEST_SUITE_P(As, Suite, testing::Bool(), \
                             [](const auto& build) { return build.param ? "debug" : "optimised"; })
