#include "picture/plots.hpp"

#include <gmock/gmock.h>

#include "core/error.hpp"
#include "render/context.hpp"
#include "render/frames.hpp"
#include "render/value_reader.hpp"

namespace wf::render {
namespace {

using ::testing::ElementsAre;

constexpr Section slanted{{0.1F, 0.8F}, {0.9F, 0.3F}};

Frame tilted_plane(double gain = 1) {
    return test::field_frame({60, 40}, [gain](double x, double y) { return gain * (0.5 * x + 0.25 * y); });
}

TEST(CrossSection, OfAFieldIsItsFormulaAgainstX) {
    const Curves curves = read_values(tilted_plane(), {.section = slanted}).section.value();
    EXPECT_EQ(curves.axis, "x");
    EXPECT_NEAR(curves.places.front(), -1.2, 1e-6);
    EXPECT_NEAR(curves.places.back(), 1.2, 1e-6);
    for (std::size_t point = 0; point < curves.places.size(); ++point) {
        const double x = curves.places[point];
        EXPECT_NEAR(curves.channels.at(0)[point], 0.5 * x + 0.25 * (-0.6 + (x + 1.2) / 2.4), 1e-5);
    }
    EXPECT_EQ(read_values(tilted_plane(), {.section = Section{{0.5F, 0}, {0.6F, 1}}}).section.value().axis, "y");
}

TEST(CrossSection, OfAnArrayHasItsElementsAndNothingBetweenThem) {
    const Frame frame = test::array_frame(Scalar::i32, 4, {1, 2, 3, 4, 50, -60, 70}, {0, 9});
    const Curves curves = read_values(frame, {.section = Section{{0, 1}, {1, 1}}}).section.value();
    EXPECT_THAT(curves.places, ElementsAre(0, 1, 2, 3));
    EXPECT_THAT(curves.channels, ElementsAre(ElementsAre(50, -60, 70, ::testing::IsNan())));
}

TEST(CrossSection, GlReadsWhatTheCpuDoesInEveryKindOfPicture) {
    const HeadlessContext context;
    ValueReader reader;
    std::vector<Frame> frames{tilted_plane(),
                              test::array_frame(Scalar::i64, 2, {1e12, 1e12 + 1, 1e12 + 3}, {1e12, 1e12 + 3})};
    for (const char* name : {"rgba8", "bgr8", "gray8", "half", "double3"})
        frames.push_back(test::noise_frame({31, 17}, parse_pixel_format(name)));
    const View view{.flip = true, .section = slanted, .watch = Point{0.2F, 0.1F}};
    const auto same = [](double actual, double expected) {
        return std::isfinite(expected) ? std::abs(actual - expected) < 1e-4 : !std::isfinite(actual);
    };
    for (const Frame& frame : frames) {
        Picture picture(frame.layout);
        picture.upload(frame);
        reader.start(picture, view);
        std::optional<Readings> taken;
        while (!taken) taken = reader.take();
        const Readings expected = read_values(frame, view);
        EXPECT_TRUE(std::ranges::equal(taken->watched.value(), expected.watched.value(), same));
        EXPECT_TRUE(std::ranges::equal(
            taken->section.value().channels, expected.section.value().channels,
            [&](const auto& one, const auto& other) { return std::ranges::equal(one, other, same); }))
            << to_string(frame.layout.format);
    }
}

TEST(PlotHistory, TheValueAxisGrowsAndShrinksOnlyWhenToldTo) {
    const View view{.section = Section{{0, 0.5F}, {1, 0.5F}}};
    PlotHistory history;
    const auto axis_after = [&](double gain) {
        const Frame frame = tilted_plane(gain);
        history.add(read_values(frame, view), 0, frame.layout, view);
        return history.section().value().up;
    };
    EXPECT_EQ(axis_after(1), (Range{-1, 1}));
    EXPECT_EQ(axis_after(4), (Range{-3, 3}));
    EXPECT_EQ(axis_after(1), (Range{-3, 3}));
    history.forget_ranges();
    EXPECT_EQ(axis_after(1), (Range{-1, 1}));
    EXPECT_EQ(history.section().value().title, "Cross-section at y = 0");
}

TEST(PlotHistory, TheCurveOverTimeHoldsOnlyWhatWasSeenAtThatPixel) {
    View view{.watch = Point{0.5F, 0.5F}};
    PlotHistory history;
    const auto values_after = [&](double seconds) {
        history.add({.watched = PixelValues{seconds}}, seconds, tilted_plane().layout, view);
        return history.watch().value().curves.channels.at(0);
    };
    for (const double seconds : {0.0, 0.5, 1.0}) values_after(seconds);
    EXPECT_THAT(values_after(1), ElementsAre(0, 0.5, 1));
    EXPECT_THAT(values_after(0.75), ElementsAre(0, 0.5, 0.75));
    EXPECT_THAT(values_after(8.6), ElementsAre(0.75, ::testing::IsNan(), 8.6));
    view.watch = Point{0.1F, 0.5F};
    EXPECT_THAT(values_after(8.7), ElementsAre(8.7));
    for (int step = 1; step < 1000; ++step) values_after(8.7 + step * 1e-4);
    EXPECT_THAT(values_after(8.8), ::testing::SizeIs(::testing::AllOf(::testing::Gt(20), ::testing::Lt(30))));
}

TEST(ViewOptions, PlotsAndContoursComeBackAndBadOnesAreRefused) {
    const View view{.contours = true, .contour_step = 0.25, .section = slanted, .watch = Point{0.7F, 0.3F}};
    View again;
    for (const ViewOption& option : differences(view)) apply(again, option);
    EXPECT_EQ(again, view);
    for (const ViewOption& option : differences({}, view)) apply(again, option);
    EXPECT_EQ(again, View{});
    for (const ViewOption& bad : std::vector<ViewOption>{{"section", "0,0,1"},
                                                         {"section", "0,0,1,2"},
                                                         {"watch", "nan,0"},
                                                         {"contour-step", "0"},
                                                         {"contour-step", "inf"}})
        EXPECT_THROW(apply(again, bad), Error) << bad.value;
}

TEST(Backdrop, ItsInkCanBeReadOnAnyColour) {
    for (int bits = 0; bits < 4096; ++bits) {
        const auto level = [&](int shift) { return static_cast<std::uint8_t>((bits >> shift & 15) * 17); };
        const Backdrop backdrop{{level(8), level(4), level(0)}};
        const Ink ink = backdrop.ink();
        for (const Rgba colour : {ink.title, ink.text, ink.line})
            ASSERT_GE(contrast(colour, backdrop.colour), 4.5) << bits;
    }
    EXPECT_EQ(parse_background("#20aF40"), (Rgba{0x20, 0xAF, 0x40}));
    for (const char* bad : {"", "red", "#12345", "#12345g", "#-12345", "203040"})
        EXPECT_THROW(parse_background(bad), Error) << bad;
}

}  // namespace
}  // namespace wf::render
