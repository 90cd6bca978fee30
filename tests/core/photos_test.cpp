#include <gmock/gmock.h>

#include <array>

#include "core/error.hpp"
#include "picture/image.hpp"
#include "support/pictures.hpp"
#include "support/scratch.hpp"

namespace wf {
namespace {

using namespace std::string_literals;

std::filesystem::path photo(const char* name) { return std::filesystem::path("tests/data/photos") / name; }

/// A letter for the colour of each corner, in reading order: red, green, blue, or `y` for grey.
std::string corner_colours(const Image& image) {
    std::string letters;
    for (const int y : {0, image.size.height - 1}) {
        for (const int x : {0, image.size.width - 1}) {
            const auto is = [pixel = image.at(x, y)](int r, int g, int b) {
                return std::abs(pixel.r - r) + std::abs(pixel.g - g) + std::abs(pixel.b - b) < 9 && pixel.a == 255;
            };
            letters += is(255, 0, 0) ? 'r' : is(0, 255, 0) ? 'g' : is(0, 0, 255) ? 'b' : is(128, 128, 128) ? 'y' : '?';
        }
    }
    return letters;
}

TEST(Photos, OnePictureReadsTheSameHoweverItWasSaved) {
    for (const char* name : {"plain.jpg", "cmyk.jpg", "odd_scan_header.jpg", "spare_bytes.jpg", "with_gamma.png",
                             "interlaced_16_bits.png", "colour.bmp", "run_lengths.bmp", "with_alpha.bmp"}) {
        EXPECT_EQ(corner_colours(read_image(photo(name))), "rgby") << name;
        EXPECT_EQ(image_size(photo(name)), read_image(photo(name)).size) << name;
    }
}

TEST(Photos, EveryOrientationIsTurnedUpright) {
    EXPECT_EQ(corner_colours(read_image(photo("turned.jpg"))), "bryg");
    const test::Scratch folder;
    const std::string plain = test::read(photo("plain.jpg"));
    const std::array expected{"rgby", "rgby", "gryb", "ybgr", "byrg", "rbgy", "bryg", "ygbr", "gyrb", "rgby"};
    for (std::size_t orientation = 0; orientation < expected.size(); ++orientation) {
        const std::string exif = "\xFF\xE1\0\x22"s + "Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0"s +
                                 static_cast<char>(orientation) + std::string(6, '\0');
        const Image image = read_image(folder.write("a.jpg", std::string(plain).insert(2, exif)));
        EXPECT_EQ(corner_colours(image), expected[orientation]) << orientation;
        EXPECT_EQ(image.size, (orientation >= 5 && orientation <= 8 ? Size{48, 64} : Size{64, 48}));
        EXPECT_EQ(image_size(folder / "a.jpg"), image.size);
    }
}

TEST(Photos, PpmAndPgmOpenAsBytesOrText) {
    const test::Scratch folder;
    const auto pixels = [&](const std::string& bytes) { return read_image(folder.write("é.pnm", bytes)).pixels; };
    using ::testing::ElementsAre;
    EXPECT_THAT(pixels("P6\n# made by hand\n1 2\n255\n\1\2\3\4\5\6"), ElementsAre(Rgba{1, 2, 3}, Rgba{4, 5, 6}));
    EXPECT_THAT(pixels("P3\r\n1 1\r\n100\r\n100 0 20"), ElementsAre(Rgba{255, 0, 51}));
    EXPECT_THAT(pixels("P5 2 1 255\n\7\x80"), ElementsAre(Rgba{7, 7, 7}, Rgba{128, 128, 128}));
    EXPECT_THAT(pixels("P2 1 1 65535 13107\n"), ElementsAre(Rgba{51, 51, 51}));
}

TEST(Photos, DamagedAndOversizedFilesAreRefused) {
    const test::Scratch folder;
    const auto refusal = [&](const std::string& bytes) -> std::string {
        try {
            read_image(folder.write("p", bytes));
        } catch (const Error& error) {
            return error.what();
        }
        return "It opened.";
    };
    using ::testing::HasSubstr;
    const std::string bmp = test::read(photo("colour.bmp"));
    EXPECT_THAT(refusal(std::string(bmp).replace(18, 8, "\0\0\1\0\0\0\1\0"s)), HasSubstr("65536 x 65536"));
    EXPECT_THAT(refusal(bmp.substr(0, bmp.size() - 30)), HasSubstr("damaged BMP"));
    EXPECT_THAT(refusal("P6 60000 60000 255\n"), HasSubstr("Cannot read"));
    EXPECT_THAT(refusal("P6 2 2 255\n123"), HasSubstr("Cannot read"));
    // It has a header that libjpeg warns of, and then nothing to decode.
    const std::string spare = test::read(photo("spare_bytes.jpg"));
    EXPECT_THAT(refusal(spare.substr(0, spare.find("\xFF\xDA"))), HasSubstr("Cannot read"));
}

}  // namespace
}  // namespace wf
