#include <fmt/format.h>

#include "bench/sections.hpp"
#include "reader/read_scene.hpp"

namespace wf::bench {
namespace {

/// A kernel that calls that many device functions, each of which calls another, with a `main` that launches it.
scene::Source source_with_functions(int count) {
    std::string text = "__device__ float step0(float v) { return v; }\n";
    std::string calls;
    for (int i = 1; i < count; ++i) {
        text += fmt::format("__device__ float step{0}(float v) {{ return step{1}(v) * 0.5f + {0}; }}\n", i, i / 2);
        calls += fmt::format("    v += step{}(v);\n", i);
    }
    text += fmt::format(R"(__global__ void paint(float* out, int width, int height) {{
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height) return;
    float v = x;
{}    out[y * width + x] = v;
}}
int main() {{
    float* out;
    cudaMalloc(&out, 64 * 64 * sizeof(float));
    paint<<<dim3(4, 4), dim3(16, 16)>>>(out, 64, 64);
}}
)",
                        calls);
    return {.name = "long.cu", .text = std::move(text)};
}

}  // namespace

std::vector<BenchSection> reading_sections(const Options& options) {
    const int few = options.quick ? 3 : 300;
    const scene::Source shorter = source_with_functions(few);
    const scene::Source longer = source_with_functions(10 * few);
    const std::vector<double> seconds = median_seconds(
        {[&] { reader::read_scene(shorter); }, [&] { reader::read_scene(longer); }}, options.quick ? 1 : 11);
    return {{.title = "Reading a source, without compiling it",
             .rows = {{"read_short", fmt::format("{} device functions", few), seconds[0] * 1e3, "ms"},
                      {"read_long", fmt::format("{} device functions", 10 * few), seconds[1] * 1e3, "ms"},
                      // Linear is 10. The rest is room for look-ups in sorted tables, and for the caches.
                      {"read_long_over_short", "ten times the functions", seconds[1] / seconds[0], "x", at_most(13)}}}};
}

}  // namespace wf::bench
