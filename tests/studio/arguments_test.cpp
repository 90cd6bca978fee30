#include <fmt/format.h>
#include <gmock/gmock.h>

#include "play/offscreen_player.hpp"
#include "sim/executor.hpp"
#include "studio/arguments/corrections.hpp"
#include "studio/arguments/readings.hpp"
#include "studio/files/draft.hpp"

namespace wf::studio {
namespace {

using scene::ArgumentRole;

constexpr const char* misleading_names = R"(// @launch size=24x16
__global__ void k(unsigned char* p, const float* table, int height, int width, float gain) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= height || y >= width) return;
    for (int c = 0; c < 3; ++c) p[3 * (y * height + x) + c] = c == 0 ? 9 * x : gain * table[y];
})";

/// A scene under some settings, as the window has it.
struct Opened {
    Opened(const std::string& text, const scene::Settings& chosen)
        : settings(chosen), program(compile::build({.name = "k.cu", .text = text}, chosen)) {
        const auto executor = sim::make_executor();
        play::OffscreenPlayer offscreen(*executor, program);
        offscreen.configure(settings, {});
        image = to_image(offscreen.paint({}), {});
        all = list_arguments(program->scene, settings, offscreen.player().arrays());
    }

    const KernelArgument& operator[](std::string_view name) const {
        return *std::ranges::find(all, name, &KernelArgument::name);
    }

    scene::Settings settings;
    std::shared_ptr<const compile::Program> program;
    Image image;
    std::vector<KernelArgument> all;
};

TEST(Corrections, GiveThePictureThatTheirDirectivesGive) {
    const Opened first(misleading_names, {});
    EXPECT_EQ(first["gain"].origin, Origin::guessed);
    scene::Settings settings;
    correct_role(settings, first.all, first["height"], ArgumentRole::width);
    correct_value(settings, first["gain"], "10");
    correct_format(settings, first["p"], parse_pixel_format("bgr8"));
    correct_shape(settings, first["p"], "20x12");
    correct_shape(settings, first["table"], "12");
    correct_contents(settings, first["table"], "index");

    const Opened corrected(misleading_names, settings);
    EXPECT_EQ(corrected["width"].role, ArgumentRole::height);
    EXPECT_EQ(summary_of(corrected["table"]), "array [12]");
    EXPECT_EQ(corrected.image.size, (Size{20, 12}));
    EXPECT_EQ(corrected.image.at(19, 11), (Rgba{110, 110, 171, 255}));

    const Opened reopened(corrected_text(corrected.program->scene.source, settings, corrected.all), {});
    EXPECT_EQ(reopened.image.pixels, corrected.image.pixels);
    for (const KernelArgument& argument : reopened.all) EXPECT_EQ(argument.origin, Origin::stated) << argument.name;
    EXPECT_EQ(without_corrections(settings, corrected.all), scene::Settings());
    EXPECT_EQ(decode_draft(encode_draft({.settings = settings})).settings, settings);
    EXPECT_THROW(correct_value(settings, first["gain"], "loud"), Error);
}

constexpr const char* unnamed_sides = R"(// @launch size=24x16
__global__ void k(uchar4* p, int a, int b, float gain) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < a && y < b) p[y * a + x] = make_uchar4(x, y, gain, 255);
})";

TEST(Corrections, ThatConfirmAReadingSettleItAndChangeNothing) {
    const Opened first(unnamed_sides, {});
    ASSERT_EQ(first["b"].origin, Origin::observed);
    scene::Settings settings;
    correct_role(settings, first.all, first["a"], ArgumentRole::width);
    correct_value(settings, first["gain"], first["gain"].value);
    const Opened reopened(corrected_text(first.program->scene.source, settings, first.all), {});
    EXPECT_EQ(reopened.image.pixels, first.image.pixels);
    for (const KernelArgument& argument : reopened.all) EXPECT_EQ(argument.origin, Origin::stated) << argument.name;
}

TEST(Corrections, BeatATrialRun) {
    const Opened first(unnamed_sides, {});
    scene::Settings settings;
    correct_role(settings, first.all, first["a"], ArgumentRole::height);
    const Opened turned(unnamed_sides, settings);
    EXPECT_EQ(turned["a"].role, ArgumentRole::height);
    EXPECT_EQ(turned["b"].role, ArgumentRole::width);

    const std::string counts = R"(
__global__ void k(unsigned* p) { p[threadIdx.y * 32 + threadIdx.x] = threadIdx.x * threadIdx.y; }
int main() { unsigned* p; cudaMalloc(&p, 32 * 32 * 4); k<<<1, dim3(32, 32)>>>(p); })";
    const Opened observed(counts, {});
    ASSERT_NE(observed["p"].format(), PixelFormat());
    settings = {};
    correct_format(settings, observed["p"], PixelFormat());
    EXPECT_EQ(Opened(corrected_text(observed.program->scene.source, settings, observed.all), {})["p"].format(),
              PixelFormat());
}

TEST(Corrections, OfferReadingsThatAreListedAsTheyWereChosen) {
    const Opened first(misleading_names, {});
    for (const char* name : {"p", "table", "width", "gain"}) {
        const std::vector<ArgumentReading> readings = likely_readings(first.settings, first.all, first[name]);
        EXPECT_EQ(std::ranges::count(readings, true, &ArgumentReading::is_current), 1) << name;
        ASSERT_GE(readings.size(), 4U);
        for (const ArgumentReading& reading : {readings.front(), readings.back()}) {
            const Opened chosen(misleading_names, reading.settings);
            const std::vector<ArgumentReading> after = likely_readings(chosen.settings, chosen.all, chosen[name]);
            EXPECT_EQ(std::ranges::find(after, true, &ArgumentReading::is_current)->label, reading.label);
        }
    }
}

TEST(Corrections, PreviewsSayWhichReadingsFault) {
    const Opened first(misleading_names, {.arguments = {{"height", {.role = ArgumentRole::width}},
                                                        {"width", {.role = ArgumentRole::height}}}});
    const auto preview = [&](const char* label) {
        const std::vector<ArgumentReading> readings = likely_readings(first.settings, first.all, first["p"]);
        return preview_reading(first.program, std::ranges::find(readings, label, &ArgumentReading::label)->settings, {},
                               {48, 32});
    };
    const ReadingPreview right = preview("picture, rgb8");
    EXPECT_EQ(right.trouble, "");
    EXPECT_EQ(right.image.at(47, 0), (Rgba{207, 0, 0, 255}));
    EXPECT_NE(preview("picture, gray8").trouble, "");
}

}  // namespace
}  // namespace wf::studio
