#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <fstream>
#include <map>
#include <sstream>

#include <hwy/targets.h>
#include "conformance/suite.hpp"
#include "nvrtc/nvrtc.hpp"
#include "support/backends.hpp"
#include "support/scratch.hpp"

namespace wf::conformance {
namespace {

constexpr auto kernel_files =
    std::to_array<std::string_view>({"integers", "floats", "halves", "maths", "control", "memory", "warps", "groups",
                                     "textures", "surfaces", "random"});

std::string source_of(std::string_view file) {
    return file == "random" ? random_kernels(1, 40) : test::read(fmt::format("tests/conformance/kernels/{}.cu", file));
}

std::string ptx_of(const std::string& source, bool debug) {
    return nvrtc::compile_cuda(test::read("tests/conformance/kernels/prelude.cuh") + source,
                               {.debug = debug, .fmad = false});
}

std::map<std::string, std::vector<std::uint64_t>> recorded_results() {
    std::map<std::string, std::vector<std::uint64_t>> recorded;
    std::istringstream file(test::read("tests/conformance/gpu_results.txt"));
    for (std::string line; std::getline(file, line);) {
        std::istringstream words(line);
        std::string name;
        words >> name >> std::hex;
        for (std::uint64_t value = 0; words >> value;) recorded[name].push_back(value);
    }
    return recorded;
}

void expect_same_results(const Case& test, const Results& simulated, const Results& real) {
    EXPECT_EQ(simulated.size(), real.size()) << test.name;
    for (std::size_t row = 0; row < std::min(simulated.size(), real.size()); ++row) {
        std::vector<std::string> wrong;
        EXPECT_EQ(simulated[row].size(), real[row].size()) << test.name;
        for (std::size_t i = 0; i < std::min(simulated[row].size(), real[row].size()); ++i) {
            if (test.agrees(simulated[row][i], real[row][i])) continue;
            wrong.push_back(fmt::format("[{}] {:x}, GPU {:x}", i, simulated[row][i], real[row][i]));
        }
        EXPECT_TRUE(wrong.empty()) << fmt::format(
            "{} result {}: {} differ; {}", test.name, row, wrong.size(),
            fmt::join(std::span(wrong).first(std::min<std::size_t>(wrong.size(), 6)), "; "));
    }
}

/// Runs a source on both, and appends the GPU's digests to `record` unless that is null.
void compare_with_gpu(const std::string& source, bool debug, const char* record) {
    const std::string ptx = ptx_of(source, debug);
    const auto gpu = gpu::make_executor(test::gpu_device(), {.guards = false});
    const auto real = gpu->load(ptx);
    std::vector<std::pair<Case, Results>> runs;
    for (const Case& test : cases_of(source)) {
        runs.emplace_back(test, run_case(*gpu, *real, test));
        if (record == nullptr) continue;
        std::ofstream(record, std::ios::app)
            << fmt::format("{} {:x}\n", test.name, fmt::join(digest(test, runs.back().second), " "));
    }
    for (const auto& executor :
         {sim::make_executor(), std::unique_ptr<Executor>(gpu::make_executor(test::gpu_device(), {.guards = true}))}) {
        SCOPED_TRACE(executor->backend() == Backend::sim ? "simulator" : "guarded GPU");
        // Guards refuse surface instructions, which no scene has.
        if (executor->backend() == Backend::gpu && source.find("surf2D") != std::string::npos) continue;
        const auto module = executor->load(ptx);
        for (const auto& [test, results] : runs)
            EXPECT_NO_THROW(expect_same_results(test, run_case(*executor, *module, test), results));
    }
}

class Conformance : public ::testing::TestWithParam<std::tuple<std::string_view, bool>> {
  protected:
    const std::string source = source_of(std::get<0>(GetParam()));
    const bool debug = std::get<1>(GetParam());
};

// The optimised and the -G build must both give what the GPU gave for the optimised one.
TEST_P(Conformance, SimulatorMatchesTheRecordedGpu) {
    const auto recorded = recorded_results();
    const std::string ptx = ptx_of(source, debug);
    // SSE2 is like a web page's instruction set: no fused multiply-add, and no use of rounding modes.
    for (const std::int64_t left_out : std::array<std::int64_t, 2>{HWY_SSE2 - 1, 0}) {
        hwy::DisableTargets(left_out);
        const auto executor = sim::make_executor();
        SCOPED_TRACE(executor->description());
        const auto module = executor->load(ptx);
        for (const Case& test : cases_of(source)) {
            std::vector<std::uint64_t> kept;
            EXPECT_NO_THROW(kept = digest(test, run_case(*executor, *module, test)));
            ASSERT_TRUE(recorded.contains(test.name)) << test.name << " has not been recorded on a GPU.";
            expect_same_results(test, {kept}, {recorded.at(test.name)});
        }
    }
}

// Approximate instructions too.
TEST_P(Conformance, GeneratedCodeGivesTheInterpretersVeryBits) {
    const std::string ptx = ptx_of(source, debug);
    const auto results_of = [&](std::uint64_t runs_before_generating) {
        const auto executor = sim::make_executor({.threads = 1, .runs_before_generating = runs_before_generating});
        const auto module = executor->load(ptx);
        std::map<std::string, Results> all;
        for (const Case& test : cases_of(source)) all[test.name] = run_case(*executor, *module, test);
        return all;
    };
    const auto interpreted = results_of(UINT64_MAX);
    for (const std::int64_t left_out : std::array<std::int64_t, 2>{0, HWY_AVX2 - 1}) {
        hwy::DisableTargets(left_out);
        for (const auto& [name, results] : results_of(0))
            expect_same_results({.name = name + (left_out == 0 ? "" : " without AVX-512")}, results,
                                interpreted.at(name));
    }
    hwy::DisableTargets(0);
}

// With WARPFIELD_RECORD=FILE this also appends the lines of gpu_results.txt to that file.
TEST_P(Conformance, SimulatorAndGuardedGpuMatchThisGpu) {
    WF_NEEDS_GPU();
    compare_with_gpu(source, debug, debug ? nullptr : std::getenv("WARPFIELD_RECORD"));
}

INSTANTIATE_TEST_SUITE_P(Of, Conformance, ::testing::Combine(::testing::ValuesIn(kernel_files), ::testing::Bool()),
                         [](const auto& which) {
                             return fmt::format("{}{}", std::get<0>(which.param),
                                                std::get<1>(which.param) ? "_debug" : "");
                         });

TEST(ConformanceSuite, MoreRandomKernelsMatchThisGpu) {
    WF_NEEDS_GPU();
    for (unsigned seed = 2; seed < 6; ++seed) compare_with_gpu(random_kernels(seed, 50), seed == 2, nullptr);
}

}  // namespace
}  // namespace wf::conformance
