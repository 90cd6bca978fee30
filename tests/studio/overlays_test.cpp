#include "studio/inspect/overlays.hpp"

#include "export/flat.hpp"
#include "inspect/kernels.hpp"
#include "picture/palette.hpp"

namespace wf::test {
namespace {

using studio::Annotation;

Rgba tint_at(const Annotation& drawn, int x, int y) {
    return drawn.layer->tint.at(static_cast<std::size_t>(y) * drawn.layer->size.width + x);
}

Annotation annotated(std::string_view name, Overlay overlay, std::optional<double> painted = {},
                     const scene::Settings& settings = {}) {
    return studio::make_annotator(compile::build(case_named(name)))
        ->annotate(settings, {.overlay = overlay}, {}, painted, {});
}

TEST(Overlays, ShowSpareThreadsPastTheEdge) {
    const Annotation drawn = annotated("edge_divergence", Overlay::blocks);
    EXPECT_EQ(drawn.layer->size, (Size{208, 160}));
    EXPECT_EQ(drawn.layer->borders.at(0).regions.back(), 129U);
    EXPECT_EQ(palette::with_alpha(tint_at(drawn, 203, 5), 255), palette::grey);
    EXPECT_EQ(drawn.legend.swatches.back().meaning, "3,280 spare threads");
}

TEST(Overlays, WarpsFollowTheBlocksShape) {
    const Annotation square = annotated("edge_divergence", Overlay::warps);
    EXPECT_EQ(tint_at(square, 1, 0), tint_at(square, 15, 1));
    EXPECT_NE(tint_at(square, 1, 0), tint_at(square, 1, 2));
    EXPECT_EQ(tint_at(square, 0, 4), square.legend.swatches.at(2).colour);
    const Annotation narrow = annotated("edge_divergence", Overlay::warps, {}, {.block = Dim3{4, 32}});
    EXPECT_EQ(tint_at(narrow, 1, 0), tint_at(narrow, 3, 7));
    EXPECT_NE(tint_at(narrow, 1, 0), tint_at(narrow, 1, 8));
}

TEST(Overlays, WarpsAndFindingsLeaveMostOfThePictureToBeSeen) {
    const auto hidden_share = [](const Annotation& drawn) {
        const Size size = drawn.layer->size;
        Image clear(size);
        std::ranges::fill(clear.pixels, no_background);
        OverlayLayer tint = *drawn.layer;
        tint.borders.clear();
        double sum = 0;
        for (const Rgba pixel : output::draw_flat(clear, &tint, false, {}, size).pixels) sum += pixel.a / 255.0;
        return sum / static_cast<double>(size.area());
    };
    using ::testing::AllOf, ::testing::Gt, ::testing::Lt;
    EXPECT_THAT(hidden_share(annotated("column_major", Overlay::warps)), AllOf(Gt(0.05), Lt(0.2)));
    const Annotation nearly_all = annotated("grid_rounded_down", Overlay::findings, {}, {.grid = "1x1"});
    EXPECT_THAT(hidden_share(nearly_all), AllOf(Gt(0.05), Lt(0.2)));
}

TEST(Overlays, MapCostsAndFindings) {
    const Annotation divergence = annotated("edge_divergence", Overlay::divergence);
    EXPECT_EQ(divergence.legend.title, "75 of 1,040 warps diverge");
    EXPECT_EQ(tint_at(divergence, 0, 0), tint_at(divergence, 191, 0));
    EXPECT_NE(tint_at(divergence, 0, 0), tint_at(divergence, 192, 0));
    EXPECT_THAT(annotated("column_major", Overlay::sectors).legend.title, ::testing::EndsWith("32 everywhere"));
    const Annotation findings = annotated("grid_rounded_down", Overlay::findings);
    EXPECT_EQ(tint_at(findings, 191, 143).a, 0);
    EXPECT_GT(tint_at(findings, 192, 143).a, 0);
}

TEST(Overlays, SlowMotionUncoversThePictureInTheEnd) {
    const auto hidden = [](double painted) {
        return std::ranges::count(annotated("column_major", Overlay::none, painted).layer->tint, 255, &Rgba::a);
    };
    EXPECT_EQ(hidden(0), 128 * 128);
    EXPECT_THAT(hidden(0.7), ::testing::AllOf(::testing::Gt(0), ::testing::Lt(128 * 128)));
    EXPECT_EQ(hidden(1), 0);
}

}  // namespace
}  // namespace wf::test
