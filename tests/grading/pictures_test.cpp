#include "inspect/kernels.hpp"
#include "play/offscreen_player.hpp"

namespace wf::test {
namespace {

using inspect::Kind;
using ::testing::HasSubstr;

scene::Source homework(std::string_view colour, std::string_view guard = "if (x >= width || y >= height) return;",
                       std::string_view launch = "size=64x32") {
    return painter(fmt::format("{}\n out[y * width + x] = make_uchar4({}, 255);", guard, colour), launch,
                   ", int ticks");
}

inspect::Report graded(const scene::Source& source) {
    return check::check_scene(source, {}, {.reference = homework("x, y, 3 * ticks")});
}

TEST(Grading, PassesAnotherWayToTheSamePicture) {
    const inspect::Report report = graded(
        homework("x, y + 1, ticks * 3", "if (y >= height) return; if (x >= width) return;", "size=100x100 block=32x2"));
    EXPECT_TRUE(finds(report, {}));
    EXPECT_EQ(report.launch.value().size, (Size{64, 32}));
}

TEST(Grading, CountsThePixelsThatDifferByMoreThanOneLevel) {
    EXPECT_TRUE(finds(graded(homework("x < 3 ? x + 2 : x, y, 3 * ticks")), {{"mismatch", 96}}));
}

TEST(Grading, ComparesLaterTimesToo) {
    const inspect::Report report = graded(homework("x, y, 3 * (ticks % 60)"));
    EXPECT_THAT(words_of(report, Kind::mismatch), HasSubstr("At 1.75 s"));
    EXPECT_EQ(report.verdict(), inspect::Verdict::fail);
}

TEST(Grading, FindsWhatOnlyAnAwkwardSizeShows) {
    EXPECT_THAT(words_of(graded(homework("x, y, 3 * ticks", "")), Kind::out_of_bounds),
                HasSubstr("At a size of 63x31"));
    EXPECT_THAT(words_of(graded(homework("x + width - 64, y + 9 * (height != 32), 3 * ticks")), Kind::mismatch),
                HasSubstr("At a size of"));
}

TEST(Grading, SparesASizeAtWhichTheReferenceFailsToo) {
    const scene::Source unguarded = homework("x, y, 3 * ticks", "");
    EXPECT_TRUE(finds(check::check_scene(unguarded, {}, {.reference = unguarded}), {}));
}

TEST(Grading, SparesASizeThatTheReferenceRefuses) {
    const scene::Source even = homework("x, y, 0", "assert(width % 2 == 0); if (x >= width || y >= height) return;");
    EXPECT_TRUE(finds(check::check_scene(homework("x, y, 0"), {}, {.reference = even}), {}));
}

TEST(Grading, AllowsTheGapsThatTheReferenceLeavesAndNoOthers) {
    const auto skipping = [](std::string_view test) {
        return homework("x + 9, y, 0", fmt::format("if ({} || y >= height) return;", test));
    };
    const check::CheckOptions options{.reference = skipping("x < 1 || x >= width")};
    EXPECT_TRUE(finds(check::check_scene(skipping("x == 0 || x >= width"), {}, options), {}));
    EXPECT_TRUE(
        finds(check::check_scene(skipping("x < 2 || x >= width"), {}, options), {{"unwritten", 64}, {"mismatch", 32}}));
    EXPECT_THAT(words_of(check::check_scene(skipping("x == 0"), {}, options), Kind::out_of_bounds),
                HasSubstr("At a size of"));
}

TEST(Grading, AMismatchNamesItsLikelyCause) {
    const auto words = [](std::string_view level, std::string_view parameters) {
        const std::string body =
            fmt::format("if (x < width && y < height) out[y * width + x] = make_uchar4(x, y, {}, 255);", level);
        return words_of(graded(painter(body, "size=64x32", parameters)), Kind::mismatch);
    };
    EXPECT_THAT(words("0", ""), HasSubstr("never asks for the time"));
}

TEST(Grading, ColoursBothPicturesOverTheReferencesRange) {
    const auto ramp = [](int slope) {
        return source_of(fmt::format(
            "// @launch size=32x1 block=32\n__global__ void k(float* out) {{ out[threadIdx.x] = {} * threadIdx.x; }}",
            slope));
    };
    EXPECT_TRUE(finds(check::check_scene(ramp(100), {}, {.reference = ramp(1000)}), {{"mismatch", 31}}));
}

TEST(Grading, RecognisesAPictureThatIsUpsideDown) {
    EXPECT_THAT(words_of(graded(homework("x, height - 1 - y, 3 * ticks")), Kind::mismatch), HasSubstr("upside down"));
}

TEST(Grading, TakesAPictureAsTheReference) {
    const Image picture = read_image("tests/data/cases/edge_divergence.png");
    EXPECT_TRUE(finds(check::check_scene(homework("x, y, 90"), {}, {.reference = picture}), {}));
    EXPECT_TRUE(finds(check::check_scene(homework("x, y, 92"), {}, {.reference = picture}), {{"mismatch", 200 * 150}}));
}

TEST(Grading, RefusesAReferenceThatDoesNotCompile) {
    EXPECT_THAT([] { check::check_scene(homework("x, y, 0"), {}, {.reference = homework("x, y, oops")}); },
                ::testing::ThrowsMessage<Error>(HasSubstr("The reference test.cu does not work")));
}

}  // namespace
}  // namespace wf::test
