#include <gmock/gmock.h>

#include <random>
#include <thread>

#include "core/error.hpp"
#include "export/film_queue.hpp"
#include "export/npy.hpp"
#include "export/png.hpp"
#include "export/yuv.hpp"
#include "support/pictures.hpp"
#include "support/scratch.hpp"

namespace wf::output {
namespace {

using ::testing::HasSubstr;

Image random_image(Size size) {
    Image image(size);
    std::mt19937 random(size.width);
    for (Rgba& pixel : image.pixels) pixel = std::bit_cast<Rgba>(static_cast<std::uint32_t>(random()));
    return image;
}

TEST(Png, PixelsAndSceneComeBack) {
    const test::Scratch scratch;
    const Image image = random_image({33, 131});
    write_png(scratch / "a.png", image, {.scene = "// θ\r\n\tsin(x)"});
    EXPECT_TRUE(test::same_picture(read_image(scratch / "a.png"), image));
    EXPECT_EQ(read_png_scene(scratch / "a.png"), "// θ\r\n\tsin(x)");
    write_png(scratch / "a.png", image);
    EXPECT_EQ(read_png_scene(scratch / "a.png"), std::nullopt);
    EXPECT_THROW(read_png_scene(scratch.write("cut.png", test::read(scratch / "a.png").substr(0, 20))), Error);
}

TEST(Png, StoppingLeavesTheOlderFile) {
    const test::Scratch scratch;
    const auto path = scratch.write("a.png", "older");
    EXPECT_THROW(write_png(path, random_image({8, 200}), {.progress = [](double) { throw Cancelled(); }}), Cancelled);
    EXPECT_EQ(test::read(path), "older");
    EXPECT_EQ(std::ranges::distance(std::filesystem::directory_iterator(scratch.path())), 1);
}

TEST(Png, ScreenshotsNeverOverwrite) {
    const test::Scratch scratch;
    scratch.write("shot.png", "older");
    EXPECT_EQ(save_screenshot(scratch.path(), "shot", random_image({2, 2})), scratch / "shot-2.png");
    EXPECT_EQ(save_screenshot(scratch.path(), "shot", random_image({2, 2})), scratch / "shot-3.png");
    EXPECT_EQ(test::read(scratch / "shot.png"), "older");
    EXPECT_THROW(save_screenshot(scratch / "missing", "shot", random_image({2, 2})), Error);
}

TEST(Yuv, MatchesTheStandardsFormulasAtEverySize) {
    for (const Size size : {Size{1, 1}, Size{16, 2}, Size{37, 5}, Size{67, 4}}) {
        const Image image = random_image(size);
        const Size half = chroma_size(size);
        for (const Size coded : {size, Size{2 * half.width, 2 * half.height}}) {
            std::vector<std::uint8_t> planes(yuv420_bytes(coded));
            to_yuv420(image, coded, Matrix::bt709, planes.data());
            std::vector<double> expected(planes.size());
            for (int i = 0; i < 4 * static_cast<int>(half.area()); ++i) {
                const int x = i % (2 * half.width);
                const int y = i / (2 * half.width);
                const Rgba pixel = image.at(std::min(x, size.width - 1), std::min(y, size.height - 1));
                const double luma = (0.2126 * pixel.r + 0.7152 * pixel.g + 0.0722 * pixel.b) / 255;
                if (x < coded.width && y < coded.height) expected[y * coded.width + x] = 16 + 219 * luma;
                const std::size_t chroma = coded.area() + y / 2 * half.width + x / 2;
                expected[chroma] += (128 + 224 * (pixel.b / 255.0 - luma) / 1.8556) / 4;
                expected[chroma + half.area()] += (128 + 224 * (pixel.r / 255.0 - luma) / 1.5748) / 4;
            }
            for (std::size_t i = 0; i < planes.size(); ++i)
                ASSERT_NEAR(planes[i], expected[i], 0.52) << to_string(coded) << " " << i;
        }
    }
}

TEST(Npy, TheHeaderIsNumpys) {
    const std::string header = npy_header({{4, 3}, {}, true}, std::nullopt);
    EXPECT_EQ(header.size(), 128U);
    EXPECT_EQ(header.substr(0, 10), std::string("\x93NUMPY\x01\x00\x76\x00", 10));
    EXPECT_THAT(header, HasSubstr("{'descr': '<f4', 'fortran_order': False, 'shape': (3, 4), }"));
    EXPECT_THAT(npy_header({{4, 3}, parse_pixel_format("rgb8")}, 7),
                HasSubstr("'|u1', 'fortran_order': False, 'shape': (7, 3, 4, 3)"));
}

TEST(Npy, AnArrayKeepsItsShapeAndType) {
    const auto header = [](ElementType element, std::vector<std::size_t> shape, std::optional<int> frames = {}) {
        return npy_header(Array{"a", std::move(element), std::move(shape)}, frames);
    };
    EXPECT_THAT(header(ElementType::of(Scalar::u64), {5}),
                HasSubstr("'<u8', 'fortran_order': False, 'shape': (5,), }"));
    EXPECT_THAT(header(ElementType::of(Scalar::f16, 2), {2, 3, 4}, 9),
                HasSubstr("'<f2', 'fortran_order': False, 'shape': (9, 2, 3, 4, 2), }"));
    EXPECT_THAT(header({.bytes = 12}, {}), HasSubstr("'|V12', 'fortran_order': False, 'shape': (), }"));

    const ElementType body{32,
                           {{".alive", Scalar::boolean}, {".at.mass", Scalar::f64, 1, 8}, {".v", Scalar::f32, 3, 16}}};
    const std::string fields = header(body, {7});
    EXPECT_THAT(fields,
                HasSubstr("[('alive', '|b1'), ('', '|V7'), ('at.mass', '<f8'), ('v', '<f4', (3,)), ('', '|V4')]"));
    EXPECT_EQ(fields.size(), 192U);
    EXPECT_EQ(fields.substr(6, 4), std::string("\x01\x00\xB6\x00", 4));
    EXPECT_EQ(header({4, {{".größe", Scalar::i32}}}, {7}).substr(6, 6), std::string("\x03\x00\x74\x00\x00\x00", 6));
}

TEST(Npy, TheGapsOfAStridedArrayAreLeftOut) {
    const Array pitched{"a", ElementType::of(Scalar::u8), {2, 3}, {4, 1}};
    EXPECT_EQ(npy_data(pitched, std::as_bytes(std::span("abc-def"))), "abcdef");
}

TEST(FrameRate, CountsAndTimesAreExact) {
    EXPECT_EQ(parse_frame_rate("29.97"), (FrameRate{2997, 100}));
    EXPECT_EQ(parse_frame_rate("30000/1001").time_of(30), Time(1001, 1000));
    EXPECT_EQ(FrameRate{30}.frames_in(parse_time("0.1")), 3);
    EXPECT_EQ(FrameRate{30}.frames_in(parse_time("0.11")), 4);
    EXPECT_EQ((FrameRate{30000, 1001}).frames_in(parse_time("1001")), 30000);
    for (const char* bad : {"0", "-5", "fast", "1e9", "1/0", "1/2/3", ""})
        EXPECT_THROW(parse_frame_rate(bad), Error) << bad;
}

TEST(Names, PickTheFormatAndTakeNumbers) {
    EXPECT_EQ(format_of("a.b/Film.MP4"), Format::mp4);
    EXPECT_THROW(format_of("film.avi"), UsageError);
    EXPECT_EQ(numbered_path("100%d/wave.png", 7), "100%d/wave-0007.png");
    EXPECT_EQ(numbered_path("f%03d.png", 7), "f007.png");
    EXPECT_EQ(numbered_path("50%.png", 12345), "50%-12345.png");
}

TEST(NumberedPngs, ANameThatCannotBeWrittenLeavesTheOlderFramesAlone) {
    const test::Scratch folder;
    folder.write("wave-0000.png", "older");
    folder.write("wave-0001.png/in the way", "");
    const auto film = open_film({folder / "wave.png", Format::png, {1, 1}});
    film->append("newer");
    EXPECT_THROW(film->append("newer"), Error);
    EXPECT_EQ(test::read(folder / "wave-0000.png"), "older");
}

/// Frames are the red level of their one pixel. Earlier ones take longer, and 200 cannot be written.
struct ListFilm final : Film {
    void encode(ImageView image, std::string& bytes) const override {
        std::this_thread::sleep_for(std::chrono::milliseconds(3 - image.pixels->r % 4));
        bytes = std::to_string(image.pixels->r) + " ";
    }
    void append(std::string_view bytes) override {
        if (bytes == "200 ") throw Error("Full.");
        written += bytes;
    }
    void finish() override { written += "end"; }

    std::string written;
};

void play_into(ListFilm& film, std::initializer_list<std::uint8_t> levels) {
    std::vector<Rgba> pixels(3);
    FilmQueue queue(film, pixels.size());
    for (const std::uint8_t level : levels) {
        Rgba& pixel = pixels[queue.next_slot()] = {level};
        queue.submit([&] { return ImageView({1, 1}, &pixel); }, level == 2 ? 2 : 1);
    }
    queue.finish();
}

TEST(FilmQueue, KeepsTheOrderAndStopsAtAFailure) {
    ListFilm film;
    play_into(film, {0, 1, 2, 3, 4, 5, 6});
    EXPECT_EQ(film.written, "0 1 2 2 3 4 5 6 end");
    film.written.clear();
    EXPECT_THROW(play_into(film, {0, 200, 3, 4, 5, 6, 7}), Error);
    EXPECT_EQ(film.written, "0 ");
}

}  // namespace
}  // namespace wf::output
