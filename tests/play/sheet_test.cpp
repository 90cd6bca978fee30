#include <cmath>
#include <functional>
#include <numbers>
#include <numeric>

#include "play/scenes.hpp"

namespace wf::test {
namespace {

class Sheets : public SceneTest {
  protected:
    using Exact = std::function<double(double x, double y)>;
    static constexpr Size sheet_size{24, 12};
    static constexpr double t = 0.5;

    std::vector<float> heights_of(const scene::Source& source, scene::Settings settings = {}) {
        if (!settings.size) settings.size = sheet_size;
        play::OffscreenPlayer offscreen = open(source, settings);
        const auto heights = offscreen.paint({Time(1, 2)}).heights;
        return {heights.begin(), heights.end()};
    }

    void expect_values(const scene::Source& source, const Exact& exact, const scene::Settings& settings = {}) {
        const std::vector<float> heights = heights_of(source, settings);
        ASSERT_EQ(std::ssize(heights), sheet_size.width * sheet_size.height) << source.text;
        auto height = heights.begin();
        for (int py = 0; py < sheet_size.height; ++py) {
            for (int px = 0; px < sheet_size.width; ++px)
                ASSERT_NEAR(*height++, exact((2 * px - 23) / 12.0, (11 - 2 * py) / 12.0), 2e-4) << source.text;
        }
    }
    void expect_values(std::string_view sheet, const Exact& exact, const scene::Settings& settings = {}) {
        expect_values(scene::formula_source(sheet), exact, settings);
    }
};
WF_ON_BACKENDS(Sheets);

TEST_P(Sheets, FollowTheirSlidersAndPointsAndShowOneLineAlone) {
    const char* const sheet =
        "k = 20 [0..40]; p = (0.3, -0.2); d = dist(p); wave(u) = sin(k u - 4t) / (1 + u)\n"
        "spare(u) = noise(0, 0) + fract(u); wave(d) + wave(r)";
    const auto wave = [](double u) { return std::sin(7 * u - 4 * t) / (1 + u); };
    const auto d = [](double x, double y) { return std::hypot(x + 1, y - 0.5); };
    const auto whole = [&](double x, double y) { return wave(d(x, y)) + wave(std::hypot(x, y)); };
    const std::vector<std::pair<const char*, Exact>> cases{
        {"", whole},
        {"gone", whole},
        {"d", d},
        {"wave", [&](double x, double y) { return wave(d(x, y)); }},
        {"spare", [](double x, double) { return x - std::floor(x); }}};
    for (const auto& [alone, exact] : cases)
        expect_values(sheet, exact, {.alone = alone, .values = {{"k", "7"}, {"p", "-1,0.5"}}});
}

TEST_P(Sheets, GiveEachNameItsOwnMeaning) {
    // A parameter hides an input from its own function only.
    expect_values("f(x) = g(2x) + x; g(u) = u + 10x + d; d = y pi; f(y)",
                  [](double x, double y) { return 3 * y + 10 * x + y * std::numbers::pi; });
    expect_values(
        "R = 0.5; T = 2; width = 3; e = 4; here = 1; y0 = 2; R r + T t + width + e^2 + here dist(0, 0) + y0 X",
        [](double x, double y) { return 1.5 * std::hypot(x, y) + 2 * t + 19 + 2 * x; });
    expect_values("square(u) = u + 1; square(x) + y^2; spare = 2", [](double x, double y) { return x + 1 + y * y; });
    expect_values("a = 2; f(x, y) = a(x + 1) - y", [](double x, double y) { return 2 * (x + 1) - y; });
    expect_values("in = r < 1; on = true; half(u) = u / 2; int n = 3; half(n) + half(in) + on / n",
                  [](double x, double y) { return 1.5 + (std::hypot(x, y) < 1 ? 0.5 : 0) + 1 / 3.0; });
}

TEST_P(Sheets, AddUpSums) {
    expect_values("sum(n, 1, 8, sin(n x) / n)", [](double x, double) {
        double total = 0;
        for (int n = 1; n <= 8; ++n) total += std::sin(n * x) / n;
        return total;
    });
    expect_values(
        "n = 3; total = 100; f(u) = sum(m, 1, u, m / u); total + sum(n, 1, n, sum(n, 1, n, f(n))) + sum(n, 2, 1, 5)",
        [](double, double) { return 100 + 1 + 2.5 + 4.5; });
    expect_values("a = sum(a, -1.5, 2x, a); a", [](double x, double) {
        const double last = std::floor(2 * x);
        return last < -1 ? 0 : last * (last + 1) / 2 - 1;
    });
}

TEST_P(Sheets, CalculateWithPoints) {
    expect_values(
        "p = (1, 2); q = -p / 2 + 3 (x, y) - p * 0.5; s = x > 0 ? p : q; twice(u) = 2u\n"
        "dot(p, q) + length(twice(s)) + twice(q.y) + dist(p, q) + length(x, y, t) + length(x)",
        [](double x, double y) {
            const double qx = 3 * x - 1;
            const double qy = 3 * y - 2;
            return qx + 4 * qy + 2 * (x > 0 ? std::hypot(1, 2) : std::hypot(qx, qy)) + std::hypot(qx - 1, qy - 2) +
                   std::hypot(x, y, t) + std::abs(x);
        });
}

TEST_P(Sheets, KnowBesselAndErrorFunctionsAndHues) {
    expect_values("j0(9x) + 2 j1(9y) + erf(x)",
                  [](double x, double y) { return ::j0(9 * x) + 2 * ::j1(9 * y) + std::erf(x); });
    const Image hues =
        play::paint_image(executor(), scene::formula_source("hsv(px / 6 - 1, 1 - 0.75 py, 0.8)"), {.size = Size{6, 2}});
    EXPECT_EQ(hues.at(0, 0), (Rgba{204, 0, 0, 255}));
    EXPECT_EQ(hues.at(1, 0), (Rgba{204, 204, 0, 255}));
    EXPECT_EQ(hues.at(3, 0), (Rgba{0, 204, 204, 255}));
    EXPECT_EQ(hues.at(4, 1), (Rgba{153, 153, 204, 255}));
}

TEST_P(Sheets, HaveSmoothNoiseAroundZero) {
    for (const char* sheet : {"noise(px / 20 - 99, py + 0.3)", "noise(px / 20 - 9, py, t)", "fbm(px / 99 - 1, py)",
                              "fbm((px / 99, 3 py), t)"}) {
        constexpr std::size_t row = 200;
        const std::vector<float> heights = heights_of(scene::formula_source(sheet), {.size = Size{row, 40}});
        const auto [low, high] = std::ranges::minmax(heights);
        EXPECT_TRUE(low >= -1 && low < -0.45 && high > 0.45 && high <= 1) << sheet << ": " << low << ".." << high;
        EXPECT_NEAR(std::reduce(heights.begin(), heights.end()) / static_cast<double>(heights.size()), 0, 0.08)
            << sheet;
        for (std::size_t at = 1; at < heights.size(); ++at)
            ASSERT_TRUE(at % row == 0 || std::abs(heights[at] - heights[at - 1]) < 0.2) << sheet << " at " << at;
    }
}

TEST_P(Sheets, SeeTheLaunchsOwnIndices) {
    const char* const sheet = "across = threadIdx.x / blockDim.x; across - threadIdx.y + 10 blockIdx.x + 100 gridDim.y";
    const Exact exact = [](double x, double y) {
        const auto px = std::lround((12 * x + 23) / 2);
        const auto py = std::lround((11 - 12 * y) / 2);
        const auto block = px / 8;
        return static_cast<double>(px % 8) / 8 + static_cast<double>(10 * block - py % 5 + 300);
    };
    expect_values(sheet, exact, {.block = Dim3{8, 5}});
}

TEST_P(Sheets, TheGallerysClassicsKeepTheirValues) {
    const double turn = 2 * std::numbers::pi;
    expect_values(scene::built_in_source("ripple"), [&](double x, double y) {
        return std::exp(-0.9 * std::hypot(x, y)) * std::cos(turn * (std::hypot(x, y) / 0.25 - 0.75 * t));
    });
    expect_values(scene::built_in_source("waves"),
                  [&](double x, double y) {
                      return std::exp(-0.1 / 6) * std::cos(turn * 0.05) * std::sin(6 * x) * std::cos(5 * y);
                  },
                  {.values = {{"strike", "0.4"}}});
    const auto source = [&](double r) { return 0.6 * std::cos(turn * (r / 0.16 - 0.8 * t)) / std::sqrt(1 + 2 * r); };
    const scene::Source interference = scene::built_in_source("interference");
    expect_values(interference, [&](double x, double y) {
        return source(std::hypot(x + 0.35, y)) + source(std::hypot(x - 0.35, y));
    });
    expect_values(interference, [&](double x, double y) { return source(std::hypot(x + 0.5, y)); },
                  {.values = {{"separation", "1"}, {"second_source", "false"}}});
    expect_values(scene::built_in_source("chladni"), [&](double x, double y) {
        const auto mode = [&](int m, int n) {
            return std::cos(turn / 4 * m * (x + 1)) * std::cos(turn / 4 * n * (y + 1));
        };
        const double motion = std::cos(0.3 * t - 0.7) * mode(3, 7) + std::sin(0.3 * t - 0.7) * mode(7, 3);
        return 0.0144 / (0.0144 + motion * motion);
    });
}

}  // namespace
}  // namespace wf::test
