#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "support/process.hpp"
#include "support/scratch.hpp"

namespace wf {
namespace {

using ::testing::HasSubstr;

class TraceCommand : public ::testing::Test {
  protected:
    TraceCommand() {
        folder.write("product.cu", R"(// @launch block=2x2 grid=2x1
// @buffer a[2][3] init={1, 2, 3, 4, 5, 6}
// @buffer b[3][4] init=index
// @buffer c[2][4] output
__constant__ float gain = 0.5f;
__global__ void product(const float* a, const float* b, float* c) {
    __shared__ float rows[2][3];
    int y = threadIdx.y, col = blockIdx.x * 2 + threadIdx.x;
    for (int k = threadIdx.x; k < 3; k += 2) rows[y][k] = a[y * 3 + k];
    __syncthreads();
    float sum = 0;
    for (int k = 0; k < 3; ++k) sum += rows[y][k] * b[k * 4 + col];
    c[y * 4 + col] = gain * sum;
})");
    }

    test::Outcome trace(std::vector<std::string> arguments) const {
        arguments.insert(arguments.begin(), "trace");
        return test::warpfield(arguments, {}, folder.path());
    }

    /// Expects the fields of `expected` among those that it prints.
    void expect_fields(std::vector<std::string> arguments, std::string_view expected, int status = 0) const {
        arguments.emplace_back("--json");
        const test::Outcome outcome = trace(arguments);
        ASSERT_EQ(outcome.status, status) << outcome.err;
        const auto printed = nlohmann::json::parse(outcome.out);
        const auto fields = nlohmann::json::parse(expected);
        for (const auto& [name, value] : fields.items()) EXPECT_EQ(printed.at(name), value) << name;
    }

    test::Scratch folder;
};

TEST_F(TraceCommand, GivesAnElementsValueWriterAndSources) {
    expect_fields({"product.cu", "c[1][2]"}, R"({
        "value": 49, "block": [1, 0, 0], "thread": [0, 1, 0], "line": 13, "complete": true, "guessed_shapes": [],
        "sources": {"a": [[1, 0], [1, 1], [1, 2]], "b": [[0, 2], [1, 2], [2, 2]]},
        "shared_sources": {"rows": [[1, 0], [1, 1], [1, 2]]}, "constant_sources": {"gain": [[]]}})");
    EXPECT_EQ(trace({"product.cu", "c[1][2]"}).out, R"(Kernel product, with a grid of 2x1 and blocks of 2x2.
c[1][2] = 49
Written by thread (0, 1) of block 1, on line 13:
  c[y * 4 + col] = gain * sum;
Computed from:
  a[1][0..2]  (3 elements)
  b[0..2][2]  (3 elements)
  gain  (constant memory)
  rows[1][0..2]  (3 elements; shared memory)
)");
}

TEST_F(TraceCommand, GivesAnInputsReaders) {
    expect_fields({"product.cu", "a[1][2]"}, R"({"value": 6, "block": null, "thread": null, "sources": {}, "readers":
        [{"block": [0, 0, 0], "thread": [0, 1, 0]}, {"block": [1, 0, 0], "thread": [0, 1, 0]}]})");
    EXPECT_THAT(trace({"product.cu", "b[2][3]"}).out,
                HasSubstr("Read by 2 threads:\n  threads (1, 0..1) of block 1\n"));
}

TEST_F(TraceCommand, StepsABlock) {
    expect_fields({"product.cu", "block(1).thread(1,1)", "--step", "1"},
                  R"({"barrier_lines": [10], "reads": {"a": [[1, 1]]}, "writes": {"rows": [[1, 1]]}})");
    expect_fields({"product.cu", "block(1).rows[1][1]", "--step", "0"}, R"({"value": null, "thread": null})");
    expect_fields({"product.cu", "block(1).rows[1][1]", "--step", "1"}, R"({"value": 5, "sources": {"a": [[1, 1]]}})");
}

TEST_F(TraceCommand, TakesAFormulaAndAPixel) {
    expect_fields({"--formula", "k = 2 [0..9]; k x", "pixel(17,3)", "--size", "32x8"},
                  R"({"index": [3, 17], "block": [1, 0, 0], "thread": [1, 3, 0], "constant_sources": {"k": [[]]}})");
}

TEST_F(TraceCommand, AnswersDespiteAFaultAndSpellsOutAnInfinity) {
    folder.write("stray.cu", R"(// @launch block=4 grid=1
// @buffer a[4] init=index
// @buffer c[4] output
__global__ void invert(const float* a, float* c) { c[threadIdx.x] = 1 / a[threadIdx.x + 1]; })");
    expect_fields({"stray.cu", "c[3]"}, R"({"value": "inf", "sources": {}})", 1);
    EXPECT_THAT(trace({"stray.cu", "c[3]"}).err, HasSubstr("past the end of 'a'"));
}

TEST_F(TraceCommand, NamesTheChoicesAndTheGuesses) {
    const std::vector<std::pair<std::vector<std::string>, std::string>> refusals{
        {{"product.cu", "d[0]"}, "Choose from a[2][3], b[3][4], c[2][4], gain, rows[2][3]."},
        {{"product.cu", "c[2][0]"}, "Choose from c[0][0] to c[1][3]."},
        {{"product.cu", "block(0)", "--step", "3"}, "Choose from 0 to 2."},
        {{"product.cu", "c[0][0]", "--step", "1"}, "--step is for a block"},
        {{"product.cu"}, "what to trace"}};
    for (const auto& [arguments, words] : refusals) {
        const test::Outcome outcome = trace(arguments);
        EXPECT_EQ(outcome.status, 2) << words;
        EXPECT_THAT(outcome.err, HasSubstr(words));
    }
    expect_fields({"gaussian", "pixel(3,3)", "--size", "32x32"}, R"({"launch": 2, "guessed_shapes": []})");
    folder.write("vague.cu",
                 "// @launch block=4 grid=1\n// @buffer c[4] output\n__global__ void k(const float* a, float* c) { "
                 "c[threadIdx.x] = a[threadIdx.x]; }");
    expect_fields({"vague.cu", "c[1]"}, R"({"guessed_shapes": ["a"]})");
}

TEST_F(TraceCommand, FollowsASlidesTimeAndGivesAnUnwrittenOutputNoValue) {
    folder.write("slide.cu",
                 "// @launch block=4 grid=1\n// @buffer c[5] output\n// @view time=2\n"
                 "__global__ void k(float* c, float t) { c[threadIdx.x] = t * threadIdx.x; }");
    expect_fields({"slide.cu", "c[3]"}, R"({"value": 6, "mistakes": []})");
    expect_fields({"slide.cu", "c[3]", "--time", "1"}, R"({"value": 3})");
    expect_fields({"slide.cu", "c[4]"}, R"({"value": null})");
}

}  // namespace
}  // namespace wf
