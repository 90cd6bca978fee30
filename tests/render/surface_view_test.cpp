#include "render/surface_view.hpp"

#include <gmock/gmock.h>

#include "render/context.hpp"
#include "render/frames.hpp"
#include "render/height_axis.hpp"
#include "support/pictures.hpp"

namespace wf::render {
namespace {

class Surface : public ::testing::Test {
  protected:
    Image draw(const Frame& frame, const View& view, const std::shared_ptr<const OverlayLayer>& overlay = {}) {
        Picture picture(frame.layout);
        picture.upload(frame);
        surface.draw(target, picture, view, overlay);
        return target.read();
    }

    HeadlessContext context;
    SurfaceView surface{SurfaceQuality::exported({160, 120})};
    RenderTarget target{{160, 120}};
};

Frame bump(double height) {
    return test::field_frame({40, 40},
                             [height](double x, double y) { return height * std::exp(-8 * (x * x + y * y)); });
}

/// Red at the top left, green at the top right, blue below.
Frame quarters() {
    return test::colour_frame({40, 40}, [](int x, int y) {
        return y >= 20 ? Rgba{0, 0, 255} : x < 20 ? Rgba{255, 0, 0} : Rgba{0, 255, 0};
    });
}

char strongest(Rgba colour) { return colour.r > std::max(colour.g, colour.b) ? 'r' : colour.g > colour.b ? 'g' : 'b'; }

constexpr Camera overhead{0, 90};

TEST_F(Surface, FromAboveItIsThePictureTheRightWayUp) {
    View view{.camera = overhead, .height = 0, .axes = false};
    Image image = draw(quarters(), view);
    EXPECT_EQ((std::string{strongest(image.at(60, 40)), strongest(image.at(100, 40)), strongest(image.at(60, 80))}),
              "rgb");
    EXPECT_EQ(surface.pixel_at({80, 59}), (Pixel{20, 19}));
    EXPECT_EQ(surface.pixel_at({2, 2}), std::nullopt);
    view.flip = true;
    image = draw(quarters(), view);
    EXPECT_EQ((std::string{strongest(image.at(60, 80)), strongest(image.at(100, 80)), strongest(image.at(60, 40))}),
              "rgb");
    EXPECT_EQ(surface.pixel_at({80, 59}), (Pixel{20, 20}));
}

TEST_F(Surface, AFadingBumpIsSeenToFade) {
    const auto top_row = [&](double height) {
        const Image image = draw(bump(height), {.camera = {0, 0}, .height = 3, .axes = false});
        int y = 0;
        while (y < image.size.height - 1 && image.at(80, y).g < 60) ++y;
        return y;
    };
    const int full = top_row(1);
    const int half = top_row(0.5);
    const int none = top_row(0);
    EXPECT_EQ(surface.range(), (Range{0, 1}));
    EXPECT_GT(none - full, 30);
    EXPECT_NEAR(half, (full + none) / 2.0, 4);
    surface.forget_range();
    EXPECT_NEAR(top_row(0.5), full, 1);
}

TEST_F(Surface, TheLiveliestChannelGivesTheHeights) {
    const Frame frame = test::colour_frame({40, 30}, [](int x, int y) {
        return Rgba{static_cast<std::uint8_t>(200 + x), 7, static_cast<std::uint8_t>(6 * y)};
    });
    draw(frame, {});
    EXPECT_EQ(surface.channel(), HeightChannel::blue);
    EXPECT_EQ(surface.range(), (Range{0, 180}));
    draw(frame, {.channel = HeightChannel::red});
    EXPECT_EQ(surface.range(), (Range{200, 240}));
}

TEST_F(Surface, ValuesThatAreNotFiniteLeaveTheRangeAlone) {
    draw(test::field_frame({30, 30}, [](double x, double y) { return y > 0.5    ? NAN
                                                                     : y < -0.5 ? INFINITY
                                                                                : 50 * x; }),
         {});
    EXPECT_EQ(surface.range(), (Range{-50, 50}));
}

TEST_F(Surface, EveryKindOfNumberGivesTheSameHeights) {
    using enum Scalar;
    const std::vector<double> values{20, 70, 10, 100, 40, 60, 30};
    const Image floats = draw(test::array_frame(f32, 4, values, {0, 127}), {});
    for (const Scalar scalar : {i8, u8, i16, u16, i32, u32, i64, u64, f16, f64}) {
        const Image image = draw(test::array_frame(scalar, 4, values, {0, 127}), {});
        EXPECT_EQ(surface.range(), (Range{10, 100})) << to_string(scalar);
        EXPECT_TRUE(test::same_picture(image, floats, 1)) << to_string(scalar);
    }
}

TEST_F(Surface, NumbersThatAFloatCannotHoldKeepTheirHeights) {
    const View view{.axes = false};
    const Image small = draw(test::array_frame(Scalar::f32, 3, {0, 10, 4}, {0, 10}), view);
    for (const Scalar scalar : {Scalar::i64, Scalar::f64}) {
        const Frame frame = test::array_frame(scalar, 3, {1e15, 1e15 + 10, 1e15 + 4}, {1e15, 1e15 + 10});
        EXPECT_TRUE(test::same_picture(draw(frame, view), small, 1));
        EXPECT_EQ(surface.range(), frame.layout.range);
    }
}

TEST_F(Surface, ASmallArrayIsABarForEachElement) {
    const Image image =
        draw(test::array_frame(Scalar::i32, 2, {0, 9}, {0, 9}), {.camera = {0, 0, 12}, .height = 3, .axes = false});
    const auto top_row = [&](int x) {
        int y = 0;
        while (y < image.size.height && !surface.pixel_at({static_cast<float>(x), static_cast<float>(y)})) ++y;
        return y;
    };
    EXPECT_EQ(top_row(83), top_row(90));
    EXPECT_EQ(top_row(70), top_row(77));
    EXPECT_GT(top_row(77), top_row(83) + 10);
}

TEST_F(Surface, CellsAfterAShortLastRowAreLeftOut) {
    // As bars, and as a surface.
    for (const bool of_array : {true, false}) {
        Frame frame = test::array_frame(Scalar::f32, 4, std::vector<double>(14, 1), {0, 2});
        frame.layout.of_array = of_array;
        for (const bool flip : {false, true}) {
            const Image image = draw(frame, {.camera = overhead, .flip = flip, .height = 0, .axes = false});
            const int y = flip ? 30 : 90;
            EXPECT_EQ(surface.pixel_at({50, static_cast<float>(y)}), (Pixel{0, 3}));
            EXPECT_EQ(surface.pixel_at({110, static_cast<float>(y)}), std::nullopt);
            EXPECT_GT(image.at(50, y).g, 100);
            EXPECT_LT(image.at(110, y).g, 40);
            EXPECT_EQ(surface.range(), (Range{0, 2}));
        }
    }
}

TEST_F(Surface, TheLightComesFromTheLeft) {
    const View view{.colormap = "gray", .range = Range{-9, 9}, .camera = overhead, .height = 3, .axes = false};
    const Image image =
        draw(test::field_frame({40, 40}, [](double x, double) { return 3 - 6 * std::abs(x); }, view), view);
    EXPECT_GT(image.at(68, 60).g, image.at(91, 60).g + 20);
}

TEST_F(Surface, TheOverlayIsDrapedAndFlipsWithThePicture) {
    OverlayLayer layer{{40, 40}, std::vector<Rgba>(1600, {0, 0, 0, 0})};
    std::fill_n(layer.tint.begin(), 800, Rgba{255, 0, 0, 255});
    const auto overlay = std::make_shared<const OverlayLayer>(layer);
    EXPECT_EQ(strongest(draw(bump(1), {.camera = overhead}, overlay).at(80, 35)), 'r');
    EXPECT_NE(strongest(draw(bump(1), {.camera = overhead, .flip = true}, overlay).at(80, 35)), 'r');
}

TEST_F(Surface, ContoursAndMarksLieWhereTheirValuesAndPixelsAre) {
    const Frame ramp = test::field_frame({40, 40}, [](double x, double) { return 0.9 * x; });
    const View plain{.camera = overhead, .height = 0, .axes = false};
    const Image before = draw(ramp, plain);
    const auto changed_pixels = [&](const std::vector<ViewOption>& options) {
        View view = plain;
        for (const ViewOption& option : options) apply(view, option);
        const Image after = draw(ramp, view);
        std::vector<Pixel> pixels;
        for (int y = 0; y < 120; ++y) {
            for (int x = 0; x < 160; ++x) {
                if (std::abs(after.at(x, y).g - before.at(x, y).g) < 10) continue;
                if (const auto pixel = surface.pixel_at({static_cast<float>(x), static_cast<float>(y)}))
                    pixels.push_back(*pixel);
            }
        }
        EXPECT_GT(pixels.size(), 10U);
        return pixels;
    };
    using ::testing::AllOf, ::testing::AnyOf, ::testing::Each, ::testing::Field, ::testing::Ge, ::testing::Le;
    EXPECT_THAT(changed_pixels({{"contours", "on"}, {"contour-step", "0.45"}}),
                Each(Field(&Pixel::x, AnyOf(0, 9, 10, 19, 20, 29, 30, 39))));
    EXPECT_THAT(changed_pixels({{"section", "0.25,0,0.25,1"}}), Each(Field(&Pixel::x, AllOf(Ge(8), Le(11)))));
    EXPECT_THAT(changed_pixels({{"watch", "0.25,0.75"}}), Each(Field(&Pixel::y, AllOf(Ge(27), Le(33)))));
}

TEST_F(Surface, OnATransparentBackdropOnlyTheSurfaceAndItsAxesAreThere) {
    Picture picture(bump(1).layout);
    picture.upload(bump(1));
    const auto render = [&](Rgba background) {
        return surface.render({160, 120}, 2, picture, {}, {}, {}, Backdrop::of({}, background));
    };
    const Image clear = render(no_background);
    const Image white = render(white_background);
    EXPECT_EQ(clear.at(0, 0).a, 0);
    EXPECT_EQ(white.at(0, 0), white_background);
    EXPECT_EQ(clear.at(80, 60), white.at(80, 60));
    EXPECT_GT(std::ranges::count_if(clear.pixels, [](Rgba pixel) { return pixel.a > 0 && pixel.a < 255; }), 100);
    EXPECT_EQ(std::ranges::count(white.pixels, 255, &Rgba::a), 160 * 120);
}

TEST_F(Surface, TilesJoinWithoutSeams) {
    const Frame frame = bump(1);
    Picture picture(frame.layout);
    picture.upload(frame);
    const View view{.camera = {30, 35, 0.9F}, .axes = false};
    target.resize({2100, 40});
    surface.draw(target, picture, view);
    std::vector<double> progress;
    const Image tiled =
        surface.render(target.size(), 1, picture, view, {}, [&](double done) { progress.push_back(done); });
    EXPECT_THAT(progress, ::testing::ElementsAre(0.5, 1));
    EXPECT_TRUE(test::same_picture(resized(tiled, {1050, 10}), resized(target.read(), {1050, 10}), 6));
}

TEST_F(Surface, SupersamplingKeepsTheComposition) {
    const Frame frame = bump(1);
    Picture picture(frame.layout);
    picture.upload(frame);
    const Image plain = surface.render({160, 120}, 1, picture, {});
    const Image smooth = surface.render({160, 120}, 3, picture, {});
    EXPECT_NE(plain, smooth);
    EXPECT_TRUE(test::same_picture(resized(smooth, {20, 15}), resized(plain, {20, 15}), 10));
}

TEST_F(Surface, TheSmallestPicturesHaveASurface) {
    for (const Size size : {Size{1, 1}, Size{300, 1}, Size{1, 2}}) {
        const Image image =
            draw(test::colour_frame(size, [](int, int) { return Rgba{255, 0, 0}; }), {.camera = overhead});
        EXPECT_GT(image.at(80, 60).r, 200) << to_string(size);
    }
}

Range axis_for(double lowest, double highest, std::optional<Range> stated = {}) {
    HeightAxis axis;
    const ChannelRange values{lowest, highest, 1};
    axis.include({values, values, values, values}, {{8, 8}, {}, true}, {.range = stated});
    return axis.range();
}

TEST(HeightAxis, IsRoundAndHoldsTheValues) {
    EXPECT_EQ(axis_for(-0.83, 0.99), (Range{-1, 1}));
    EXPECT_EQ(axis_for(3, 97), (Range{0, 100}));
    EXPECT_EQ(axis_for(0, 0), (Range{-1, 1}));
    EXPECT_EQ(axis_for(-0.1, 0.1, Range{-2, 2}), (Range{-2, 2}));
    EXPECT_EQ(axis_for(-1e9, 1e9, Range{-1, 1}), (Range{-5, 5}));
    EXPECT_GE(axis_for(1e6, 1e6).high, 3);
}

}  // namespace
}  // namespace wf::render
