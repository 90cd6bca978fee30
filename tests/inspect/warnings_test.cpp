#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "inspect/kernels.hpp"

// What is no error: because correct programs do it, or because it rests on a guess.
namespace wf::test {
namespace {

using inspect::Kind;
using inspect::Verdict;
using ::testing::HasSubstr;
using ::testing::Not;

constexpr std::string_view paints_xy = " out[y * width + x] = make_uchar4(x, y, 0, 255);";
constexpr std::string_view paints_inside =
    "if (col < width && row < height) out[row * width + col] = make_uchar4(col, row, 0, 255);";

scene::Source painter_if(std::string_view test, std::string_view launch = "size=64x32 block=16x16",
                         std::string_view more_parameters = "") {
    return painter(fmt::format("if ({}){}", test, paints_xy), launch, more_parameters);
}

::testing::AssertionResult ends_as(const inspect::Report& report, Verdict verdict, const Counts& counts) {
    if (report.verdict() == verdict && report.has_error() == (verdict == Verdict::fail)) return finds(report, counts);
    return ::testing::AssertionFailure() << check::to_text(report, check::Graded::yes);
}

TEST(MayBeMeant, ABorderOrAShapeIsAWarningButOneLostEdgeIsAnError) {
    const auto gaps = [](std::string_view test) { return check::check_scene(painter_if(test)); };
    EXPECT_TRUE(
        ends_as(gaps("x > 0 && y > 0 && x < width - 1 && y < height - 1"), Verdict::pass, {{"unwritten", 188}}));
    EXPECT_TRUE(ends_as(gaps("x > 1 && x < width - 2"), Verdict::pass, {{"unwritten", 128}}));
    EXPECT_TRUE(ends_as(gaps("hypotf(x - 32, y - 16) < 9"), Verdict::pass, {{"unwritten", any_count}}));
    EXPECT_TRUE(ends_as(gaps("x < width - 1"), Verdict::fail, {{"unwritten", 32}}));
    EXPECT_TRUE(ends_as(gaps("x > 0 && y > 0"), Verdict::fail, {{"unwritten", 95}}));
}

TEST(Causes, AKernelIsNotBlamedForTheRowsOfAnother) {
    const auto message = [](std::string_view row) {
        const std::string text = fmt::format(
            "// @launch kernel=first size=64x32 block=16x16\n// @launch kernel=second block=64 grid=1\n"
            "__global__ void first(float* between) {{ if (blockIdx.x + blockIdx.y == 0) between[threadIdx.y * 16 + "
            "threadIdx.x] = 1; }}\n"
            "__global__ void second(const float* between, uchar4* out) {{ out[{} * 64 + threadIdx.x] = "
            "make_uchar4(between[0], 0, 0, 0); }}",
            row);
        return check::to_text(check::check_scene({.text = text}), check::Graded::no);
    };
    EXPECT_THAT(message("blockIdx.y"), HasSubstr("takes its row from y"));
    EXPECT_THAT(message("blockIdx.x"), Not(HasSubstr("takes its row from y")));
}

TEST(MayBeMeant, OneEdgeMayBeLeftByAFilterThatReadsIt) {
    const auto filter = [](int step) {
        return check::check_scene(
            painter(fmt::format("if (x < width - 1) out[y * width + x] = input[y * width + x + {}];", step),
                    "size=64x32 block=16x16", ", const uchar4* input"));
    };
    EXPECT_TRUE(ends_as(filter(1), Verdict::pass, {{"unwritten", 32}}));
    EXPECT_TRUE(ends_as(filter(0), Verdict::fail, {{"unwritten", 32}}));
}

TEST(MayBeMeant, DotsOfOneColourMayMeetButNotThoseOfSeveral) {
    const auto dots = [](std::string_view red) {
        return check::check_scene(
            painter(fmt::format("unsigned char* p = &out[int(16 + 9 * sinf(x)) * width + int(32 + 9 * cosf(x))].x;\n"
                                "p[0] = {}; p[1] = 7; p[2] = 9;",
                                red),
                    "size=64x32 block=256 grid=1"));
    };
    const Counts both{{"overwritten", any_count}, {"unwritten", any_count}};
    EXPECT_TRUE(ends_as(dots("255"), Verdict::pass, both));
    EXPECT_TRUE(ends_as(dots("x"), Verdict::fail, both));
}

TEST(MayBeMeant, ABlockMayClearItsTileAndThenDrawOnIt) {
    EXPECT_TRUE(
        finds(check::check_scene(painter(std::string(paints_xy) +
                                         "\n__syncthreads();\n if (threadIdx.x == 0) out[y * width + x + 3].z = 9;")),
              {}));
}

TEST(MayBeMeant, AClearedPictureExcusesGapsButNotAGridThatIsRoundedDown) {
    const auto launched = [](std::string_view before, std::string_view grid) {
        return check::check_scene(
            program_of(paints_inside, fmt::format("{} paint<<<{}, dim3(16, 16)>>>(pixels, W, H);", before, grid)));
    };
    const std::string_view clear = "cudaMemset(pixels, 0, W * H * 4);";
    const inspect::Report part = launched(clear, "dim3(5, 1)");
    EXPECT_TRUE(ends_as(part, Verdict::pass, {{"unwritten", 70 * 24}}));
    EXPECT_THAT(words_of(part, Kind::unwritten), HasSubstr("The host fills it on line 10"));
    EXPECT_TRUE(ends_as(launched("", "dim3(5, 1)"), Verdict::fail, {{"unwritten", 70 * 24}}));
    EXPECT_TRUE(ends_as(launched(clear, "dim3(W / 16, H / 16)"), Verdict::fail, {{"unwritten", 70 * 40 - 64 * 32}}));
}

TEST(MayBeMeant, LaunchesThatEachWriteAPartAreNoError) {
    const std::string body = "row += top; " + std::string(paints_inside);
    for (const char* host : {"for (int top = 0; top < H; top += 8) paint<<<5, dim3(16, 8)>>>(pixels, W, H, top);",
                             "paint<<<5, dim3(16, 20)>>>(pixels, W, H, 0);\n"
                             "paint<<<5, dim3(16, 20)>>>(pixels, W, H, 20);"}) {
        const inspect::Report report = check::check_scene(program_of(body, host, ", int top"));
        EXPECT_TRUE(report.statistics && !report.has_error()) << check::to_text(report, check::Graded::no);
    }
}

TEST(Guesses, MakeAWarningThatNamesThemAndTheOptionThatSettlesThem) {
    const scene::Source source = painter_if("x < limit", "size=64x32 block=16x16", ", int limit, float gain");
    const inspect::Report guessed = check::check_scene(source);
    ASSERT_TRUE(ends_as(guessed, Verdict::ungraded, {{"unwritten", any_count}}));
    EXPECT_THAT(guessed.findings[0].message, HasSubstr("Settle it with --set limit=VALUE."));
    EXPECT_TRUE(
        ends_as(check::check_scene(source, {.values = {{"limit", "60"}}}), Verdict::fail, {{"unwritten", 128}}));
}

TEST(Guesses, AreCountedWhereNothingIsFound) {
    const scene::Source source =
        painter("out[y * width + x] = make_uchar4(x * gain, y, 0, 255);", "size=32x16", ", int gain");
    const inspect::Report guessed = check::check_scene(source);
    EXPECT_THAT(check::to_text(guessed, check::Graded::no), HasSubstr("no findings, but the run rests on 1 guess\n"));
    EXPECT_EQ(nlohmann::json::parse(check::to_json(guessed, check::Graded::no))["guesses"][0]["option"],
              "--set gain=VALUE");
    EXPECT_THAT(check::to_text(check::check_scene(source, {.values = {{"gain", "2"}}}), check::Graded::no),
                HasSubstr("no findings\n"));
}

TEST(Guesses, DoNotHideAFlatPicture) {
    const inspect::Report report = check::check_scene(
        painter("if (x < limit) out[y * width + x] = make_uchar4(0, 0, 0, 255);", "size=32x16", ", int limit"));
    EXPECT_TRUE(finds(report, {{"unwritten", any_count}, {"flat", 0}}));
}

TEST(Guesses, IncludeWhatTheHostCopiesIntoAnArrayThatIsChangedInPlace) {
    const inspect::Report report = check::check_scene(program_of(
        "if (col < width && row < height) out[row * width + col].x = ages[row * width + col]++;",
        "int* ages; cudaMalloc(&ages, W * H * 4); cudaMemcpy(ages, load(), W * H * 4, cudaMemcpyHostToDevice);\n"
        "paint<<<dim3(5, 3), dim3(16, 16)>>>(pixels, W, H, ages);",
        ", int* ages"));
    EXPECT_THAT(words_of(report, Kind::flat), HasSubstr("@buffer ages init="));
}

TEST(Guesses, ThatOnlyPickAColourDoNotExcuseAnIndex) {
    const inspect::Report report = check::check_scene(
        painter("out[y * width + x + 1] = make_uchar4(x, y, gain > 2 ? 0 : 9, 255);", "size=64x32", ", float gain"));
    EXPECT_TRUE(ends_as(report, Verdict::fail, {{"out-of-bounds", 1}, {"unwritten", 1}}));
    EXPECT_THAT(report.findings[0].message, Not(HasSubstr("gain")));
}

TEST(Guesses, IncludeTheDefaultBlockWhereTheKernelIsWrittenForAnother) {
    const scene::Source source = painter(
        "__shared__ int tile[8][8];\n tile[threadIdx.y][threadIdx.x] = x;" + std::string(paints_xy), "size=64x32");
    const inspect::Report guessed = check::check_scene(source);
    EXPECT_FALSE(guessed.has_error()) << check::to_text(guessed, check::Graded::no);
    EXPECT_THAT(words_of(guessed, Kind::out_of_bounds), HasSubstr("--block"));
    EXPECT_TRUE(check::check_scene(source, {.block = Dim3{16, 16}}).has_error());
    EXPECT_TRUE(finds(check::check_scene(source, {.block = Dim3{8, 8}}), {}));
}

TEST(Guesses, IncludeASizeThatTheHostLearnsAsItRuns) {
    const scene::Source source = source_of(fmt::format(R"(
__global__ void paint(uchar4* out, int width, int height) {{
    int col = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
    {}
}}
void draw(uchar4* out, int width, int height) {{
    paint<<<dim3(width / 32, height / 32), dim3(32, 32)>>>(out, width, height);
}})",
                                                       paints_inside));
    const inspect::Report ours = check::check_scene(source);
    EXPECT_TRUE(ends_as(ours, Verdict::ungraded, {{"unwritten", 1280 * 16}}));
    EXPECT_THAT(words_of(ours, Kind::unwritten), HasSubstr("--size WxH"));
    EXPECT_TRUE(check::check_scene(source, {.size = Size{40, 32}}).has_error());
}

TEST(Guesses, DoNotIncludeTheDefaultBlockWhereAnyMustDo) {
    EXPECT_TRUE(check::check_scene(painter(paints_xy, "size=37x21")).has_error());
}

TEST(Flat, IsAWarningUnlessThePictureComesAlive) {
    const auto red = [](std::string_view level) {
        return check::check_scene(
            painter(fmt::format("out[y * width + x] = make_uchar4({}, 0, 0, x);", level), "size=32x16", ", float t"));
    };
    const inspect::Report flat = red("200");
    EXPECT_TRUE(ends_as(flat, Verdict::pass, {{"flat", 0}}));
    EXPECT_THAT(words_of(flat, Kind::flat), HasSubstr("(200, 0, 0)"));
    EXPECT_TRUE(finds(red("t * x * 4"), {}));
    EXPECT_TRUE(finds(red("x == 31 && y == 15"), {}));
}

TEST(Flat, NamesTheRangeThatWouldShowValuesThatDiffer) {
    const inspect::Report report = check::check_scene(source_of(R"(// @launch size=8x2 block=16 grid=1
// @view range=0..1
__global__ void paint(float* out) { out[threadIdx.x] = 100 + threadIdx.x; })"));
    EXPECT_THAT(words_of(report, Kind::flat), HasSubstr("--range 100..115"));
}

TEST(Overflow, IsOfSumsThatReachAnOutput) {
    const auto sum = [](std::string_view code) {
        return check::check_scene(painter(fmt::format("{}\n out[y * width + x] = make_uchar4(v, y, 0, 255);", code)));
    };
    EXPECT_TRUE(
        finds(sum("short s = 0; for (int k = 0; k < x; ++k) s += 1000; int v = s / 256;"), {{"overflow", 31 * 32}}));
    EXPECT_TRUE(finds(sum("unsigned char a = x, b = 200; unsigned char v = a + b;"), {{"overflow", 8 * 32}}));
    EXPECT_TRUE(finds(sum("unsigned char a = x, b = 200; unsigned char v = (a + b) / 2;"), {}));
    EXPECT_TRUE(finds(sum("unsigned char s = 0; for (int k = 0; k < x; ++k) s += 9; int v = x;"), {}));
    EXPECT_TRUE(finds(sum("unsigned char v = 0; for (int k = 0; k < x; ++k) v += 4;"), {}));
}

TEST(HostCode, IsSaidToBeUncheckedOnlyWhereThereIsSome) {
    const auto unchecked = [](const scene::Source& source) {
        return nlohmann::json::parse(
            check::to_json(check::check_scene(source), check::Graded::no))["unchecked_host_code"];
    };
    EXPECT_EQ(unchecked(program_of(paints_inside, "paint<<<dim3(5, 3), dim3(16, 16)>>>(pixels, W, H);")), true);
    EXPECT_EQ(unchecked(painter(paints_xy)), false);
}

TEST(ChosenKernel, IsMeasuredAloneThoughItsInputsAreMadeFirst) {
    const scene::Source source = source_of(R"(
__global__ void fill(float* level) { level[blockIdx.x * 64 + threadIdx.x] = threadIdx.x; }
__global__ void paint(uchar4* out, const float* level, int width, int height) {
    for (int i = threadIdx.x; i < width * height; i += 32) out[i] = make_uchar4(level[i], 0, 0, 255);
}
int main() {
    float* level;
    uchar4* out;
    cudaMalloc(&level, 64 * 16 * sizeof(float));
    cudaMalloc(&out, 64 * 16 * sizeof(uchar4));
    fill<<<16, 64>>>(level);
    paint<<<1, 32>>>(out, level, 64, 16);
})");
    EXPECT_EQ(check::check_scene(source).statistics.value().threads, 1024U + 32);
    const inspect::Report alone = check::check_scene(source, {.kernel = "paint"});
    EXPECT_TRUE(finds(alone, {}));
    EXPECT_EQ(alone.statistics.value().threads, 32U);
    EXPECT_EQ(alone.statistics.value().warps, 1U);
}

TEST(Moment, IsTheScenesOwnUnlessTheViewsTimeIsSwitchedOff) {
    const scene::Source late =
        painter("out[y * width + x + (t > 1.5f ? width * height : 0)] = make_uchar4(x, y, t * 99, 255);",
                "size=64x32\n// @view time=2", ", float t");
    EXPECT_NE(check::check_scene(late).find(inspect::Kind::out_of_bounds), nullptr);
    EXPECT_FALSE(check::check_scene(late, {}, {.view = {{"time", "off"}}}).has_error());
}

TEST(Motion, IsJudgedByTheWholePictureWhereAFewBlocksShowNone) {
    const auto report_on = [](std::string_view red) {
        return check::examine_frame(
                   request_of(painter(fmt::format("out[y * width + x] = make_uchar4({}, x / 4, y / 4, 255);", red),
                                      "size=1024x512 block=16x16", ", float t")))
            .report;
    };
    EXPECT_TRUE(finds(report_on("t * 200"), {}));
    EXPECT_TRUE(finds(report_on("x == 3 && y == 2 ? t * 200 : 0"), {}));
    EXPECT_TRUE(finds(report_on("100 + t"), {{"still", 0}}));
}

}  // namespace
}  // namespace wf::test
