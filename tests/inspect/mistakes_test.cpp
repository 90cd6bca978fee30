#include "inspect/kernels.hpp"

namespace wf::test {
namespace {

using inspect::Kind;

struct Mistake {
    std::string name;
    scene::Source source;
    Counts counts;
    int line = 0;       ///< Of the first finding.
    std::string words;  ///< In its message or its fix.
};

std::ostream& operator<<(std::ostream& stream, const Mistake& mistake) { return stream << mistake.name; }

std::string grey(std::string_view level) {
    return fmt::format("\n    out[y * width + x] = make_uchar4({}, y, 0, 255);", level);
}

std::vector<Mistake> index_mistakes() {
    const std::string guard = "if (x >= width || y >= height) return;";
    return {
        {"StrideIsTheHeight",
         painter("out[y * height + x] = make_uchar4(1, 2, 3, 4);"),
         {{"row-stride", 0}, {"overwritten", 31 * 32}, {"unwritten", 31 * 32}},
         5,
         "the picture's height"},
        {"StrideIsTheGridsThoughEveryPixelIsWritten",
         painter("int i = y * gridDim.x * blockDim.x + x;\n if (i < width * height) out[i] = make_uchar4(x, y, 0, 0);",
                 "size=60x32"),
         {{"row-stride", 0}},
         5,
         "64 pixels apart in a picture 60 wide"},
        {"StrideWithABlockPerPixel",
         painter("out[y * 9 + x] = make_uchar4(1, 2, 3, 4);", "size=10x4 block=1x1"),
         {{"row-stride", 0}, {"overwritten", 3}, {"unwritten", 3}},
         5,
         "9 pixels apart"},
        {"BlockIndexIsNotScaled",
         painter("x = blockIdx.x + threadIdx.x;" + grey("1")),
         {{"overwritten", 17 * 32}, {"unwritten", 45 * 32}},
         6,
         "multiplies blockIdx.x by 1"},
        {"RowTakenFromThreadX",
         painter("y = blockIdx.y * 16 + threadIdx.x;" + grey("1")),
         {{"overwritten", 128}, {"unwritten", 1920}},
         6,
         "threadIdx.y"},
        {"IndexTransposed",
         painter("out[x * width + y].x = 1;"),
         {{"out-of-bounds", 1024}, {"unwritten", 1024}},
         5,
         "If x is the column"},
        {"IndexTransposedAndGridRoundedDown",
         painter("out[x * width + y].x = 1;", "size=70x35 block=16x16 grid=4x2"),
         {{"out-of-bounds", 29 * 32}, {"unwritten", 38 * 35}},
         5,
         "If x is the column"},
        {"LongRowRoundedDown",
         painter("out[x] = make_uchar4(1, 2, 3, 4);", "size=30x30 block=256 grid=3"),
         {{"unwritten", 132}},
         5,
         "(900 + 255) / 256 = 4"},
        {"LongRowUnguarded",
         painter("out[x] = make_uchar4(1, 2, 3, 4);", "size=30x30 block=256 grid=4"),
         {{"out-of-bounds", 124}},
         5,
         "x >= width * height"},
        {"GuardOffByOne",
         painter("if (x > width || y > height) return;" + grey("1"), "size=20x20"),
         {{"out-of-bounds", 22}, {"overwritten", 19}},
         6,
         "x >= width or y >= height is already outside"},
        {"GuardTooTight", painter("if (x >= width - 1) return;" + grey("1")), {{"unwritten", 32}}, 6, "column 63"},
        {"NeighbourBeforeTheStart",
         painter(grey("input[(y - 1) * width + x].x"), "size=64x32", ", const uchar4* input"),
         {{"out-of-bounds", 64}},
         6,
         "reads input[-64], but 'input' runs from input[0] to input[2047]."},
        {"SharedArrayTooSmall",
         painter("__shared__ int row[8];\n if (threadIdx.y == 0) row[threadIdx.x] = 1;" + grey("1")),
         {{"out-of-bounds", 64}},
         6,
         "writes row[8], but the shared array 'row' runs from row[0] to row[7]."},
        {"LocalArrayOverrun",
         painter("int few[2] = {1, 2};" + grey("few[x == 5 ? 4000 : 0]")),
         {{"out-of-bounds", 32}},
         6,
         "Thread (5, 0)"},
        {"LocalArrayRunsIntoTheNext",
         painter("int a[4] = {1, 2, 3, 4}; int b[4] = {5, 6, 7, 8};" + grey("a[x % 5] + b[y % 4]")),
         {{"out-of-bounds", 12 * 32}},
         6,
         "reads a[4], but the local array 'a' runs from a[0] to a[3]."},
        {"LocalArrayRunsIntoTheOneBefore",
         painter("float2 a[2] = {}; float2 b[2][3] = {};\n b[0][x - 1 < 0 ? x - 1 : 0].y = 1;" +
                 grey("a[x % 2].x + b[y % 2][0].y")),
         {{"out-of-bounds", 32}},
         6,
         "writes b[-1][2], but the local array 'b' runs from b[0][0] to b[1][2]."},
        {"StrideIsTheGridsAndThePictureScrolls",
         painter("int i = y * gridDim.x * blockDim.x + x;\n if (i < width * height) out[i] = make_uchar4((x + 5) % "
                 "width, y, 0, 0);",
                 "size=37x21"),
         {{"row-stride", 0}},
         5,
         "48 pixels apart"},
        {"LaunchedAsOneRow",
         painter(guard + grey("1"), "size=64x32 block=16 grid=4"),
         {{"unwritten", 31 * 64}},
         6,
         "dim3"},
        {"LaunchedAsOneLongRow",
         painter(guard + grey("1"), "size=64x32 block=256 grid=8"),
         {{"unwritten", 31 * 64}},
         6,
         "dim3"},
        {"OneThreadForEverything",
         painter("out[x].x = 1;", "size=64x32 block=1 grid=1"),
         {{"unwritten", 2047}},
         5,
         "only 1 thread for 2,048 pixels"},
        {"WordAtAnOddByte",
         painter(grey("*(const int*)((const char*)input + 1)"), "size=16x16", ", const uchar4* input"),
         {{"misaligned", 256}},
         6,
         "multiple of 4"},
        {"NothingIsStored",
         painter(guard + "\n if (width < 0)" + grey("1")),
         {{"unwritten", 2048}},
         2,
         "No thread writes"},
    };
}

std::vector<Mistake> ordering_mistakes() {
    const std::string tile = "__shared__ int tile[256]; int i = threadIdx.y * 16 + threadIdx.x;\n";
    return {
        {"ReadsWhatAnEarlierWarpWrote",
         painter(tile + "tile[i] = x;\n int v = tile[i % 32];" + grey("v")),
         {{"race", 8 * 256}},
         7,
         "lines 6 and 7"},
        {"ReadsWhatALaterWarpWrites",
         painter(tile + "tile[i] = x;\n int v = tile[224 + i % 32];" + grey("v")),
         {{"race", 8 * 256}},
         7,
         "lines 6 and 7"},
        {"LanesSwapWithoutSyncwarp",
         painter(tile + "tile[i] = x;\n int v = tile[i ^ 1];" + grey("v")),
         {{"race", 8 * 256}},
         7,
         "__syncthreads()"},
        {"LoopLacksItsSecondBarrier",
         painter(
             tile +
             "int v = 0; for (int k = 0; k < 2; ++k) {\n tile[i] = k + x;\n __syncthreads();\n v += tile[255 - i]; }" +
             grey("v")),
         {{"race", 8 * 256}},
         9,
         "another __syncthreads() after line 9"},
        {"CountsWithoutAnAtomic",
         painter("counts[0] += 1;" + grey("1"), "size=64x32", ", int* counts"),
         {{"race", 2048}},
         5,
         "atomicAdd"},
        {"BlursInPlace",
         painter("uchar4 left = out[y * width + max(x - 1, 0)];" + grey("left.x")),
         {{"race", 2048}},
         5,
         "two launches"},
        {"OverwritingIsNoRaceToo",
         painter("out[y * width + x / 2].x += 1;"),
         {{"overwritten", 1024}, {"unwritten", 1024}},
         5,
         "is written by"},
        {"BarrierInABranch",
         painter("if (threadIdx.x < 4) __syncthreads();" + grey("1")),
         {{"barrier", 8 * 192}},
         5,
         "Only 64 of a block's 256"},
        {"UnsetWithinAHeadersFunction",
         source_of("#include <warpfield.cuh>\n" +
                   painter("float v; if (x > 9) v = x;\n v = lerp(x + 1.0f, v, 0.5f);" + grey("v")).text),
         {{"uninitialised", 320}},
         7,
         "before anything"},
        {"TwoBarriers",
         painter("if (threadIdx.y < 8)\n __syncthreads();\n else\n __syncthreads();" + grey("1")),
         {{"barrier", 8 * 128}},
         6,
         "on line 8"},
        {"ReturnBeforeABarrier",
         painter("if (x >= width) return;\n __syncthreads();" + grey("1"), "size=60x32"),
         {{"barrier", 4 * 32}},
         6,
         "That is allowed"},
        {"SharedHalfFilled",
         painter(tile + "if (i < 128) tile[i] = 1;\n __syncthreads();\n int v = tile[i];" + grey("v")),
         {{"uninitialised", 8 * 128}},
         8,
         "uses tile[128], which no thread"},
        {"HistogramNotZeroed",
         painter(tile + "atomicAdd(&tile[i], 1);" + grey("1")),
         {{"uninitialised", 2048}},
         6,
         "does not start at zero"},
        {"SumNotStarted",
         painter("float sum;\n for (int k = 0; k < 3; ++k) sum += k;" + grey("sum")),
         {{"uninitialised", 2048}},
         6,
         "'sum'"},
        {"UnsetIntThatTheCompilerFoldsAway",
         painter("int n;\n n += x;" + grey("n")),
         {{"uninitialised", 2048}},
         6,
         "'n'"},
        {"SetOnOnlyOnePath",
         painter("int level;\n if (x > 9) level = x;" + grey("level")),
         {{"uninitialised", 320}},
         7,
         "before anything is assigned"},
        {"ChannelLeftUnset",
         painter("uchar4 c; c.x = 1; c.y = 2;\n out[y * width + x] = c;"),
         {{"uninitialised", 2048}},
         6,
         "before anything is assigned"},
    };
}

std::vector<Mistake> value_mistakes() {
    return {
        {"WrapsByWayOfAnInt",
         painter("int level = 8.0f * x;" + grey("level + 1")),
         {{"wraps", 32 * 32}},
         6,
         "Red passes 255"},
        {"WrapsBelowZero", painter("int level = x - 10.0f;" + grey("level")), {{"wraps", 10 * 32}}, 6, "Clamp it"},
        {"WrapsBesideAMask",
         painter("out[y * width + x] = make_uchar4(x & 255, 8.0f * x, 0, 255);"),
         {{"wraps", 32 * 32}},
         5,
         "Green"},
        {"WrapsAfterRounding",
         painter("int level = max(__float2int_rn(8.0f * x), 0);" + grey("level")),
         {{"wraps", 32 * 32}},
         6,
         "0 to 504"},
        {"WrapsInAStruct",
         painter("uchar4 c = {0, 0, 0, 0};\n c.z = 8.0f * x;\n out[y * width + x] = c;"),
         {{"wraps", 32 * 32}},
         6,
         "Blue"},
        {"WrapsInOnePixelOfEachThreads",
         painter("for (int i = x; i < width * height; i += 32)\n out[i] = make_uchar4(i * 1.0f, 0, 0, 0);",
                 "size=30x10 block=32 grid=1"),
         {{"wraps", 44}},
         6,
         "299"},
        {"RootOfANegative",
         painter("float v = sqrtf(x - 3.0f);" + grey("v")),
         {{"not-finite", 3 * 32}},
         5,
         "sqrtf(-3)"},
        {"ZeroOverZeroClamped",
         painter("float d = x;\n float v = sinf(d) / d;" + grey("255 * __saturatef(v)")),
         {{"not-finite", 32}},
         6,
         "0 is divided by 0"},
        {"FieldIsInfinite",
         source_of("// @launch size=9x9\n__device__ float field(float x, float y, float t) {\n return 1 / x; }"),
         {{"not-finite", 9}},
         3,
         "infinite"},
        {"FormulaCreeps", scene::formula_source("x + t / 200"), {{"still", 0}}, 0, "a second"},
        {"AssertionFails", painter("assert(x < 63);" + grey("1")), {{"assert", 0}}, 5, "x < 63"},
        {"ReachesATrap", painter("if (x == 63) __trap();" + grey("1")), {{"assert", 0}}, 5, "brought it there"},
        {"EndlessLoopThatTheOptimiserDeletes",
         painter("for (unsigned char k = 0; k < width * 8; ++k) {}" + grey("1"), "size=32x1 block=32x1"),
         {{"timeout", 0}},
         5,
         "condition"},
        {"OuterLoopIsEndless",
         painter("int v = 0, n = 0;\n while (n < 10) {\n for (int k = 0; k < width; ++k)\n v += k ^ x; }" + grey("v"),
                 "size=32x1 block=32x1"),
         {{"timeout", 0}},
         6,
         "condition"},
        {"DoLoopIsEndless",
         painter("int v = 0; float f = x;\n for (int k = 0; k < 3; ++k) v += k;\n do {\n f = f * f / (1 + f * f);\n "
                 "++v; } while (f < 2);" +
                     grey("v"),
                 "size=32x1 block=32x1"),
         {{"timeout", 0}},
         7,
         "condition"},
        {"WholeNumbersDivided",
         painter("float a = 3 * (x / width);" + grey("a + y")),
         {{"truncated", 0}},
         5,
         "32 / 64 is 0"},
        {"WholeNumbersDividedBeforeTheGuard",
         painter("int a = y / (height - 1) * 255;\n if (x >= width || y >= height) return;" + grey("a"), "size=37x21"),
         {{"truncated", 0}},
         5,
         "(float)"},
        {"UnknownName", painter(grey("levle")), {{"compile", 0}}, 6, "levle"},
        {"RestsOnAGuess",
         painter("if (x < limit - 1000000)" + grey("1"), "size=16x16", ", int limit"),
         {{"unwritten", 256}},
         2,
         "assumed. Nothing gives 'limit'"},
    };
}

class OneMistake : public ::testing::TestWithParam<Mistake> {};

TEST_P(OneMistake, IsCountedPlacedAndExplained) {
    const Mistake& mistake = GetParam();
    const scene::Settings settings{.size = mistake.source.is_formula ? std::optional(Size{32, 32}) : std::nullopt};
    const inspect::Report report = check::check_scene(mistake.source, settings, {.instruction_limit = 5'000'000});
    ASSERT_TRUE(finds(report, mistake.counts));
    EXPECT_EQ(report.findings[0].line, mistake.line);
    EXPECT_THAT(words_of(report, report.findings[0].kind), ::testing::HasSubstr(mistake.words));
    for (const inspect::Finding& finding : report.findings) {
        if (finding.unit() != "pixel") continue;
        EXPECT_EQ(std::ranges::count(finding.elements.begin()->second, true), finding.count);
    }
}

const auto mistake_name = [](const auto& test) { return test.param.name; };
INSTANTIATE_TEST_SUITE_P(Index, OneMistake, ::testing::ValuesIn(index_mistakes()), mistake_name);
INSTANTIATE_TEST_SUITE_P(Order, OneMistake, ::testing::ValuesIn(ordering_mistakes()), mistake_name);
INSTANTIATE_TEST_SUITE_P(Value, OneMistake, ::testing::ValuesIn(value_mistakes()), mistake_name);

TEST(Check, RefusesAGridTooLargeToWatchAsUngraded) {
    const inspect::Report report = check::check_scene(painter(grey("1"), "size=1000x1000 block=32x32 grid=1000x1000"));
    EXPECT_THAT(words_of(report, Kind::unsupported), ::testing::HasSubstr("counts blocks, not threads"));
    EXPECT_EQ(report.verdict(), inspect::Verdict::ungraded);
}

TEST(Check, UnsetSharedMemoryIsNamedThoughItPassesOverTheStack) {
    const inspect::Report report = check::check_scene(painter(R"(__shared__ uchar4 tile[16][17];
    tile[threadIdx.y][threadIdx.x] = make_uchar4(x, y, 0, 255);
    __syncthreads();
    unsigned char window[2];
    for (int k = 0; k < 2; ++k) { uchar4 pixel = tile[threadIdx.y][threadIdx.x + k]; window[k] = pixel.y; }
    out[y * width + x] = make_uchar4(window[0] > window[1], x, y, 255);)"));
    EXPECT_THAT(words_of(report, Kind::uninitialised), ::testing::HasSubstr("uses tile[0][16]"));
}

TEST(Check, AMistakeIsFoundAfterABlockThatIsSlowToFollow) {
    const scene::Source source = source_of(R"(// @launch size=32x16 block=16x16
struct Pair {
    float a, b;
    __device__ Pair operator+(const Pair& other) const { return {a + other.b, b + other.a}; }
    __device__ Pair half() const { return {a / 2, b / 2}; }
};
__global__ void paint(uchar4* out, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    Pair p{1, 2};
    for (int k = 0; k < 400; ++k) p = (p + p).half();
    out[y * width + x] = make_uchar4(p.a + (x == 31 ? 300 : x), y, 0, 255);
})");
    EXPECT_TRUE(finds(check::check_scene(source), {{"wraps", 16}}));
}

TEST(Check, ALongLoopThatTheOptimiserRemovesIsNotCalledEndless) {
    const inspect::Report report =
        check::check_scene(painter("int v = 0; for (int k = 0; k < 4000000; ++k) v += 1;" + grey("v"), "size=16x16"));
    EXPECT_THAT(words_of(report, Kind::unsupported), ::testing::HasSubstr("This loop ends"));
    EXPECT_EQ(report.verdict(), inspect::Verdict::ungraded);
}

TEST(Check, AFilterInPlaceMayLeaveThePixelsThatItHasLookedAt) {
    const auto filter = [](int columns) {
        return check::check_scene(source_of(fmt::format(R"(// @launch size=64x32
__global__ void threshold(uchar4* img, int width, int height) {{
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= {}) return;
    uchar4 p = img[y * width + x];
    if (p.x > 128) img[y * width + x] = make_uchar4(255, 255, 255, 255);
}})",
                                                        columns)));
    };
    EXPECT_TRUE(finds(filter(64), {}));
    EXPECT_TRUE(finds(filter(60), {{"unwritten", 4 * 32}}));
}

TEST(Check, AFindingHoldsTheThreadThatItNames) {
    constexpr std::uint32_t thread_5_2_of_block_1 = 256 + 2 * 16 + 5;
    for (const char* mistake : {"out[-1].x = 1;", "assert(x < 0);"}) {
        const inspect::Report report =
            check::check_scene(painter(fmt::format("if (x == 21 && y == 2) {}", mistake) + grey("1")));
        EXPECT_EQ(report.findings.at(0).thread, thread_5_2_of_block_1) << mistake;
    }
}

TEST(Check, CanBeCancelled) {
    std::stop_source stop;
    stop.request_stop();
    EXPECT_THROW(check::check_scene(case_named("runaway_loop"), {}, {.stop = stop.get_token()}), Cancelled);
}

}  // namespace
}  // namespace wf::test
