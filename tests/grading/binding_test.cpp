#include "grading/submissions.hpp"

namespace wf::test {
namespace {

constexpr const char* difference_task = R"(// @launch block=32
// @buffer a[n] init=random
// @buffer b[n] init=random
// @buffer c[n] output
// @set n=100 scale=1.5
)";

constexpr const char* difference_kernel = R"(
__global__ void subtract(const float* a, const float* b, float* c, int n, float scale) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) c[i] = scale * (a[i] - b[i]);
}
)";

inspect::Report as_difference(const std::string& work, const scene::Settings& settings = {}) {
    return held_to(std::string(difference_task) + difference_kernel, work, {}, settings);
}

std::string difference_with(std::string_view parameters, std::string_view statement, std::string_view name = "mine") {
    return fmt::format("__global__ void {}({}) {{ int i = blockIdx.x * blockDim.x + threadIdx.x; {} }}\n", name,
                       parameters, statement);
}

TEST(Binding, GoesByPositionWhateverTheNames) {
    const char* misleading = "float* out, const float* previous, float* input, size_t width, double t";
    EXPECT_TRUE(gets(
        "pass", as_difference(difference_with(misleading, "if (i < width) input[i] = t * (out[i] - previous[i]);"))));
    EXPECT_TRUE(gets("fail", as_difference(edited(difference_kernel, "* a, const float* b", "* b, const float* a"))));
}

TEST(Binding, GoesByTypeWhereTheOrderIsAnother) {
    const std::string work = difference_with("int m, float k, float* z, const float* x, const float* y",
                                             "if (i < m) z[i] = k * (x[i] - y[i]);");
    EXPECT_TRUE(gets("pass", as_difference(work)));
    EXPECT_TRUE(gets("fail", as_difference(edited(work, "i < m", "i < m - 1")), "z[99]"));
}

TEST(Binding, IgnoresWhatTheWorkStatesAboutItsOwnInputs) {
    const std::string own = "// @buffer a[4] init=absent.npy\n// @set n=4 scale=0\n";
    EXPECT_TRUE(gets("pass", as_difference(own + difference_kernel)));
    EXPECT_TRUE(gets("fail", as_difference(own + edited(difference_kernel, "scale * (", "0 * ("))));
}

TEST(Binding, PassesASetOnUnderTheReferencesName) {
    const std::string work = difference_with("const float* x, const float* y, float* z, int m, float k",
                                             "if (i < m) z[i] = k * (x[i] - y[i]);");
    const inspect::Report report = as_difference(work, {.values = {{"n", "70"}, {"scale", "3"}}});
    EXPECT_TRUE(gets("pass", report));
    EXPECT_THAT(report.arrays.back().shape, ::testing::ElementsAre(70));
}

TEST(Binding, PicksTheKernelOfTheSameNameOrElseTheOnlyOneThatFits) {
    const std::string right = edited(difference_kernel, "subtract", "spare");
    const std::string wrong = edited(difference_kernel, "a[i] - b[i]", "a[i] + b[i]");
    const std::string other = "__global__ void clear(float* c) { c[threadIdx.x] = 0; }\n";
    EXPECT_TRUE(gets("fail", as_difference(wrong + right)));
    EXPECT_TRUE(gets("pass", as_difference(right + other)));
    const std::string two = right + edited(wrong, "subtract", "second") + other;
    EXPECT_TRUE(gets("ungraded", as_difference(two), "no kernel called subtract"));
    EXPECT_TRUE(gets("ungraded", as_difference(right + edited(wrong, "subtract", "second")), "no kernel called"));
    EXPECT_TRUE(gets("pass", as_difference(two, {.kernel = "spare"})));
}

TEST(Binding, LeavesOtherParametersUngradedAndSaysWhichWereWanted) {
    const inspect::Report report = as_difference(edited(difference_kernel, "float scale", "float scale, int more"));
    EXPECT_TRUE(gets("ungraded", report, "subtract(const float*, const float*, float*, int, float)"));
    EXPECT_TRUE(gets("fail", as_difference(edited(difference_kernel, "float scale", "flaot scale")), "flaot"));
}

TEST(Binding, KeepsTheWorksOwnLaunchForTheReferencesSizes) {
    const std::string work = edited(edited(difference_kernel, "int n,", "int count,"), "i < n", "i < count");
    EXPECT_TRUE(gets("pass", as_difference("// @launch block=64 grid=(count + 63) / 64\n" + work)));
    EXPECT_TRUE(gets("fail", as_difference("// @launch block=64 grid=count / 64\n" + work), "64 of 100"));
    const inspect::Report report = as_difference("// @launch block=16\n" + work);
    EXPECT_TRUE(gets("pass", report));
    EXPECT_EQ(report.launch.value().shape.grid.x, 7U);
}

TEST(Binding, TakesOnlyTheLaunchFromAWholeProgram) {
    const auto program = [](int count, std::string_view blocks) {
        return fmt::format(R"({}int main() {{
    const int count = {};
    float *x, *y, *z;
    cudaMalloc(&x, count * 4); cudaMalloc(&y, count * 4); cudaMalloc(&z, count * 4);
    subtract<<<{}, 8>>>(x, y, z, count, 2.0f);
}})",
                           difference_kernel, count, blocks);
    };
    for (const int count : {10, 100, 1000}) EXPECT_TRUE(gets("pass", as_difference(program(count, "(count + 7) / 8"))));
    EXPECT_TRUE(gets("fail", as_difference(program(100, "count / 8"))));
    EXPECT_EQ(as_difference(program(1 << 24, "count / 8")).launch.value().shape.grid.x, 13U);
}

TEST(Binding, GivesAnotherBlockAThreadForEachElementThatTheReferenceHasOneFor) {
    const std::string kernel = difference_with("const int* in, int* sum, int n", "if (i < n) atomicAdd(sum, in[i]);");
    const std::string task =
        "// @launch block=16 grid=(n + 15) / 16\n// @buffer in[n] init=index\n// @buffer sum[1] output\n"
        "// @set n=100\n" +
        kernel;
    EXPECT_TRUE(gets("pass", held_to(task, "// @launch block=64\n" + kernel)));
    EXPECT_TRUE(gets("fail", held_to(task, "// @launch block=64\n" + edited(kernel, "i < n", "i < n - 1"))));
}

TEST(Binding, VariesANumberOfPixelsAndReplacesAGridForAnother) {
    const std::string kernel = difference_with("float* out, int n", "if (i < n) out[i] = i;");
    const std::string task = "// @launch size=64x32\n" + kernel;
    const std::string host = "int main() { float* p; cudaMalloc(&p, 1000 * 4); mine<<<8, 128>>>(p, 1000); }";
    EXPECT_TRUE(gets("pass", held_to(task, kernel + host)));
    EXPECT_TRUE(gets("fail", held_to(task, edited(kernel, "i < n", "i <= n")), "At a size of"));
}

TEST(Binding, LeavesHugeArraysOfTheWorksOwnUngraded) {
    const std::string work = edited(difference_kernel, "float scale", "float scale, float* spare");
    EXPECT_TRUE(gets("ungraded", as_difference(difference_task + ("// @buffer spare[100000000]" + work)), "256 MB"));
}

TEST(Binding, FillsInATemplateAsTheReferenceDoes) {
    const std::string generic = "template <typename T>" + edited(difference_kernel, "float", "T");
    EXPECT_TRUE(gets(
        "pass", held_to(edited(difference_task, "block=32", "block=32 kernel=subtract<float>") + generic, generic)));
}

constexpr const char* two_launch_kernels = R"(
__global__ void square(int* squares, int n) { if (threadIdx.x < n) squares[threadIdx.x] = threadIdx.x * threadIdx.x; }
__global__ void total(const int* squares, int* sum) { atomicAdd(sum, squares[threadIdx.x]); })";

TEST(Binding, RunsEachOfTheReferencesLaunches) {
    const std::string task = std::string(
                                 "// @launch kernel=square\n// @launch kernel=total grid=1 block=100\n"
                                 "// @buffer squares[100]\n// @buffer sum[1] output\n// @set n=100") +
                             two_launch_kernels;
    const std::string renamed =
        edited(edited(edited(two_launch_kernels, "squares", "v"), "square", "one"), "total", "two");
    EXPECT_TRUE(gets("pass", held_to(task, renamed)));
    EXPECT_TRUE(gets("fail", held_to(task, edited(renamed, "x * threadIdx.x", "x * 2"))));
}

TEST(Binding, LetsTheWorkStateMoreLaunchesOverTheSameArrays) {
    const std::string staged =
        edited(difference_task, "// @launch block=32\n",
               "// @launch kernel=first\n// @launch kernel=subtract\n// @buffer d[n]\n") +
        difference_with("const float* a, const float* b, float* d, int n", "if (i < n) d[i] = a[i] - b[i];", "first") +
        difference_with("const float* d, float* c, int n, float scale", "if (i < n) c[i] = scale * d[i];", "subtract");
    EXPECT_TRUE(gets("pass", as_difference(staged)));
}

TEST(Binding, GivesTheWorkTheReferencesConstantMemory) {
    const std::string kernel =
        "__constant__ float weights[2];\n" + edited(difference_kernel, "a[i] -", "weights[1] * a[i] -");
    const std::string host = "int main() { float w[2] = {3, 4}; cudaMemcpyToSymbol(weights, w, sizeof w); }";
    EXPECT_TRUE(gets("pass", held_to(difference_task + kernel + host, kernel)));
    EXPECT_TRUE(gets("fail", held_to(difference_task + kernel + host, edited(kernel, "weights[1]", "weights[0]"))));
}

TEST(TestInputs, AreSeededWhereTheReferenceLeavesThemOpen) {
    const std::string task = edited(edited(difference_task, " init=random", ""), " scale=1.5", "") + difference_kernel;
    EXPECT_TRUE(gets("pass", held_to(task, difference_kernel)));
    for (const auto& [from, to] : {std::pair("scale * (", "0 * ("), {"scale * (", "("}, {"a[i] - b[i]", "b[i] - a[i]"}})
        EXPECT_TRUE(gets("fail", held_to(task, edited(difference_kernel, from, to)))) << to;
}

TEST(TestInputs, KeepStatedZeros) {
    const std::string task = edited(difference_task, "b[n] init=random", "b[n] init=zeros") + difference_kernel;
    EXPECT_TRUE(gets("pass", held_to(task, edited(difference_kernel, " - b[i]", ""))));
}

TEST(TestInputs, FillWhatIsWorkedOnInPlace) {
    const std::string kernel = "__global__ void twice(int* data) { data[threadIdx.x] *= 2; }";
    const std::string task = "// @launch block=32 grid=1\n// @buffer data[32]\n" + kernel;
    EXPECT_TRUE(gets("pass", held_to(task, kernel)));
    EXPECT_TRUE(gets("fail", held_to(task, edited(kernel, "*= 2", "*= 3"))));
}

TEST(TestInputs, AreAnotherImageForEachInput) {
    const auto blend = [](std::string_view colour) {
        return painter(fmt::format(
                           "int i = y * width + x; if (x < width && y < height) out[i] = make_uchar4({}, 0, 0, 255);",
                           colour),
                       "size=32x16", ", const uchar4* input, const uchar4* src")
            .text;
    };
    const std::string task = blend("(input[i].x + src[i].x) / 2");
    EXPECT_TRUE(gets("pass", held_to(task, blend("(src[i].x + input[i].x) >> 1"))));
    EXPECT_TRUE(gets("fail", held_to(task, blend("input[i].x"))));
}

TEST(Guesses, InTheReferenceLeaveEveryoneUngraded) {
    const std::string kernel = edited(difference_kernel, "float scale", "int scale");
    const std::string task = edited(difference_task, " scale=1.5", "") + kernel;
    EXPECT_TRUE(gets("ungraded", held_to(task, kernel), "--set scale="));
    EXPECT_TRUE(gets("pass", held_to(task, kernel, {}, {.values = {{"scale", "3"}}})));
}

std::string stripes(std::string_view blue, std::string_view more = "", std::string_view launch = "size=48x32") {
    return painter(fmt::format("if (x < width && y < height) out[y * width + x] = make_uchar4(x, y, {}, 255);", blue),
                   launch, more)
        .text;
}

TEST(Guesses, InTheWorkDecideNeitherWay) {
    for (const char* blue : {"9 * speed", "90 * speed"})
        EXPECT_TRUE(gets("ungraded", held_to(stripes("9"), stripes(blue, ", int speed")), "'speed'"));
    EXPECT_TRUE(gets("pass", held_to(stripes("9"), "// @set speed=3\n" + stripes("3 * speed", ", int speed"))));
}

TEST(Binding, AlsoTriesThePictureAsItsOwnFileAsksForIt) {
    const std::string task = stripes("9", "", "size=48x32 block=32x8");
    EXPECT_TRUE(gets("pass", held_to(task, edited(task, "int width, int height", "int height, int width"))));
    const std::string square_blocks = edited(edited(stripes("9"), "// @launch", "//"), "blockDim.x", "16");
    EXPECT_TRUE(gets("pass", held_to(task, square_blocks)));
}

TEST(Binding, LetsAPictureBePaintedThroughBytes) {
    const std::string bytes =
        edited(edited(edited(stripes("9"), "uchar4* out", "unsigned char* out"), "out[y", "((uchar4*)out)[y"), "width",
               "breite");
    EXPECT_TRUE(gets("pass", held_to(stripes("9"), bytes)));
}

TEST(Binding, FollowsTheSizeInAProgramWithOtherNames) {
    const auto program = [](std::string_view columns) {
        const std::string kernel =
            edited(edited(edited(stripes("9"), "// @launch", "//"), "width", "breite"), "height", "hoehe");
        return fmt::format(
            "{}int main() {{ int b = 40, h = 24; uchar4* p; cudaMalloc(&p, b * h * 4);\n"
            "paint<<<dim3({}, (h + 7) / 8), dim3(8, 8)>>>(p, b, h); }}",
            kernel, columns);
    };
    EXPECT_TRUE(gets("pass", held_to(stripes("9"), program("(b + 7) / 8"))));
    EXPECT_TRUE(gets("fail", held_to(stripes("9"), program("b / 8")), "At a size of"));
}

TEST(Numbers, DifferEvenBesideAHugeOne) {
    const std::string kernel = edited(difference_kernel, "scale * (", "(i == 0 ? 1e30f : scale) * (");
    const inspect::Report report =
        held_to(difference_task + kernel, edited(kernel, ": scale)", ": i > 97 ? 2 : scale)"));
    EXPECT_TRUE(finds(report, {{"mismatch", 2}}));
    EXPECT_THAT(words_of(report, inspect::Kind::mismatch), ::testing::StartsWith("c[98] is "));
}

TEST(Numbers, InAPictureDifferBeyondItsColours) {
    const auto ramp = [](std::string_view value) {
        return fmt::format(
            "// @launch size=32x1 block=32\n// @view range=0..8\n"
            "__global__ void k(float* out) {{ out[threadIdx.x] = {}; }}",
            value);
    };
    EXPECT_TRUE(finds(held_to(ramp("threadIdx.x"), ramp("min(threadIdx.x, 29)")), {{"mismatch", 2}}));
}

TEST(Numbers, MayBeLeftUnwrittenWhereTheReferenceLeavesThem) {
    const std::string inner = edited(difference_kernel, "i < n", "i > 0 && i < n - 1");
    EXPECT_TRUE(gets("pass", held_to(difference_task + inner, inner)));
    EXPECT_TRUE(gets("fail", held_to(difference_task + inner, edited(inner, "i > 0", "i > 1"))));
}

TEST(Printing, IsComparedLineByLineInAnyOrder) {
    const std::string task =
        "// @launch grid=1 block=4\n__global__ void greet() { printf(\"I am %d\\n\", threadIdx.x); }";
    EXPECT_TRUE(gets("pass", held_to(task, edited(task, "threadIdx.x", "3 - threadIdx.x"))));
    EXPECT_TRUE(gets("fail", held_to(task, edited(task, "threadIdx.x", "blockIdx.x")), "I am 1"));
}

}  // namespace
}  // namespace wf::test
