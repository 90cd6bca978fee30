#include <gmock/gmock.h>

#include <cmath>

#include "reader/formula/formula.hpp"
#include "reader/read_scene.hpp"
#include "studio/live/colour_fit.hpp"
#include "studio/slider_range.hpp"

namespace wf::studio {
namespace {

TEST(FittedColours, JustHoldTheValuesAndCentreAWave) {
    const auto fitted = [](float low, float high) {
        Frame frame{.layout = {.size = {50, 2}, .has_heights = true}};
        for (int step = 0; step < 100; ++step)
            frame.heights.push_back(std::lerp(low, high, static_cast<float>(step) / 99));
        frame.heights[50] = NAN;
        const std::optional<Range> range = fitted_colours(frame);
        return range ? to_string(*range) : "none";
    };
    EXPECT_EQ(fitted(-1.62F, 1.97F), "-2..2");
    EXPECT_EQ(fitted(0, 0.9375F), "0..1");
    EXPECT_EQ(fitted(100.31F, 101.28F), "100.3..101.3");
    EXPECT_EQ(fitted(-3, 72), "-10..80");
    EXPECT_EQ(fitted(4, 4), "none");
}

TEST(SliderRange, IsWrittenIntoASheetASavedSheetOrAKernel) {
    const std::string sheet = "k = 2 [0..4]\nk x + amp";
    const std::string field =
        "__constant__ float k = 2, amp = 1;\n__device__ float field(float x) { return k * x + amp; }\n";
    for (const scene::Source& source :
         {scene::formula_source(sheet), scene::Source{.name = "a.cu", .text = reader::formula_scene_text(sheet)},
          scene::Source{.name = "a.cu", .text = field}}) {
        Document document;
        document.open({.source = source});
        set_slider_range(document, "k", {-1, 9});
        set_slider_range(document, "amp", {0.5, 2});
        EXPECT_THROW(set_slider_range(document, "k", {3, 3}), Error);
        EXPECT_THROW(set_slider_range(document, "gone", {0, 1}), Error);

        const scene::Scene scene = reader::read_scene(document.source());
        EXPECT_EQ(scene.kind, reader::read_scene(source).kind);
        ASSERT_EQ(scene.controls.size(), 2U);
        for (const scene::Control& control : scene.controls) {
            EXPECT_EQ(control.range, control.name == "k" ? Range(-1, 9) : Range(0.5, 2)) << document.source().text;
            EXPECT_EQ(control.initial[0], control.name == "k" ? 2 : 1);
        }
    }
}

TEST(AloneRange, HoldsNearlyAllValuesAndGivesTheWholeOneBack) {
    const auto ramp = [](float low, float high) {
        std::vector<float> values{NAN, INFINITY, 1e9F};
        for (int step = 0; step <= 1000; ++step)
            values.push_back(std::lerp(low, high, static_cast<float>(step) / 1000));
        return values;
    };
    EXPECT_EQ(range_to_show(ramp(-0.9F, 0.7F), {}), Range{});
    EXPECT_EQ(range_to_show(ramp(0, 2.4F), {}), Range(0, 5));
    EXPECT_EQ(range_to_show(ramp(-30, 8), {}), Range(-50, 50));
    EXPECT_EQ(range_to_show(ramp(0, 0), {3, 4}), Range(3, 4));
    EXPECT_EQ(range_to_show({}, {}), Range{});

    Document document;
    document.view.range = Range{-2, 2};
    for (const char* name : {"d", "wave"}) {
        document.show_alone(name);
        document.view.range = Range{0, 5};
    }
    document.show_alone({});
    EXPECT_EQ(document.view.range, Range(-2, 2));
}

}  // namespace
}  // namespace wf::studio
