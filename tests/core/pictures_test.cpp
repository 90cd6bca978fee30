#include <gmock/gmock.h>

#include <cstring>
#include <limits>

#include "core/error.hpp"
#include "picture/frame.hpp"
#include "picture/placement.hpp"
#include "support/pictures.hpp"
#include "support/scratch.hpp"

namespace wf {
namespace {

template <typename Element>
Image shown_as(const char* format, Size size, std::vector<Element> elements, const View& view = {}) {
    Frame frame{{.size = size, .format = parse_pixel_format(format), .range = {0, 10}}};
    const auto bytes = std::as_bytes(std::span(elements));
    frame.picture.assign(bytes.begin(), bytes.end());
    return to_image(frame, view);
}

TEST(Colormap, TableIsWithinOneLevelOfTheExactColour) {
    for (const Colormap& map : Colormap::all()) {
        Image exact({10001, 1});
        Image looked_up = exact;
        for (int i = 0; i <= 10000; ++i) {
            exact.at(i, 0) = map.exact(i / 10000.0);
            looked_up.at(i, 0) = map.lookup(i, {0, 10000});
        }
        EXPECT_TRUE(test::same_picture(looked_up, exact, 1)) << map.name();
    }
}

TEST(Colormap, HasKnownEndsAndClamps) {
    const Colormap& viridis = Colormap::named("Viridis");
    EXPECT_EQ(viridis.lookup(-5, {}), (Rgba{68, 1, 84}));
    EXPECT_EQ(viridis.lookup(5, {}), (Rgba{253, 231, 37}));
    EXPECT_EQ(viridis.lookup(std::numeric_limits<double>::quiet_NaN(), {}), (Rgba{68, 1, 84}));
    for (int level = 0; level < 256; ++level) EXPECT_EQ(Colormap::named("gray").lookup(level, {0, 255}).g, level);
}

TEST(Frame, EveryKindOfPixelBecomesItsColour) {
    EXPECT_EQ(shown_as<std::uint8_t>("rgba8", {1, 1}, {1, 2, 3, 0}).at(0, 0), (Rgba{1, 2, 3, 255}));
    EXPECT_EQ(shown_as<std::uint8_t>("bgr8", {2, 1}, {0, 0, 0, 1, 2, 3}).at(1, 0), (Rgba{3, 2, 1}));
    EXPECT_EQ(shown_as<float>("float3", {1, 1}, {-1, 0.2F, 7}).at(0, 0), (Rgba{0, 51, 255}));
    EXPECT_EQ(shown_as<int>("int3", {1, 1}, {300, 20, -4}).at(0, 0), (Rgba{255, 20, 0}));
    EXPECT_EQ(shown_as<int>("int", {1, 2}, {10, 2}, {.colormap = "gray", .flip = true}).at(0, 0), (Rgba{51, 51, 51}));
}

TEST(Frame, EveryKindOfNumberHasItsFullScale) {
    const Rgba colour{0, 51, 255};
    EXPECT_EQ(shown_as<double>("double3", {1, 1}, {-1, 0.2, 7}).at(0, 0), colour);
    EXPECT_EQ(shown_as<std::uint16_t>("half4", {1, 1}, {0xBC00, 0x3266, 0x3C00, 0}).at(0, 0), colour);
    EXPECT_EQ(shown_as<std::uint16_t>("ushort3-bgr", {1, 1}, {65535, 13107, 100}).at(0, 0), colour);
    EXPECT_EQ(shown_as<std::int16_t>("short3", {1, 1}, {-7, 51, 300}).at(0, 0), colour);
    EXPECT_EQ(shown_as<std::int64_t>("long3", {1, 1}, {-1, 51, 1LL << 40}).at(0, 0), colour);
    EXPECT_EQ(shown_as<std::uint32_t>("uint", {1, 1}, {0xFFFFFFFF}, {.colormap = "gray"}).at(0, 0).r, 255);
    EXPECT_EQ(shown_as<std::int8_t>("char", {1, 1}, {-1}, {.colormap = "gray"}).at(0, 0).r, 0);
}

TEST(Frame, EveryFormatHasOneName) {
    EXPECT_EQ(pixel_formats().size(), 12 * 5);
    for (const auto& [name, format] : pixel_formats()) {
        EXPECT_EQ(parse_pixel_format(name), format);
        EXPECT_EQ(to_string(format), name);
    }
}

TEST(Frame, CellsAfterAShortLastRowAreBackdrop) {
    const Frame frame{{.size = {2, 2}, .format = {Scalar::u8, 1}, .range = {0, 255}, .length = 3},
                      {std::byte{10}, std::byte{20}, std::byte{30}, std::byte{40}}};
    EXPECT_THAT(to_image(frame, {.colormap = "gray", .flip = true}).pixels,
                ::testing::ElementsAre(Rgba{30, 30, 30}, Backdrop{}.colour, Rgba{10, 10, 10}, Rgba{20, 20, 20}));
}

TEST(Image, ShrinkingAveragesAndStretchingKeepsFlatColour) {
    Image stripes({64, 8});
    for (int y = 0; y < 8; ++y) {
        for (int x = 0; x < 64; ++x) stripes.at(x, y) = {static_cast<std::uint8_t>(x % 2 * 200), 77, 0};
    }
    EXPECT_EQ(resized(stripes, {8, 3}).at(4, 1), (Rgba{100, 77, 0}));
    for (const Rgba pixel : resized(stripes, {131, 19}).pixels) ASSERT_EQ(pixel.g, 77);
}

TEST(Image, JoinsTwoAcrossOrDown) {
    Image wide({3, 1});
    Image tall({1, 2});
    wide.at(2, 0).r = 1;
    tall.at(0, 1).r = 2;
    const Image across = joined(wide, tall, Joining::across);
    const Image down = joined(wide, tall, Joining::down);
    ASSERT_EQ(across.size, (Size{4, 2}));
    ASSERT_EQ(down.size, (Size{3, 3}));
    EXPECT_EQ(across.at(2, 0).r, 1);
    EXPECT_EQ(across.at(3, 1).r, 2);
    EXPECT_EQ(down.at(0, 2).r, 2);
}

TEST(Image, ReadsAPngAndNamesWhatIsWrongWithOtherFiles) {
    EXPECT_EQ(read_image("tests/data/cases/column_major.png").at(5, 9), (Rgba{5, 9, 90}));
    const test::Scratch folder;
    const auto refused = [&](std::string_view bytes, const char* cause) {
        EXPECT_THAT([&] { read_image(folder.write("p.png", bytes)); },
                    ::testing::ThrowsMessage<Error>(::testing::HasSubstr(cause)));
    };
    refused("GIF89a", "not a PNG, JPEG, BMP, PPM or PGM");
    refused(test::read("tests/data/cases/sheared_wave.png").substr(0, 500), "p.png");
    refused("\xFF\xD8\xFF", "p.png");
}

}  // namespace
}  // namespace wf
