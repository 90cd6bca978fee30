#include "render/flat_view.hpp"

#include <gmock/gmock.h>

#include <thread>

#include "export/flat.hpp"
#include "render/context.hpp"
#include "render/frames.hpp"
#include "support/pictures.hpp"

namespace wf::render {
namespace {

class Flat : public ::testing::Test {
  protected:
    Image draw(const Frame& frame, const View& view, const Placement& placement, Size size,
               const std::shared_ptr<const OverlayLayer>& overlay = {}, std::size_t max_texels = SIZE_MAX) {
        Picture picture(frame.layout, max_texels);
        picture.upload(frame);
        RenderTarget target(size);
        flat.draw(target, picture, view, placement, overlay);
        return target.read();
    }

    HeadlessContext context;
    FlatView flat;
};

/// Squares of 8 pixels, and a red tint on the first column.
std::shared_ptr<const OverlayLayer> squares_layer(Size size) {
    OverlayLayer layer{size, {}, {{.colour = {255, 255, 255, 255}}}};
    for (int y = 0; y < size.height; ++y) {
        for (int x = 0; x < size.width; ++x) {
            layer.borders[0].regions.push_back(y / 8 * 100 + x / 8);
            layer.tint.push_back({200, 0, 0, static_cast<std::uint8_t>(x == 0 ? 128 : 0)});
        }
    }
    return std::make_shared<const OverlayLayer>(std::move(layer));
}

TEST_F(Flat, EveryFormatMatchesTheCpuAtItsOwnSize) {
    const Size size{37, 13};
    for (const auto& [name, format] : pixel_formats()) {
        const Frame frame = test::noise_frame(size, format);
        const View view{.colormap = "magma", .flip = format.bgr};
        EXPECT_TRUE(test::same_picture(draw(frame, view, {}, size), to_image(frame, view))) << name;
    }
}

TEST_F(Flat, APictureTooLargeForABufferTextureIsTheSame) {
    const Size size{301, 259};
    for (const char* name : {"rgb8", "float4", "double3", "half"}) {
        const Frame frame = test::noise_frame(size, parse_pixel_format(name));
        EXPECT_TRUE(Picture(frame.layout, 1000).paged());
        EXPECT_TRUE(test::same_picture(draw(frame, {}, {}, size, {}, 1000), to_image(frame, {}))) << name;
    }
}

TEST_F(Flat, NumbersThatAFloatCannotHoldKeepTheirColours) {
    struct Case {
        Scalar scalar;
        double first;
        double step;
    };
    using enum Scalar;
    for (const auto& [scalar, first, step] :
         {Case{i32, -2e9, 1}, Case{u32, 4e9, 1}, Case{i64, -0x1p40 - 2, 1}, Case{i64, -6e18, 3e18},
          Case{u64, 1e19, 4096}, Case{f64, 1 - 0x1p-44, 0x1p-45}, Case{f64, -0x1p30 - 0x1p-14, 0x1p-15},
          Case{f64, 1e-300, 1e-300}, Case{f64, -2e300, 1e300}, Case{f64, 0, 0x1p-1070}, Case{f16, 0, 0x1p-24},
          Case{i16, -30000, 12000}}) {
        std::vector<double> values;
        values.reserve(6);
        for (int i = 0; i < 6; ++i) values.push_back(first + i * step);
        const Frame frame = test::array_frame(scalar, 6, values, {values.front(), values.back()});
        const Image image = draw(frame, {.colormap = "gray"}, {}, {6, 1});
        for (int i = 0; i < 6; ++i) EXPECT_EQ(image.at(i, 0).r, 51 * i) << to_string(scalar) << " from " << first;
    }
}

TEST_F(Flat, CellsAfterAShortLastRowAreBackdrop) {
    const Frame frame = test::array_frame(Scalar::f64, 4, {0, 1, 2, 3, 4, 5}, {0, 5});
    for (const bool flip : {false, true}) {
        const View view{.flip = flip};
        const Image exact = to_image(frame, view);
        EXPECT_EQ(exact.at(2, flip ? 0 : 1), Backdrop{}.colour);
        for (const Size size : {Size{4, 2}, Size{40, 20}, Size{30, 15}}) {
            const Placement placement = Placement::fit(exact.size, size);
            EXPECT_TRUE(test::same_picture(draw(frame, view, placement, size),
                                           output::draw_flat(exact, nullptr, flip, placement, size), 1));
        }
    }
}

TEST_F(Flat, TheReadoutHasEveryDigitOfAnInteger) {
    const auto texts = [](PixelFormat format, const auto& numbers) {
        Picture picture({.size = {1, 1}, .format = format});
        picture.upload(std::as_bytes(std::span(numbers)));
        return picture.read_pixel(0, 0).texts;
    };
    using ::testing::ElementsAre;
    EXPECT_THAT(texts({Scalar::u64, 1}, std::array{UINT64_MAX}), ElementsAre("18446744073709551615"));
    EXPECT_THAT(texts({Scalar::i64, 1}, std::array{INT64_MIN + 1}), ElementsAre("-9223372036854775807"));
    EXPECT_THAT(texts({Scalar::i32, 1}, std::array{1234567891}), ElementsAre("1234567891"));
    EXPECT_THAT(texts({Scalar::f64, 4}, std::array{0.1, -2.0, 1e-300, 1.000000001}),
                ElementsAre("0.1", "-2", "1e-300", "1.000000001"));
}

TEST_F(Flat, MagnifiedPixelsAreCrispSquares) {
    const Frame frame = test::noise_frame({5, 4}, {});
    const Image small = to_image(frame, {});
    Image expected({44, 30});
    for (int y = 0; y < 30; ++y) {
        for (int x = 0; x < 44; ++x) {
            const auto pixel = Placement{7, 3, 1}.pixel_at({x + 0.5F, y + 0.5F}, small.size, false);
            expected.at(x, y) = pixel ? small.at(pixel->x, pixel->y) : Backdrop{}.colour;
        }
    }
    EXPECT_TRUE(test::same_picture(draw(frame, {}, {7, 3, 1}, expected.size), expected));
}

TEST_F(Flat, AMinifiedCheckerboardIsAnEvenGrey) {
    const Frame frame =
        test::colour_frame({96, 96}, [](int x, int y) { return (x + y) % 2 == 0 ? Rgba{255, 255, 255} : Rgba{}; });
    for (const int side : {48, 16, 13}) {
        Image grey({side, side});
        std::ranges::fill(grey.pixels, Rgba{180, 180, 180});
        EXPECT_TRUE(test::same_picture(draw(frame, {}, Placement::fit({96, 96}, grey.size), grey.size), grey, 3))
            << side;
    }
}

TEST_F(Flat, BordersAreOnePixelWideAtAnyZoom) {
    const Frame black = test::colour_frame({16, 8}, [](int, int) { return Rgba{}; });
    for (const int zoom : {1, 3, 20}) {
        Image image = draw(black, {}, {1.0 * zoom}, {16 * zoom, 8 * zoom}, squares_layer({16, 8}));
        EXPECT_EQ(std::ranges::count(image.row(zoom), Rgba{255, 255, 255}), 1) << zoom;
        EXPECT_EQ(image.at(8 * zoom - 1, zoom), (Rgba{255, 255, 255}));
        EXPECT_EQ(image.at(0, 0), (Rgba{100, 0, 0}));
    }
}

TEST_F(Flat, BordersAreWiderOnA4kScreen) {
    const Frame black = test::colour_frame({16, 8}, [](int, int) { return Rgba{}; });
    const auto layer = squares_layer({16, 8});
    const Size tall{64, 2160};
    for (Image image :
         {draw(black, {}, {4}, tall, layer), output::draw_flat(to_image(black, {}), layer.get(), false, {4}, tall)})
        EXPECT_EQ(std::ranges::count(image.row(4), Rgba{255, 255, 255}), 2);
}

TEST_F(Flat, TheCpuDrawsTheSameOverlayAndTheSameScaling) {
    const Frame frame = test::noise_frame({30, 21}, {});
    const auto layer = squares_layer({32, 24});
    for (const double zoom : {0.3, 0.7, 1.0, 2.6, 4.0}) {
        const View view{.flip = zoom > 2};
        const Placement placement{zoom, 2, 13};
        const auto overlay = zoom >= 1 ? layer : nullptr;
        EXPECT_TRUE(test::same_picture(
            draw(frame, view, placement, {140, 110}, overlay),
            output::draw_flat(to_image(frame, view), overlay.get(), view.flip, placement, {140, 110}), 1))
            << zoom;
    }
}

TEST_F(Flat, ContoursLieAtWholeStepsAndTheCpuDrawsTheSame) {
    const Frame ramp = test::field_frame({20, 20}, [](double x, double) { return x + 0.005; });
    const View view{.contours = true, .contour_step = 0.5};
    const Image plain = draw(ramp, {}, {10}, {200, 200});
    const Image lined = draw(ramp, view, {10}, {200, 200});
    std::vector<int> columns;
    for (int x = 0; x < 200; ++x)
        if (std::abs(lined.at(x, 77).g - plain.at(x, 77).g) > 2) columns.push_back(x);
    EXPECT_THAT(columns, ::testing::ElementsAre(49, 99, 149, 199));

    const Frame hill =
        test::field_frame({30, 21}, [](double x, double y) { return 0.8 * std::sin(x + 0.3) * std::cos(y + 0.4); });
    for (const double zoom : {1.0, 4.0}) {
        const View flipped{.flip = zoom > 2, .contours = true};
        const output::Contours contours(hill, flipped);
        EXPECT_TRUE(test::same_picture(
            draw(hill, flipped, {zoom, 2, 13}, {140, 110}),
            output::draw_flat(to_image(hill, flipped), nullptr, flipped.flip, {zoom, 2, 13}, {140, 110}, {}, &contours),
            2));
    }
}

TEST_F(Flat, HatchingIsThinAtAnyZoomAndTheCpuDrawsTheSame) {
    const Frame black = test::colour_frame({64, 64}, [](int, int) { return Rgba{}; });
    const auto layer = std::make_shared<const OverlayLayer>(OverlayLayer{
        .size = {64, 64}, .tint = std::vector(std::size_t{64} * 64, Rgba{255, 0, 0, 20}), .hatched = true});
    for (const double zoom : {1.0, 16.0}) {
        Image image = draw(black, {}, {zoom}, {64, 64}, layer);
        EXPECT_TRUE(
            test::same_picture(image, output::draw_flat(to_image(black, {}), layer.get(), false, {zoom}, {64, 64}), 1));
        EXPECT_EQ(std::ranges::count(image.row(9), Rgba{240, 0, 0}), 4);
        EXPECT_EQ(std::ranges::count(image.row(9), Rgba{20, 0, 0}), 52);
    }
}

TEST_F(Flat, PixelsAndHeightsReadBack) {
    const Frame frame = test::field_frame({6, 4}, [](double x, double y) { return x + 10 * y; });
    Picture picture(frame.layout);
    EXPECT_THAT(picture.download().picture, ::testing::Each(std::byte{}));
    picture.upload(frame);
    EXPECT_EQ(picture.download().heights, frame.heights);
    EXPECT_EQ(picture.read_pixel(5, 3).height, 1.25F - 7.5F);
    EXPECT_EQ(picture.read_pixel(5, 3).channels[2], to_image(frame, {}).at(5, 3).b);
}

TEST_F(Flat, AnotherThreadsContextLeavesThisOneWorking) {
    std::string renderer;
    std::jthread([&] {
        const HeadlessContext other;
        renderer = gl_info().renderer;
    }).join();
    EXPECT_EQ(renderer, gl_info().renderer);
    const Frame frame = test::noise_frame({1, 1}, {});
    EXPECT_TRUE(test::same_picture(draw(frame, {}, {}, {1, 1}), to_image(frame, {})));
}

TEST(Placement, ZoomingKeepsThePointUnderThePointer) {
    const Placement fitted = Placement::fit({200, 100}, {400, 400});
    EXPECT_EQ(fitted, (Placement{2, 0, 100}));
    EXPECT_EQ(fitted.zoomed(8, {51, 121}).pixel_at({51, 121}, {200, 100}, false), (Pixel{25, 10}));
    EXPECT_EQ(fitted.pixel_at({51, 121}, {200, 100}, true), (Pixel{25, 89}));
    EXPECT_EQ(fitted.pixel_at({51, 99}, {200, 100}, false), std::nullopt);
    EXPECT_EQ(fitted.panned({5000, 0}).kept_in_view({200, 100}, {400, 400}).left, 300);
}

}  // namespace
}  // namespace wf::render
