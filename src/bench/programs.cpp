#include <fmt/format.h>

#include "bench/sections.hpp"
#include "core/files.hpp"
#include "core/text.hpp"
#include "runner/program_report.hpp"

namespace wf::bench {
namespace {

/// Adds two arrays as often as its argument says, and prints the most memory that it has held, in KiB.
constexpr std::string_view vector_sum = R"(#include <initializer_list>
#include <cstdio>
#include <cstdlib>
__global__ void add(const float* left, float* sum, int count) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) sum[i] += left[i];
}
int main(int, char** argv) {
    const int count = 1000;
    float numbers[count] = {}, *left, *sum;
    for (float** array : {&left, &sum}) {
        cudaMalloc(array, sizeof numbers);
        cudaMemcpy(*array, numbers, sizeof numbers, cudaMemcpyHostToDevice);
    }
    for (int turn = atoi(argv[1]); turn > 0; --turn) add<<<4, 256>>>(left, sum, count);
    cudaMemcpy(numbers, sum, sizeof numbers, cudaMemcpyDeviceToHost);
    char line[200];
    for (FILE* status = fopen("/proc/self/status", "r"); fgets(line, sizeof line, status);)
        if (int peak; sscanf(line, "VmHWM: %d", &peak) == 1) printf("%d", peak);
}
)";

std::vector<Measurement> measure_programs(const runner::Workspace& workspace, const Options& options) {
    const std::filesystem::path file = workspace.folder() / "vector_sum.cu";
    // The comment makes a text that has never been built.
    const auto edit = [&] {
        write_file(file,
                   fmt::format("// {}\n{}", std::chrono::system_clock::now().time_since_epoch().count(), vector_sum));
    };
    const auto peak_megabytes = [&](int launches) {
        std::string printed;
        const runner::ProgramReport report = runner::run_program(
            {{file}},
            {.command = {.line = {std::to_string(launches)},
                         .on_output = [&](runner::Stream /*either*/, std::string_view text) { printed += text; }}},
            {});
        if (!report.report.findings.empty() || !report.report.statistics)
            throw Error("The benchmark's program did not run to its end.");
        return to_number<double>(printed).value() * 1024 / 1e6;
    };
    const auto nvcc_alone = [&] {
        const runner::Toolchain& tools = workspace.tools();
        const runner::Captured built =
            workspace.capture({tools.nvcc, "-ccbin", tools.compiler, file, "-o", workspace.folder() / "plain"}, {});
        if (built.status != 0) throw Error("nvcc failed: " + built.text);
    };
    const auto after_edit = [&] {
        edit();
        peak_megabytes(1);
    };
    const std::vector<double> seconds =
        median_seconds({after_edit, [&] { peak_megabytes(1); }, nvcc_alone}, options.quick ? 1 : 5);
    const int few = options.quick ? 20 : 20'000;
    const double early = peak_megabytes(few);
    const double late = peak_megabytes(5 * few);
    return {{"nvcc_build", "nvcc's own build", seconds[2] * 1e3, "ms"},
            {"run_edited", "From an edited source to findings", seconds[0] * 1e3, "ms"},
            {"run_over_nvcc", "That over nvcc's build", seconds[0] / seconds[2], "x", at_most(1.5)},
            {"run_unchanged", "From an unchanged source to findings", seconds[1] * 1e3, "ms"},
            {"early_memory", fmt::format("Its memory after {} launches", few), early, "MB"},
            {"late_memory", fmt::format("Its memory after {} launches", 5 * few), late, "MB"},
            {"late_over_early_memory", "The second over the first", late / early, "x", at_most(1.05)}};
}

}  // namespace

std::vector<BenchSection> program_sections(const Options& options) {
    BenchSection section{.title = "A whole program: a sum of 1,000 numbers"};
    std::optional<runner::Workspace> workspace;
    try {
        workspace.emplace();
    } catch (const Error& missing) {
        section.skipped = missing.what();
        return {section};
    }
    section.rows = measure_programs(*workspace, options);
    return {section};
}

}  // namespace wf::bench
