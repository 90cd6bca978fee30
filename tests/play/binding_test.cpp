#include <fmt/ranges.h>

#include "core/text.hpp"
#include "play/scenes.hpp"
#include "play/test_card.hpp"

namespace wf::test {
namespace {

class Arguments : public SceneTest {};
WF_ON_BACKENDS(Arguments);

TEST_P(Arguments, PaintTheReferencePictures) {
    int compared = 0;
    for (const auto& entry : std::filesystem::directory_iterator("tests/data/cases")) {
        if (entry.path().extension() != ".png") continue;
        const auto source = scene::read_source(std::filesystem::path(entry.path()).replace_extension(".cu"));
        EXPECT_TRUE(same_picture(play::paint_image(executor(), source, {}, {Time(1, 2)}), read_image(entry.path()), 1,
                                 Levels::modulo_256))
            << source.name;
        ++compared;
    }
    EXPECT_EQ(compared, 8);
}

TEST_P(Arguments, EveryTypeOfPictureIsShown) {
    const std::pair<const char*, const char*> kernels[] = {
        {"unsigned* out", "out[i] = x | y << 8 | 51 << 16;"},
        {"uchar3* out", "out[i] = make_uchar3(x, y, 51);"},
        {"float3* out", "out[i] = make_float3(x / 255.f, y / 255.f, 0.2f);"},
        {"float4* out", "out[i] = make_float4(x / 255.f, y / 255.f, 0.2f, 0);"},
        {"unsigned char* out", "out[3 * i] = x; out[3 * i + 1] = y; out[3 * i + 2] = 51;"},
        {"uint8_t out[]", "out[4 * i] = x; out[4 * i + 1] = y; out[4 * i + 2] = 51;"},
        {"int* out", "out[3 * i] = x; out[3 * i + 1] = y; out[3 * i + 2] = 51;"},
        {"float* out", "out[3 * i] = x / 255.f; out[3 * i + 1] = y / 255.f; out[3 * i + 2] = 0.2f;"},
        {"size_t pitch, uchar* out", "uchar* p = out + y * pitch + 3 * x; p[0] = x; p[1] = y; p[2] = 51;"}};
    for (const auto& [parameters, body] : kernels) {
        EXPECT_TRUE(same_picture(paint(per_pixel(parameters, body)), ramps(small, 51))) << parameters;
    }
    const std::string swapped =
        "// @launch format=bgra8\n" + per_pixel("uchar4* out", "out[i] = make_uchar4(51, y, x, 0);");
    EXPECT_TRUE(same_picture(paint(swapped), ramps(small, 51)));
}

TEST_P(Arguments, ATrialRunSeesPastAWrongGrid) {
    const auto rgba = cuda(per_pixel("unsigned char* out", "for (int c = 0; c < 4; ++c) out[4 * i + c] = 9;"));
    EXPECT_EQ(open(rgba, {.size = Size{100, 100}, .grid = "1x1"}).player().layout().format.channels, 4);
    const Layout counts = open(cuda(per_pixel("int* out", "out[i] = i;"))).player().layout();
    EXPECT_EQ(counts.format.channels, 1);
    EXPECT_EQ(counts.range, (Range{0, 1000}));
}

TEST_P(Arguments, TimeMouseAndControlsBindInAnyOrder) {
    const std::string text =
        "struct Look { char on; double gain; int2 shift; };\n// @set look.gain=3\n"
        "__constant__ int extra = 1;\n" +
        per_pixel("int frame, float2 mouse, Look look, uchar4* out, float time, int bias",
                  "out[i] = make_uchar4(frame + time * 10, mouse.x + mouse.y, "
                  "look.gain * look.shift.y + bias + extra, 0);");
    const scene::Settings settings{.size = Size{8, 4}, .values = {{"look.shift", "0,5"}, {"extra", "100"}}};
    EXPECT_EQ(paint(text, settings, {Time(1, 2)}).at(0, 0), (Rgba{35, 6, 116}));
    EXPECT_EQ(paint(text, settings, {.mouse = Point{1, 2}}).at(0, 0), (Rgba{0, 3, 116}));
}

TEST_P(Arguments, AFilterGetsTheImageOrATestCard) {
    const std::string copy = per_pixel("uchar4* in, uchar4* out", "out[i] = in[i];");
    EXPECT_TRUE(same_picture(paint(copy), play::test_card(small)));
    const char* const file = "tests/data/cases/column_major.png";
    EXPECT_TRUE(same_picture(paint(copy, {.size = small, .image = file}), resized(read_image(file), small)));
}

TEST_P(Arguments, LaunchesShareBuffersThatAreZeroedEachFrame) {
    play::OffscreenPlayer offscreen =
        open(cuda("// @launch kernel=count\n// @launch kernel=show block=8x8\n// @buffer total count=1\n" +
                  per_pixel("float4* half_way, int* total", "atomicAdd(total, 1); half_way[i].x = x;", "count") +
                  per_pixel("float4* half_way, const int* total, uchar4* out",
                            "out[i] = make_uchar4(half_way[i].x, y, *total / height, 0);", "show")));
    offscreen.paint({});
    EXPECT_TRUE(same_picture(to_image(offscreen.paint({}), {}), ramps(small, small.width)));
}

TEST_P(Arguments, StateReplaysToTheSamePictureByAnyRoute) {
    play::OffscreenPlayer offscreen =
        open(cuda(per_pixel("const int* previous, int* next, uchar4* out, int ticks",
                            "next[i] = previous[i] + ticks + 1; out[i] = make_uchar4(x, y, next[i], 0);")));
    for (const int tick : {0, 3, 3, 4, 10, 2}) {
        const Image image = to_image(offscreen.paint({Time::from_ticks(tick)}), {});
        EXPECT_TRUE(same_picture(image, ramps(small, (tick + 1) * (tick + 2) / 2))) << tick;
    }
    const auto picture = executor().allocate("out", offscreen.player().layout().picture_bytes());
    EXPECT_FALSE(offscreen.player().paint({Time::from_ticks(9)}, *picture, nullptr, {}, 4));
    EXPECT_EQ(offscreen.player().tick(), 6);
    EXPECT_TRUE(offscreen.player().paint({Time::from_ticks(9)}, *picture, nullptr, {}, 4));
    executor().finish();
}

TEST_P(Arguments, FilesAsPeopleSaveThemPaintTheSame) {
    const std::string clean = "// @launch size=37x21\n#define BLUE \\\n 51 // größe π\n" +
                              per_pixel("uchar4* out", "out[i]\u00A0= make_uchar4(x, y, BLUE, 0);");
    const auto with = [&](std::string_view from, std::string_view to) { return with_replaced(clean, from, to); };
    for (const std::string& text : {"\uFEFF" + with("\n", "\r\n"), with("\n", "\r"), with(" ", "\t")}) {
        EXPECT_TRUE(same_picture(paint(text, {}), ramps(small, 51)));
    }
}

}  // namespace
}  // namespace wf::test
