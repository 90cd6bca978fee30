#include <fmt/format.h>
#include <gmock/gmock.h>

#include <random>

#include "core/text.hpp"
#include "reader/edit.hpp"
#include "reader/read_scene.hpp"
#include "scene/plan.hpp"
#include "support/scratch.hpp"

namespace wf::reader {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

constexpr const char* plain_kernel = "__global__ void k(uchar4* out, int w, int h) { out[threadIdx.y] = {}; }\n";

Scene scene_of(std::string text, const Settings& settings = {}) {
    return read_scene({.name = "a.cu", .text = std::move(text)}, settings);
}

TEST(Reading, ConstantsBecomeControls) {
    const Scene scene =
        scene_of(std::string("__constant__ float a = 1.f / 4, b{-2};  // @range -3..3 Strength\n"
                             "__constant__ bool on = true;\n__constant__ float3 tint = {1, .5f, 0};\n") +
                 plain_kernel);
    ASSERT_EQ(scene.controls.size(), 4);
    EXPECT_EQ(scene.controls[0].initial, Value{0.25});
    EXPECT_EQ(scene.controls[1].initial, Value{-2});
    EXPECT_EQ(scene.controls[1].range, (Range{-3, 3}));
    EXPECT_EQ(scene.controls[1].help, "Strength");
    EXPECT_EQ(scene.controls[2].type, Scalar::boolean);
    EXPECT_TRUE(scene.controls[3].colour);
    EXPECT_THROW(check_settings(scene, {.values = {{"c", "1"}}}), UsageError);
    EXPECT_THROW(check_settings(scene, {.values = {{"tint", "1"}}}), UsageError);
}

TEST(Reading, AGridKeepsItsRoundingAtAnotherSizeOrBlock) {
    const Scene stated =
        scene_of(std::string("// @launch grid=(width / 16, (height+15)/16) size=200x150\n") + plain_kernel);
    EXPECT_EQ(make_plan(stated, {}).main_launch().shape.grid, (Dim3{12, 10}));
    const Scene own = read_scene(read_source("tests/data/cases/whole_program.cu"));
    EXPECT_EQ(make_plan(own, {.block = Dim3{8, 32}}).main_launch().shape.grid, (Dim3{37, 9}));
}

TEST(Reading, AConstantInTheLaunchGivesTheSizeBeforeTheGridDoes) {
    const Scene scene = scene_of(
        "#define DIM 100\n__global__ void k(uchar4* p) { p[threadIdx.y] = {}; }\n"
        "int main() { k<<<dim3(DIM / 16, DIM / 16), dim3(16, 16)>>>(bitmap.pixels()); }");
    EXPECT_EQ(scene.size, (Size{100, 100}));
    EXPECT_FALSE(scene.size_origin == Origin::guessed);
}

TEST(Reading, AGridFollowsLaterStatementsAndASizeThatTheFileLeavesOpen) {
    const std::pair<const char*, unsigned> hosts[] = {{"int n = w / 16;", 6},
                                                      {"int n = w / 16; if (w % 16) n++;", 7},
                                                      {"int n = w / 16; if (w % 10 != 0) { ++n; }", 6},
                                                      {"int n = w / 16; n += w % 16 ? 1 : 0;", 7},
                                                      {"int n; if (w % 16 == 0) n = w / 16; else n = w / 16 + 1;", 7},
                                                      {"int n; if (w % 10 == 0) n = w / 10; else n = w / 10 + 1;", 10},
                                                      {"dim3 n(w / 16, 2); if (w % 16) { ++n.x; }", 7},
                                                      {"int n = w; n /= 50; if (asked()) n = 9;", 2},
                                                      {"for (int n = 3; n < 5; n++)", 3}};
    for (const char* start : {"void run(int w, int h) {", "int main() { int w = 0, h = 0; load(&w, &h);"}) {
        for (const auto& [host, blocks] : hosts) {
            const Scene scene =
                scene_of(fmt::format("{}{} {} k<<<n, dim3(16, h)>>>(p, w, h); }}", plain_kernel, start, host));
            const LaunchShape shape = make_plan(scene, {.size = Size{100, 20}}).main_launch().shape;
            EXPECT_EQ(shape.grid.x, blocks) << host;
            EXPECT_EQ(shape.block, (Dim3{16, 20})) << host;
        }
    }
}

TEST(Reading, AKernelWithoutThreadIndicesGetsABlockForEachPixel) {
    const Scene scene = scene_of("__global__ void k(uchar4* p) { p[blockIdx.y * gridDim.x + blockIdx.x] = {}; }");
    EXPECT_EQ(make_plan(scene, {.size = Size{30, 20}}).main_launch().shape.grid, (Dim3{30, 20}));
}

TEST(Reading, StateIsNotTakenForThePictureInAWholeProgram) {
    const Scene scene = scene_of(
        "__global__ void k(const float* previous, float* next, uchar4* out) { next[0] = *previous; out[0] = {}; }\n"
        "int main() { k<<<1, 1>>>(a, b, c); }");
    EXPECT_EQ(scene.launches[0].arguments[1].role, Binding::Role::next);
    EXPECT_EQ(scene.launches[0].arguments[2].role, Binding::Role::picture);
}

TEST(Reading, TheSizeIsFoundHoweverTheHostAllocates) {
    for (const char* host :
         {"uchar4 *q, *p; cudaMalloc(&p, 50 * 30 * sizeof *p);", "uchar4* p; cudaMalloc(&p, sizeof(p[0]) * 50 * 30);",
          "uchar4 mine[30][50]; cudaMalloc(&p, sizeof(mine));", "cudaMallocPitch(&p, &pitch, 50 * sizeof(uchar4), 30);",
          "std::vector<uchar4> mine(50 * 30); cudaMalloc(&p, mine.size() * 4);",
          "const int kWidth = 50, kHeight = 30; cudaMalloc(&p, kHeight * kWidth * 4);"}) {
        const Scene scene = scene_of(fmt::format(
            "__global__ void k(uchar4* p) {{ p[threadIdx.y] = {{}}; }} int main() {{ {} k<<<g, t>>>(p); }}", host));
        EXPECT_EQ(scene.size, (Size{50, 30})) << host;
    }
}

TEST(Reading, ArgumentsComeFromMemberDefaultsAndTheLengthsOfTables) {
    const Scene scene = scene_of(
        "struct Look { float a = 2, gain = 3; int turns = 4; int asked = 5; };\n"
        "__global__ void k(uchar4* p, Look look, int taps) { p[0].x = look.a + taps; }\n"
        "int main() { Look look; look.turns = 6; look.asked = ask(); short table[] = {1, 2, 3, 4, 5, 6, 7};\n"
        "  k<<<1, 1>>>(p, look, sizeof(table) / sizeof(table[0])); }");
    ASSERT_EQ(scene.controls.size(), 5);
    EXPECT_EQ(scene.controls[0].initial, Value{2});
    EXPECT_EQ(scene.controls[1].initial, Value{3});
    EXPECT_EQ(scene.controls[2].initial, Value{6});
    EXPECT_EQ(scene.controls[3].origin, Origin::guessed);
    EXPECT_EQ(scene.controls[4].initial, Value{7});
}

TEST(Reading, OnlyGuessesThatMatterAreCalledAssumed) {
    const auto guesses = [](const std::string& text, const Settings& settings = {}) {
        return std::ranges::count(standing_notes(scene_of(text), settings), true, &Note::is_uncertain);
    };
    EXPECT_EQ(guesses("#include \"gone.h\"\n__global__ void k(uchar4* p, int w, int h, int spare) { p[w * h] = {}; }\n"
                      "void run(int w, int h) { k<<<dim3(w / 8, h / 8), dim3(8, 8)>>>(p, w, h, asked()); }"),
              0);
    const std::string open = "__global__ void k(uchar4* p, int shift) { p[threadIdx.y + shift] = {}; }";
    EXPECT_EQ(guesses(open), 2);
    EXPECT_EQ(guesses(open, {.size = Size{8, 8}}), 1);
    EXPECT_EQ(guesses(open, {.size = Size{8, 8}, .values = {{"shift", "0"}}}), 0);
}

TEST(Reading, AnArgumentThatFollowsTheSizeTakesOnlyArithmetic) {
    const Scene scene = scene_of("__global__ void k(float* p, int n) { p[threadIdx.x] = n; }");
    EXPECT_NO_THROW(check_settings(scene, {.values = {{"n", "width * 2"}}}));
    EXPECT_THROW(check_settings(scene, {.values = {{"n", "many"}}}), UsageError);
}

TEST(Reading, DirectivesMayStandInABlockComment) {
    const Scene scene =
        scene_of(std::string("/**\n * @title Mine\n * @buffer the pixels\n * @launch size=9x7\n */\n") + plain_kernel);
    EXPECT_EQ(scene.title, "Mine");
    EXPECT_EQ(scene.size, (Size{9, 7}));
    EXPECT_EQ(scene.launches[0].line, 4);
    EXPECT_THAT(saved_text(scene, {.size = Size{5, 5}}, {}), HasSubstr(" * @launch size=5x5\n */"));
}

TEST(Reading, AFilterIsGreyUnlessTheViewSaysOtherwise) {
    const std::string filter = "__global__ void k(const float* in, float* out) { *out = *in; }";
    EXPECT_EQ(scene_of("// Try colormap=magma.\n" + filter).view.colormap, "gray");
    EXPECT_EQ(scene_of("// @view colormap = magma\n" + filter).view.colormap, "magma");
}

TEST(Reading, RefusesWhatIsPastALimit) {
    const auto refused = [](const std::string& text, const char* why) {
        EXPECT_THAT([&] { make_plan(scene_of(text + plain_kernel), {}); }, ThrowsMessage<SceneError>(HasSubstr(why)));
    };
    refused(std::string(max_source_bytes, ' '), "1 MB");
    refused("int a = " + std::string(201, '(') + std::string(201, ')') + ";", "200 deep");
    refused("// @launch size=16385x2\n", "16384");
    refused("// @launch block=64x32\n", "1024");
    refused("\n// @launch blok=4\n", "a.cu:2:");
    refused("// @lanch size=4x4\n", "@launch");
    refused("// @veiw colormap=gray\n", "Did you mean @view?");
    refused("// @size 4x4\n", "Write @launch size=4x4.");
    refused("// @view range=0...1\n", "not a range");
    refused("\n// @launch pixels-per-thread=four\n", "a.cu:2:1: error: A thread may paint 1 to 64 pixels, not 'four'.");
    refused("\n\x1b[32m__global__\x1b[0m void f(int* p) {}", "a.cu:2:1: error: This is a terminal's colour code");
    refused("void f() {\n g(1;\n}", "a.cu:2:3: error: This '(' is never closed.");
    refused(
        "// @launch kernel=many\nstruct S { int n[64]; };\n__global__ void many(int* p, S a, S b, S c, S d, int e) "
        "{}\n",
        "256 members");
    std::string bomb = "#define M0 x\n";
    for (int level = 1; level < 40; ++level) bomb += fmt::format("#define M{0} M{1} M{1}\n", level, level - 1);
    refused(bomb + "M39 ", "millions of tokens");
}

TEST(Splitter, KeepsDeviceLinesAndBlanksHostLinesInAnyOrder) {
    const std::vector<std::pair<const char*, bool>> lines{
        {"__device__ float f{0}(float v) {{ return v < '}}' ? 1 : 2; }}", true},
        {"template <class T = int> __host__ __device__ T g{0}(T v) {{ return v; }}", true},
        {"__constant__ float c{0}[2] = {{1, 2}};", true},
        {"// }} __global__ void no{0}() {{", true},
        {"void h{0}() {{ puts(\"}} \\\" __device__\"); }}", false},
        {"auto s{0} = R\"x(\" )\" {{ __global__)x\";", false},
        {"struct S{0} : Base {{ S{0}() : a{{1}}, b(2) {{}} int a, b; }} one{0};", false},
        {"std::map<int, std::vector<int>> m{0}{{{{1, {{1'000}}}}}};", false},
        {"auto l{0} = [](int v) {{ return v; }};", false},
        {"bool operator<(const A{0}& a, const A{0}& b) {{ return true; }}", false},
        {"#include <header{0}>", false}};
    std::mt19937 random(1);
    for (int round = 0; round < 200; ++round) {
        std::string text = plain_kernel;
        std::string expected = plain_kernel;
        for (int index = 0; index < 12; ++index) {
            const auto& [form, kept] = lines[random() % lines.size()];
            const std::string line = fmt::format(fmt::runtime(form), index);
            text += line + "\n";
            expected += (kept ? line : line[0] == '#' ? "" : std::string(line.size(), ' ')) + "\n";
        }
        ASSERT_EQ(scene_of(text).device_code, expected) << text;
    }
}

TEST(Splitter, DamagedProgramsAreRefusedOrKeepTheirLines) {
    std::mt19937 random(2);
    int accepted = 0;
    for (const char* name : {"wrapper", "templates", "pipeline", "block_per_pixel"}) {
        const std::string whole = test::read(fmt::format("tests/data/courses/{}.cu", name));
        for (int round = 0; round < 150; ++round) {
            std::string text = whole;
            const std::string moved = whole.substr(random() % whole.size(), random() % 6);
            const std::size_t place = random() % text.size();
            text.replace(place, random() % 8, moved);
            try {
                const std::string device_code = scene_of(text).device_code;
                ASSERT_EQ(split(device_code, "\n").size(), split(text, "\n").size()) << text;
                ++accepted;
            } catch (const SceneError& error) {
                ASSERT_FALSE(error.diagnostics().empty());
            }
        }
    }
    EXPECT_GT(accepted, 100);
}

TEST(Saving, ChangesOnlyTheValues) {
    const char* const form =
        "\uFEFF// Größe\r\n// @launch  size={} block=8x8\r\n{}\r\n"
        "__constant__ float2 a = {{ 1.50f,\t{} }}; // @range 0..9\r\n{}";
    const Scene scene = scene_of(fmt::format(fmt::runtime(form), "9x9", "", "2", plain_kernel));
    EXPECT_EQ(saved_text(scene, {}, scene.view), scene.text);
    EXPECT_EQ(saved_text(scene, {.size = Size{30, 20}, .values = {{"a", "1.5,3"}}}, {.flip = true}),
              fmt::format(fmt::runtime(form), "30x20", "// @view flip=true\r\n", "3.0f", plain_kernel));
}

TEST(Saving, NeverHidesTheFilesOwnLaunch) {
    const Settings settings{.block = Dim3{8, 8}, .format = parse_pixel_format("bgra8"), .constants = {{"DIM", "200"}}};
    const Scene scene = read_scene(read_source("tests/data/cases/whole_program.cu"), settings);
    const Scene saved = scene_of(saved_text(scene, settings, {}));
    EXPECT_TRUE(saved.own_launch);
    EXPECT_TRUE(saved.format.bgr);
    EXPECT_EQ(saved.size, (Size{200, 200}));
    EXPECT_EQ(make_plan(saved, {}).main_launch().shape.block, (Dim3{16, 16}));
    EXPECT_EQ(make_plan(scene_of(saved_text(scene, settings, {}, Saving::snapshot)), {}).main_launch().shape.block,
              (Dim3{8, 8}));
}

TEST(Sliders, AreMadeFromNumbers) {
    const Source source{.text = "__device__ float field(float x, float y, float t) { float a[4]; return x * -2.5f; }"};
    const NewSlider slider = make_slider(source, *number_at(source, source.text.find("2.5")));
    EXPECT_THAT(slider.text, HasSubstr("return x * slider;"));
    EXPECT_EQ(scene_of(slider.text).controls.at(0).initial, Value{-2.5});
    EXPECT_THROW(make_slider(source, *number_at(source, source.text.find('4'))), Error);
    const Source formula = formula_source("sin(20x)");
    EXPECT_EQ(make_slider(formula, *number_at(formula, 5)).text, "k = 20\nsin(k*x)");
    const Source sheet = formula_source("# Rings\nk = 2 [0..4]\nsin(k r - 4t)");
    EXPECT_EQ(make_slider(sheet, *number_at(sheet, sheet.text.find("4t"))).text,
              "# Rings\nk2 = 4\nk = 2 [0..4]\nsin(k r - k2*t)");
    EXPECT_THROW(make_slider(sheet, *number_at(sheet, sheet.text.find('2'))), Error);
    const Source pasted = formula_source("2−x");
    EXPECT_EQ(make_slider(pasted, *number_at(pasted, 0)).text, "k = 2\nk−x");
}

}  // namespace
}  // namespace wf::reader
