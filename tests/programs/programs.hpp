#pragma once

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "support/process.hpp"
#include "support/scratch.hpp"

namespace wf::test {

/// Runs `warpfield` in a folder of its own, with an empty cache of built programs.
class ProgramTest : public ::testing::Test {
  protected:
    Outcome command(const std::vector<std::string>& arguments) const {
        return warpfield(arguments, environment(), folder.path());
    }
    Environment environment() const { return {{"XDG_CACHE_HOME", cache.path()}}; }

    /// `warpfield run`, which also fills `report`.
    Outcome run_file(const std::string& file, const std::vector<std::string>& more = {}) {
        std::vector<std::string> arguments{"run", "--report", "report.json", file};
        arguments.insert(arguments.end(), more.begin(), more.end());
        Outcome outcome = command(arguments);
        EXPECT_TRUE(exists(folder / "report.json")) << outcome.err;
        report = nlohmann::json::parse(read(folder / "report.json"));
        return outcome;
    }
    Outcome run_text(const std::string& text, const std::vector<std::string>& more = {}) {
        folder.write("program.cu", text);
        return run_file("program.cu", more);
    }

    /// Each finding of the report as `kind:line`.
    std::vector<std::string> findings() const {
        std::vector<std::string> all;
        for (const nlohmann::json& finding : report.at("findings"))
            all.push_back(finding.at("kind").get<std::string>() + ":" + finding.at("line").dump());
        return all;
    }

    Scratch folder;
    Scratch cache;
    nlohmann::json report;
};

inline std::string known_program(const std::string& name) {
    return std::filesystem::absolute("tests/data/programs/" + name);
}

/// Launch n adds n to each of 8 by 4 numbers, of which the first is then printed.
inline constexpr const char* counting_program = R"(#include <cstdio>
#include <cstdlib>
__global__ void add(int* sums, int step) { sums[threadIdx.y * 8 + threadIdx.x] += step; }
int main(int argc, char** argv) {
    int *sums, result[32];
    cudaMalloc(&sums, sizeof result);
    cudaMemset(sums, 0, sizeof result);
    for (int step = 1; step <= (argc > 1 ? atoi(argv[1]) : 3); ++step) add<<<1, dim3(8, 4)>>>(sums, step);
    cudaMemcpy(result, sums, sizeof result, cudaMemcpyDeviceToHost);
    printf("sum %d\n", result[0]);
    cudaFree(sums);
}
)";

}  // namespace wf::test
