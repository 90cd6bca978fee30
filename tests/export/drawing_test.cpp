#include <gmock/gmock.h>

#include <cmath>
#include <random>

#include "export/page.hpp"
#include "export/plot.hpp"

namespace wf::output {
namespace {

const Legend bar_and_swatch{"Warps × 2", "gray", "0", "9", {{{255, 0, 0}, "spare"}}};

Image sheet_of(Size size, Rgba colour) {
    Image image(size);
    std::ranges::fill(image.pixels, colour);
    return image;
}

bool overlap(Box one, Box other) {
    return std::max(one.left, other.left) < std::min(one.right(), other.right()) &&
           std::max(one.top, other.top) < std::min(one.bottom(), other.bottom());
}

TEST(Blending, OnNothingKeepsTheColourAndOnPaperIsOpaque) {
    EXPECT_EQ(blended({255, 255, 255, 0}, {200, 0, 0, 51}), (Rgba{200, 0, 0, 51}));
    EXPECT_EQ(blended({255, 255, 255}, {0, 0, 0, 51}), (Rgba{204, 204, 204}));
    EXPECT_EQ(blended({0, 0, 200, 102}, {0, 0, 200, 102}).a, 163);
}

TEST(Canvas, ALineCoversItsAreaAtAnySlopeAndBreaksAtNan) {
    for (const Point end : {Point{50, 10}, Point{10, 50}, Point{34, 42}}) {
        Image image = sheet_of({60, 60}, no_background);
        Canvas(image, {.size = image.size}, {})
            .stroke(std::array{Point{10, 10}, end, Point{NAN, 0}, Point{-9, -9}}, 2, {});
        double area = 0;
        for (const Rgba pixel : image.pixels) area += pixel.a / 255.0;
        EXPECT_NEAR(area, 40 * 2 + M_PI, 1);
    }
}

TEST(Page, TheLegendTakesAnEmptyMarginAndLeavesThePictureItsSize) {
    const Page square({1280, 720}, {64, 64}, {}, bar_and_swatch);
    EXPECT_EQ(square.flat, (Box{280, 0, {720, 720}}));
    EXPECT_EQ(square.key, (Box{0, 0, {280, 720}}));
    const Page wide({1280, 720}, {64, 16}, {}, bar_and_swatch);
    EXPECT_EQ(wide.flat.size.width, 1280);
    EXPECT_EQ(wide.key.top, wide.flat.bottom());
    const Page exact({1280, 720}, {1280, 720}, {}, bar_and_swatch);
    EXPECT_EQ(exact.flat.size, (Size{1280, 720}));
    EXPECT_TRUE(exact.key_over_picture);
}

TEST(Page, ItsPartsStayInsideAndApartAtAnySize) {
    std::mt19937 random(3);
    const auto side = [&] { return 1 + static_cast<int>(random() % (random() % 2 == 0 ? 300 : 3000)); };
    for (int trial = 0; trial < 2000; ++trial) {
        const Size output{side(), side()};
        View view{.mode = static_cast<ViewMode>(random() % 3)};
        if (random() % 2 == 0) view.section = Section{};
        if (random() % 2 == 0) view.watch = Point{};
        const Page page(output, {side(), side()}, view, bar_and_swatch);
        ASSERT_GT((view.mode == ViewMode::flat ? page.flat : page.surface).size.area(), 0U);
        std::vector<Box> parts = page.plots;
        parts.insert(parts.end(), {page.flat, page.surface, page.key});
        for (const Box& part : parts) {
            ASSERT_TRUE(part.left >= 0 && part.top >= 0 && part.right() <= output.width &&
                        part.bottom() <= output.height);
            for (const Box& other : parts) ASSERT_TRUE(&part == &other || !overlap(part, other)) << trial;
        }
    }
}

TEST(Legend, SitsInItsBoxsCornerOrIsLeftOut) {
    Image image({400, 300});
    draw_legend(image, {100, 0, {300, 300}}, bar_and_swatch, LegendShape::column, 12, {});
    const auto first_red = std::ranges::find(image.pixels, Rgba{255, 0, 0}) - image.pixels.begin();
    EXPECT_GT(first_red / 400, 250);
    EXPECT_NEAR(first_red % 400, 107, 2);
    Image tiny({40, 30});
    draw_legend(tiny, {.size = tiny.size}, bar_and_swatch, LegendShape::rows, 12, {}, true);
    EXPECT_EQ(tiny, Image({40, 30}));
}

TEST(Plot, ARisingLineRisesFromCornerToCorner) {
    const Backdrop paper{white_background};
    Image image = sheet_of({400, 200}, paper.colour);
    draw_plot(image, {.size = image.size}, {"Ramp", {"x", {0, 1}, {{-1, 1}}}, {0, 1}, {-1, 1}}, 16, paper);
    std::vector<Pixel> curve;
    for (int x = 0; x < 400; ++x) {
        for (int y = 0; y < 200; ++y)
            if (image.at(x, y) == curve_colour(0, 1, paper)) curve.push_back({x, y});
    }
    ASSERT_FALSE(curve.empty());
    EXPECT_TRUE(curve.front().x < 60 && curve.front().y > 160);
    EXPECT_TRUE(curve.back().x > 350 && curve.back().y < 40);
}

}  // namespace
}  // namespace wf::output
