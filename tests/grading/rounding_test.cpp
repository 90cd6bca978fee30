#include "grading/submissions.hpp"
#include "support/scratch.hpp"

namespace wf::test {
namespace {

std::string fractal() { return edited(read("tests/data/grading/mandelbrot/solution.cu"), "320x240", "160x120"); }

TEST(Rounding, ExplainsAReorderedFractalThatDoesDiffer) {
    const std::string reordered = edited(fractal(), "zr * zr - zi * zi + cr", "(zr - zi) * (zr + zi) + cr");
    EXPECT_TRUE(gets("pass", held_to(fractal(), reordered)));
    EXPECT_TRUE(gets("fail", held_to(fractal(), reordered, {.tolerance = check::Tolerance()})));
}

TEST(Rounding, ExplainsFloatsBesideAReferenceInDoubles) {
    EXPECT_TRUE(gets("pass", held_to(edited(fractal(), "float ", "double "), fractal())));
}

TEST(Rounding, DoesNotExplainAWrongEdgeOrOnePixel) {
    const std::string reordered = edited(fractal(), "zr * zr - zi * zi + cr", "cr + zr * zr - zi * zi");
    const auto spoiled = [&](std::string_view where) {
        return held_to(fractal(), edited(reordered, "    out[", fmt::format("if ({}) n += 3;\n out[", where)));
    };
    EXPECT_TRUE(finds(spoiled("x == width - 1"), {{"mismatch", 120}}));
    EXPECT_TRUE(finds(spoiled("x == 7 && y == 9"), {{"mismatch", 1}}));
}

TEST(Rounding, DoesNotExplainASlightlyDifferentFractal) {
    for (const auto& [from, to] : {std::pair("-2.0f +", "-2.0001f +"), {"<= 4.0f", "<= 5.0f"}, {"n < 255", "n < 250"}})
        EXPECT_TRUE(gets("fail", held_to(fractal(), edited(fractal(), from, to)))) << to;
}

TEST(Rounding, LeavesUngradedWhatItDecidesAlone) {
    const auto noise = [](std::string_view angle) {
        return painter(fmt::format("if (x >= width || y >= height) return; float v = sinf({}) * 43758.5f;\n"
                                   "out[y * width + x] = make_uchar4(255 * (v - floorf(v)), 0, 0, 255);",
                                   angle))
            .text;
    };
    const inspect::Report report =
        held_to(noise("(x + 0.3f) * 12.9898f + (y + 0.3f) * 78.233f"), noise("x * 12.9898f + y * 78.233f + 27.36684f"));
    EXPECT_TRUE(gets("ungraded", report, "rounding"));
}

constexpr const char* serial_sum = R"(// @launch grid=1 block=1
// @buffer terms[n] init=random
// @buffer total[1] output
// @set n=2000
__global__ void sum(const float* terms, float* total, int n) {
    float s = 0;
    for (int i = 0; i < n; ++i) s += terms[i];
    total[0] = s;
})";

TEST(Rounding, ExplainsASumInAnotherOrderButNotALostTerm) {
    EXPECT_TRUE(gets("pass", held_to(serial_sum, edited(serial_sum, "terms[i]", "terms[n - 1 - i]"))));
    EXPECT_TRUE(gets("fail", held_to(serial_sum, edited(serial_sum, "int i = 0", "int i = 2"))));
}

TEST(Rounding, ExplainsTermsThatCancel) {
    const std::string cancelling =
        edited(serial_sum, "total[0] = s", "for (int i = 0; i < n; ++i) s -= terms[i] * 0.9999f; total[0] = s");
    const std::string backwards = edited(cancelling, "terms[i]", "terms[n - 1 - i]");
    EXPECT_NE(held_to(cancelling, backwards).verdict(), inspect::Verdict::fail);
}

TEST(Tolerance, IsAShareOrAPlainDifference) {
    const auto with = [](const char* tolerance, const std::string& reference, const std::string& work) {
        return held_to(reference, work, {.tolerance = check::parse_tolerance(tolerance)});
    };
    const std::string larger = edited(serial_sum, "= s;", "= s * 1.01f;");
    EXPECT_TRUE(gets("fail", held_to(serial_sum, larger)));
    EXPECT_TRUE(gets("pass", with("2%", serial_sum, larger)));
    EXPECT_TRUE(gets("fail", with("0.005", serial_sum, larger)));
    const auto grey = [](int level) {
        return painter(
                   fmt::format("if (x < width && y < height) out[y * width + x] = make_uchar4(x, y, {}, 255);", level))
            .text;
    };
    EXPECT_TRUE(gets("pass", with("4", grey(9), grey(13))));
    EXPECT_TRUE(gets("fail", with("3", grey(9), grey(13))));
    EXPECT_TRUE(gets("pass", with("0.02", grey(9), grey(13))));
    EXPECT_TRUE(gets("fail", with("0", grey(9), grey(10))));
    for (const char* bad : {"", "-1", "much", "nan", "%"}) EXPECT_THROW(check::parse_tolerance(bad), Error) << bad;
}

}  // namespace
}  // namespace wf::test
