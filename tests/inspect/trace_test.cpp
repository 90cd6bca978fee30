#include <fmt/format.h>
#include <fmt/ranges.h>

#include "inspect/kernels.hpp"
#include "inspect/maps/write_map.hpp"
#include "inspect/trace/thread_path.hpp"

namespace wf::test {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;

struct Traced {
    inspect::WarpTrace trace;
    inspect::ThreadPath path;

    std::vector<std::string> index() const {
        std::vector<std::string> rows;
        rows.reserve(path.index.size());
        for (const inspect::IndexStep& step : path.index)
            rows.push_back(step.formula + " | " + step.numbers + " | " + step.result);
        return rows;
    }
    std::vector<std::string> results() const {
        std::vector<std::string> rows;
        for (const inspect::PathLine& line : path.lines)
            if (!line.results.empty()) rows.push_back(fmt::format("{}: {}", line.line, fmt::join(line.results, ", ")));
        return rows;
    }
    std::vector<inspect::LaneMask> masks_on(int line) const {
        std::vector<inspect::LaneMask> masks;
        for (const inspect::TraceStep& step : trace.steps)
            if (step.line == line) masks.push_back(step.lanes);
        return masks;
    }
};

Traced trace_pixel(const scene::Source& source, Pixel pixel) {
    const play::RecordedFrame frame = play::record(request_of(source));
    const inspect::WriteMap map = check::map_shown(frame);
    Traced traced{inspect::trace_warp(frame.sequence, map.writer(pixel))};
    traced.path = inspect::follow_thread(traced.trace, map.numbering.place(map.writer(pixel)).lane(), frame.shown,
                                         map.element(pixel));
    return traced;
}

TEST(ThreadPath, FillsTheIndexArithmeticIn) {
    EXPECT_THAT(trace_pixel(case_named("sheared_wave"), {53, 20}).index(),
                ElementsAre("x = blockIdx.x * blockDim.x + threadIdx.x | 8 * 16 + 5 | 133",
                            "y = blockIdx.y * blockDim.y + threadIdx.y | 1 * 16 + 4 | 20",
                            "row_length = gridDim.x * blockDim.x | 31 * 16 | 496",
                            "pixel = rgba + 4 * (y * row_length + x) | rgba + 4 * (20 * 496 + 133) | ",
                            "pixel[0] |  | writes pixel (53, 20)"));
}

TEST(ThreadPath, FindsTheStoreAmongTheStatementsOfOneLine) {
    const auto index_of = [](std::string_view body, int element) {
        return trace_pixel(source_of(fmt::format(
                               "// @launch block=4 grid=3\n// @buffer other[12]\n// @buffer out[24] output\n"
                               "__global__ void k(int* other, int* out) {{ int i = blockIdx.x * 4 + threadIdx.x; {} }}",
                               body)),
                           {element, 0})
            .index();
    };
    for (const std::string_view body : {"out[i] = 1;", "other[11 - i] = 2; if (i < 12) { out[i] = 1; }",
                                        "for (int k = 0; k < 2; ++k) out[i] += k;", "out[i] = 1; out[i + 12] = 2;"})
        EXPECT_THAT(index_of(body, 2),
                    ElementsAre("i = blockIdx.x * 4 + threadIdx.x | 0 * 4 + 2 | 2", "out[i] | out[2] | writes out[2]"))
            << body;
    // The text alone does not tell which of the two it was.
    EXPECT_THAT(index_of("if (i > 5) out[i + 12] = 1; else out[i] = 2;", 2), ::testing::IsEmpty());
}

TEST(ThreadPath, NamesElementsAndListsMembersInTheirOrder) {
    const Traced traced =
        trace_pixel(painter("uchar4 a = input[x];\n int3 b = make_int3(1, 2, x);\n out[y * width + x].x = a.x + b.z;",
                            "size=16x16", ", const uchar4* input"),
                    {7, 0});
    EXPECT_THAT(traced.results(), Contains(::testing::HasSubstr("reads input[7]")));
    EXPECT_THAT(traced.results(), Contains(::testing::HasSubstr("b.x = 1, b.y = 2, b.z = 7")));
}

TEST(ThreadPath, NamesTheElementsOfArraysAndTilesByTheirSubscripts) {
    const Traced traced = trace_pixel(source_of(R"(// @launch block=4x2 grid=1
// @buffer in[2][4] init=index
// @buffer turned[4][2] output
__global__ void turn(const float* in, float* turned) {
    __shared__ float tile[2][5];
    int x = threadIdx.x, y = threadIdx.y;
    tile[y][x] = in[y * 4 + x];
    __syncthreads();
    turned[x * 2 + y] = tile[y][x];
})"),
                                      {1, 3});
    EXPECT_THAT(traced.results(), Contains("7: reads in[1][3], writes tile[1][3]"));
    EXPECT_EQ(traced.index().back(), "turned[x * 2 + y] | turned[3 * 2 + 1] | writes turned[3][1]");
    EXPECT_EQ(traced.path.element, 7U);
}

TEST(ThreadPath, ShowsTheRoundOfALoopThatWroteThePixel) {
    const Traced traced = trace_pixel(
        painter("for (int i = x; i < width * height; i += 32)\n out[i].x = 1;", "size=10x10 block=32 grid=1"), {7, 6});
    EXPECT_THAT(traced.index(), ElementsAre(::testing::StartsWith("x = "), "i = x |  | 3", "i += 32 |  | 67",
                                            "out[i].x | out[67].x | writes pixel (7, 6)"));
}

TEST(ThreadPath, NamesValuesThroughLoopsCallsAndStructs) {
    const Traced traced = trace_pixel(source_of(R"(// @launch size=32x2 block=32x2
__device__ float halved(float value) {
    float half = value / 2;
    return half;
}
__global__ void paint(uchar4* out, int width) {
    int x = threadIdx.x;
    float sum = 0;
    for (int k = 0; k < x; ++k)
        sum += halved(k + 1);
    float2 both = make_float2(sum, -1);
    int third = x / 3;
    out[threadIdx.y * width + x] = make_uchar4(both.x, third, 0, 0);
})"),
                                      {2, 1});
    EXPECT_THAT(traced.results(),
                ElementsAre("6: width = 32", "7: x = 2", "8: sum = 0.0", "9: k = 0", "2: value = 1.0", "3: half = 0.5",
                            "10: sum = 0.5", "9: k = 1", "2: value = 2.0", "3: half = 1.0", "10: sum = 1.5", "9: k = 2",
                            ::testing::HasSubstr("both.x = 1.5"), "12: third = 0", "13: writes pixel (2, 1)"));
}

TEST(ThreadPath, GoesThroughAFieldsGeneratedKernel) {
    const Traced traced = trace_pixel(source_of("// @launch size=20x20\n__device__ float field(float x, float y, float "
                                                "t) {\n float sum = x + y;\n return sum; }"),
                                      {17, 0});
    EXPECT_THAT(traced.results(), Contains("3: sum = 1.7"));
    EXPECT_THAT(traced.index(), Contains(::testing::HasSubstr("1 * 16 + 1 | 17")));
}

TEST(WarpTrace, MasksLanesAtBranchesButNotWithinExpressions) {
    const Traced traced = trace_pixel(
        painter("int v = x > 3 ? y : x;\n if (x < 4)\n v = 1;\n else\n v = 2;\n out[y * width + x].x = v;"), {0, 0});
    EXPECT_THAT(traced.masks_on(5), ElementsAre(0xffffffff));
    EXPECT_THAT(traced.masks_on(7), ElementsAre(0x000f000f));
    EXPECT_THAT(traced.masks_on(9), ElementsAre(0xfff0fff0));
    EXPECT_THAT(traced.masks_on(10), ElementsAre(0xffffffff));
    const std::size_t stop = traced.trace.next_at(10, 0).value();
    const inspect::Assignment v = traced.trace.variables_after(stop).back();
    EXPECT_EQ(v.variable.name, "v");
    EXPECT_EQ(v.bits[3], 1U);
    EXPECT_EQ(v.bits[4], 2U);
    EXPECT_FALSE(traced.trace.next_at(10, stop));
}

TEST(WarpTrace, SeesWhatEarlierBlocksLeftInAnAtomic) {
    const Traced traced = trace_pixel(
        painter("int slot = atomicAdd(count, 1);\n out[x].x = slot;", "size=8x1 block=1x1", ", int* count"), {5, 0});
    EXPECT_THAT(traced.results(), Contains(::testing::StartsWith("5: slot = 5")));
}

TEST(WarpTrace, KeepsOnlyTheStartOfAVeryLongWay) {
    const Traced traced = trace_pixel(
        painter("out[x].x = 1;\n for (int k = 0; k < 30000; ++k)\n out[x].y += k;", "size=1x1 block=1x1"), {0, 0});
    EXPECT_TRUE(traced.trace.truncated);
    EXPECT_EQ(traced.trace.steps.size(), inspect::WarpTrace::max_steps);
}

}  // namespace
}  // namespace wf::test
