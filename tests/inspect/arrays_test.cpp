#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "inspect/kernels.hpp"

namespace wf::test {
namespace {

using inspect::Kind;
using ::testing::HasSubstr;

/// A kernel over 1,000 elements, whose `body` starts on line 7.
scene::Source vector_kernel(std::string_view body, std::string_view launch = "block=256 grid=4") {
    return source_of(fmt::format(R"(// @launch {}
// @buffer a[n] init=random
// @buffer c[n] output
// @set n=1000
__global__ void work(const float* a, float* c, int n) {{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    {}
}})",
                                 launch, body));
}

/// A kernel over 20 rows of 28, whose `body` starts on line 7.
scene::Source matrix_kernel(std::string_view body, std::string_view launch = "block=8x8 grid=4x3") {
    return source_of(fmt::format(R"(// @launch {}
// @buffer a[rows][cols] init=random
// @buffer c[rows][cols] output
// @set rows=20 cols=28
__global__ void work(const float* a, float* c, int rows, int cols) {{
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    {}
}})",
                                 launch, body));
}

scene::Source histogram(std::string_view update) {
    return source_of(fmt::format(R"(// @launch block=64 grid=2
// @buffer values[128] init=index
// @buffer bins[16] output
__global__ void count(const int* values, int* bins) {{
    int bin = values[blockIdx.x * 64 + threadIdx.x] % 10;
    {}
}})",
                                 update));
}

scene::Source reduction(std::string_view barrier, std::string_view store) {
    return source_of(fmt::format(R"(// @launch block=64 grid=4
// @buffer in[256] init=random
// @buffer sums[4] output
__global__ void reduce(const float* in, float* sums) {{
    __shared__ float part[64];
    int t = threadIdx.x;
    part[t] = in[blockIdx.x * 64 + t];
    __syncthreads();
    for (int step = 32; step > 0; step /= 2) {{
        if (t < step) part[t] += part[t + step];
        {}
    }}
    {}
}})",
                                 barrier, store));
}

scene::Source product() { return scene::read_source("tests/data/arrays/tiled_product.cu"); }

scene::Source product_with(std::string_view old_text, std::string_view new_text) {
    scene::Source source = product();
    source.text.replace(source.text.find(old_text), old_text.size(), new_text);
    return source;
}

TEST(Arrays, CorrectKernelsOfAFirstCourseHaveNoFinding) {
    const std::vector<scene::Source> correct{
        vector_kernel("if (i < n) c[i] = 2 * a[i];"),
        vector_kernel("for (; i < n; i += gridDim.x * blockDim.x) c[i] = a[i];", "block=64 grid=3"),
        vector_kernel("if (i < n) c[i] = i == 0 ? 0 : __int_as_float(0x7f800000);"),
        matrix_kernel("if (x < cols && y < rows) c[y * cols + x] = a[y * cols + x] + x / cols;"),
        matrix_kernel("int i = y * gridDim.x * blockDim.x + x;\n if (i < rows * cols) c[i] = i;"),
        histogram("atomicAdd(&bins[bin], 1);"),
        reduction("__syncthreads();", "if (t == 0) sums[blockIdx.x] = part[0];"),
        reduction("__syncthreads();", "sums[blockIdx.x] = part[0];"),
        product(),
        source_of("#include <cstdio>\n__global__ void hello() { printf(\"Hello from %d\\n\", threadIdx.x); }"),
        source_of(R"(// @launch block=4 grid=1
// @buffer keys[8] init={1, 2, 8, 7, 6, 5, 4, 3} output
__global__ void sort(int* keys) {
    for (int round = 0; round < 8; ++round) {
        int i = 2 * threadIdx.x + round % 2;
        if (i < 7 && keys[i] > keys[i + 1]) { int kept = keys[i]; keys[i] = keys[i + 1]; keys[i + 1] = kept; }
        __syncthreads();
    }
})"),
        source_of(R"(// @launch block=8 grid=1
// @buffer items[8] output
struct Item { char tag; double weight; };
__global__ void fill(Item* items) { Item item; item.tag = 1; item.weight = 2; items[threadIdx.x] = item; })"),
    };
    for (const scene::Source& source : correct) {
        const inspect::Report report = check::check_scene(source);
        EXPECT_TRUE(finds(report, {})) << source.text;
        EXPECT_TRUE(report.statistics) << source.text;
    }
}

struct ArrayMistake {
    std::string name;
    scene::Source source;
    Counts counts;
    int line = 0;
    std::vector<std::string> words;  ///< In the first finding's message or fix.
};
std::ostream& operator<<(std::ostream& stream, const ArrayMistake& mistake) { return stream << mistake.name; }

std::vector<ArrayMistake> array_mistakes() {
    const std::string inside = "if (x < cols && y < rows) ";
    return {
        {"NoGuard",
         vector_kernel("c[i] = a[i];"),
         {{"out-of-bounds", 24}},
         7,
         {"reads a[1000], but 'a' runs from a[0] to a[999].", "covers 1,024 elements, but 'c' has 1,000",
          "if (i >= n) return;"}},
        {"GridRoundedDown",
         vector_kernel("if (i < n) c[i] = a[i];", "block=256 grid=3"),
         {{"unwritten", 232}},
         7,
         {"covers 768 of 1,000 elements of 'c'", "(1000 + 255) / 256 = 4"}},
        {"NoBlockOffset",
         vector_kernel("c[threadIdx.x] = a[threadIdx.x];"),
         {{"overwritten", 256}, {"unwritten", 744}},
         7,
         {"does not depend on blockIdx.x", "c[0] is written by thread 0 of block 0 and by thread 0 of block 1"}},
        {"LastElementSkipped",
         vector_kernel("if (i < n - 1) c[i] = a[i];"),
         {{"unwritten", 1}},
         7,
         {"No thread writes c[999]."}},
        {"NothingStored", vector_kernel(""), {{"unwritten", 1000}}, 5, {"No thread writes to 'c'."}},
        {"RootOfANegative",
         vector_kernel("if (i < n) c[i] = sqrtf(i - 2.0f);"),
         {{"not-finite", 2}},
         7,
         {"At c[0], sqrtf(-2)"}},
        {"UnsetSum",
         vector_kernel("float sum;\n if (i > 9) sum = 0;\n if (i < n) c[i] = sum;"),
         {{"uninitialised", 10}},
         9,
         {"before anything"}},
        {"RowsAsTheStride",
         matrix_kernel(inside + "c[y * rows + x] = a[y * cols + x];"),
         {{"row-stride", 0}, {"overwritten", 19 * 8}, {"unwritten", 19 * 8}},
         7,
         {"20 elements apart, but a row of 'c' has 28", "y * cols + x"}},
        {"GridAxesSwapped",
         matrix_kernel(inside + "c[y * cols + x] = 1;", "block=8x8 grid=3x4"),
         {{"unwritten", 4 * 20}},
         7,
         {"24 columns and 32 rows, but 'c' has 28 and 20"}},
        {"NeighbourBelow",
         matrix_kernel(inside + "c[y * cols + x] = a[(y + 1) * cols + x];"),
         {{"out-of-bounds", 28}},
         7,
         {"reads a[20][0], but 'a' runs from a[0][0] to a[19][27]."}},
        {"HistogramWithoutAtomics",
         histogram("bins[bin] += 1;"),
         {{"race", 128}, {"unwritten", 6}},
         6,
         {"bins[", "atomicAdd"}},
        {"ReductionLacksABarrier",
         reduction("", "if (t == 0) sums[blockIdx.x] = part[0];"),
         {{"race", any_count}},
         10,
         {" part["}},
        {"EveryBlockWritesTheFirstSum",
         reduction("__syncthreads();", "if (t == 0) sums[0] = part[0];"),
         {{"overwritten", 1}, {"unwritten", 3}},
         13,
         {"sums[0] is written by"}},
        {"TileReadTooSoon", product_with("__syncthreads();", ""), {{"race", any_count}}, 18, {" tile_a[0]["}},
        {"TileOverrun",
         product_with("k < TILE", "k <= TILE"),
         {{"out-of-bounds", any_count}},
         18,
         {"reads tile_b[8][0], but the shared array 'tile_b' runs from tile_b[0][0] to tile_b[7][7]."}},
        {"DynamicSharedTooSmall",
         vector_kernel("extern __shared__ float kept[];\n kept[threadIdx.x] = 1;\n if (i < n) c[i] = 1;",
                       "block=256 grid=4 shared=256"),
         {{"out-of-bounds", 4 * 192}},
         8,
         {"writes kept[64], but the shared array 'kept' runs from kept[0] to kept[63].", "shared=BYTES"}},
        {"GoalMissed",
         product_with("global_loads <= 4000", "global_loads <= 100"),
         {{"goal", 0}},
         7,
         {"Global loads: 1968 (goal: at most 100)", "shared memory"}},
    };
}

class OneArrayMistake : public ::testing::TestWithParam<ArrayMistake> {};

TEST_P(OneArrayMistake, IsCountedInElementsAndNamedAsTheSourceWould) {
    const ArrayMistake& mistake = GetParam();
    const inspect::Report report = check::check_scene(mistake.source);
    ASSERT_TRUE(finds(report, mistake.counts));
    EXPECT_EQ(report.findings[0].line, mistake.line);
    for (const std::string& words : mistake.words)
        EXPECT_THAT(words_of(report, report.findings[0].kind), HasSubstr(words));
    const std::string text = check::to_text(report, check::Graded::no);
    EXPECT_THAT(text,
                ::testing::Not(::testing::ContainsRegex("pixel|picture|colour|offset [0-9-]|byte [0-9-]|assumed")));
}

INSTANTIATE_TEST_SUITE_P(Arrays, OneArrayMistake, ::testing::ValuesIn(array_mistakes()),
                         [](const auto& test) { return test.param.name; });

TEST(Arrays, EachOutputGetsItsOwnFindingAndScratchArraysAreMappedToo) {
    const inspect::Inspection inspection = check::examine_frame(request_of(source_of(R"(// @launch block=8 grid=1
// @buffer low[8] output
// @buffer high[2][4] output
// @buffer notes[16]
__global__ void part(int* low, int* high, int* notes) {
    int i = threadIdx.x;
    if (i < 7) low[i] = i;
    if (i > 2) high[i] = i;
    notes[2 * i] = i;
})")));
    const std::vector<inspect::Finding>& findings = inspection.report.findings;
    ASSERT_EQ(findings.size(), 2U);
    EXPECT_EQ(std::pair(findings[0].array, findings[0].count), std::pair(std::string("low"), std::uint64_t{1}));
    EXPECT_EQ(std::pair(findings[1].array, findings[1].count), std::pair(std::string("high"), std::uint64_t{3}));
    EXPECT_EQ(inspection.writes_of("notes")->writers[10], 5U);
    EXPECT_EQ(inspection.writes_of("notes")->writers[11], inspect::no_thread);
}

TEST(Arrays, TheJsonListsThemAndHasNoSize) {
    const auto json = nlohmann::json::parse(check::to_json(check::check_scene(product()), check::Graded::no));
    EXPECT_TRUE(json["launch"]["size"].is_null());
    EXPECT_EQ(json["arrays"][2],
              nlohmann::json::parse(R"({"name": "c", "type": "float", "shape": [20, 28], "output": true})"));
    EXPECT_EQ(json["stats"]["global_loads"], 4 * 20 * 12 + 3 * 12 * 28);
}

}  // namespace
}  // namespace wf::test
