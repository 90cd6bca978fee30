#include <cmath>

#include "play/evidence.hpp"
#include "play/test_card.hpp"
#include "scene/guesses.hpp"
#include "support/scratch.hpp"

namespace wf::test {
namespace {

using scene::Note;
using ::testing::ElementsAre;
using ::testing::IsEmpty;

class Evidence : public EvidenceTest {};
WF_ON_BACKENDS(Evidence);

TEST_P(Evidence, APassedValueBeatsANameAndSetBeatsBoth) {
    const Painted rings = course_file("name_beats_value");
    EXPECT_EQ(rings.image.size, (Size{300, 300}));
    EXPECT_NEAR(rings.number(200, 150), std::cos(6.0), 1e-4);
    EXPECT_THAT(guessed(rings.scene), IsEmpty());
    EXPECT_NEAR(course_file("name_beats_value", {.values = {{"h", "0.01"}}}).number(200, 150), std::cos(3.0), 1e-4);
}

TEST_P(Evidence, OnlyTheValueThatFitsThePictureIsItsSide) {
    const std::string text =
        kernel_k("uchar4* out, int w, int size, int cols, int rows, int pitch",
                 "if (x < cols && y < rows) out[y * pitch + x] = make_uchar4(x, y, 10 * w + size, 0);") +
        "int main() { k<<<dim3(5, 3), dim3(8, 8)>>>(p, 5, 1, 37, 21, 37); }";
    EXPECT_TRUE(same_picture(painted(cuda(text)).image, ramps(small, 51)));
}

TEST_P(Evidence, ATimeThatTheHostNeverChangesIsAValue) {
    const std::string kernel = per_pixel("uchar4* out, float t", "out[i] = make_uchar4(x, y, t, 0);");
    const auto blue = [&](const char* host, const scene::Settings& settings = {}) {
        return painted(cuda(kernel + host), settings, Time(9, 1)).image.at(0, 0).b;
    };
    EXPECT_EQ(blue("int main() { float t = 4; paint<<<g, b>>>(p, t, 37, 21); }"), 4);
    const char* loop = "int main() { for (float t = 4;; t += 0.1f) paint<<<g, b>>>(p, t, 37, 21); }";
    EXPECT_EQ(blue(loop), 9);
    EXPECT_EQ(blue("float now = 4; void draw() { paint<<<g, b>>>(p, 2 * now, 37, 21); now++; }"), 9);
    EXPECT_EQ(blue(loop, {.values = {{"t", "70"}}}), 70);
}

TEST_P(Evidence, ASideThatIsSetSizesThePicture) {
    const std::string kernel = per_pixel("uchar4* out", "out[i] = make_uchar4(x, y, 51, 0);");
    const scene::Settings set{.values = {{"width", "37"}, {"height", "21"}}};
    const Painted option = painted(cuda(kernel + "int main() { paint<<<g, b>>>(p, 64, 48); }"), set);
    EXPECT_TRUE(same_picture(option.image, ramps(small, 51)));
    EXPECT_NO_THROW(scene::check_settings(option.scene, set));
    EXPECT_TRUE(same_picture(painted(cuda("// @set width=37 height=21\n" + kernel)).image, ramps(small, 51)));
}

TEST_P(Evidence, AZeroThatNothingChangesIsAValue) {
    const Painted spot = course_file("static_first_name");
    EXPECT_THAT(guessed(spot.scene), IsEmpty());
    EXPECT_EQ(spot.image.size, (Size{256, 256}));
    for (const int x : {65, 191}) EXPECT_EQ(spot.number(x, 128), 255);
    for (const int x : {64, 192}) EXPECT_EQ(spot.number(x, 128), 0);
}

TEST_P(Evidence, TheCallerIsFoundInTheFolder) {
    const Scratch folder;
    folder.write("hills.cu", read("tests/data/course-files/values_elsewhere.cu"));
    folder.write("another.cu", "void draw_hills(int a) {}\nint main() { draw_hills(1); }");
    folder.write("broken.cpp", "int main() { draw_hills(");
    folder.write("show.cpp", "// @launch size=8x8\nvoid show(int w) { draw_hills(d, w, 48, -3, 3, -2, 2); }");
    folder.write("start.cpp", "#define WIDE 64\nint main() { show(WIDE); }");
    const scene::Source source = scene::read_source(folder / "hills.cu");
    const Painted hills = painted(source);
    EXPECT_EQ(hills.image.size, (Size{64, 48}));
    EXPECT_NEAR(hills.number(16, 12), std::sin(-4.5) * std::sin(-3.0), 1e-4);
    EXPECT_THAT(hills.scene.callers, ElementsAre(folder / "show.cpp", folder / "start.cpp"));
    EXPECT_THAT(hills.scene.headers, IsEmpty());
    EXPECT_THAT(compile::build(source, {.search_folder = false})->scene.callers, IsEmpty());
}

TEST_P(Evidence, TheLaunchItselfMayBeInTheCaller) {
    const Scratch folder;
    folder.write("look.h", "struct Look { int blue; };\n");
    folder.write("paint.cuh", "#include \"look.h\"\n" +
                                  per_pixel("uchar4* out, Look look", "out[i] = make_uchar4(x, y, look.blue, 0);"));
    folder.write("main.cu",
                 "#include \"paint.cuh\"\n__global__ void other(float* p) {}\n"
                 "int main() { Look look; look.blue = 51; paint<<<dim3(5, 3), dim3(8, 8)>>>(p, look, 37, 21);\n"
                 "  other<<<1, 1>>>(q); }");
    EXPECT_TRUE(same_picture(painted(scene::read_source(folder / "paint.cuh")).image, ramps(small, 51)));
}

TEST_P(Evidence, WithoutItsCallerAKernelGetsAUsableSizeAndItsValuesAreGuesses) {
    const scene::Scene scene = compile::build(scene::read_source("tests/data/course-files/values_elsewhere.cu"))->scene;
    EXPECT_EQ(scene.size, scene::default_size);
    EXPECT_EQ(scene.launches[0].arguments[1].role, scene::Binding::Role::width);
    EXPECT_EQ(scene.launches[0].arguments[2].role, scene::Binding::Role::height);
    std::vector<std::string> options;
    for (const Note& guess : scene::guesses(scene, {.values = {{"x_to", "3"}}}))
        options.push_back(settling_option(guess));
    EXPECT_THAT(options, ::testing::Contains("--set x_from=VALUE"));
    EXPECT_THAT(options, ::testing::Not(::testing::Contains("--set x_to=VALUE")));
}

TEST_P(Evidence, ATrialRunTellsWhichArgumentsAreTheSize) {
    const char* colour = "make_uchar4(x, y, 51, 0)";
    const std::string any_names = kernel_k("uchar4* out, int tall, int unused, int wide",
                                           fmt::format("if (x < wide && y < tall) out[y * wide + x] = {};", colour));
    const Painted named = painted(cuda(any_names), {.size = small});
    EXPECT_TRUE(same_picture(named.image, ramps(small, 51)));
    EXPECT_EQ(named.scene.launches[0].arguments[3].origin, Origin::observed);
    EXPECT_THAT(guessed(named.scene), IsEmpty());

    const std::string side =
        kernel_k("uchar4* out, int n", fmt::format("if (x < n && y < n) out[y * n + x] = {};", colour));
    EXPECT_TRUE(same_picture(painted(cuda(side), {.size = small}).image, ramps({21, 21}, 51)));
    const char* count =
        "__global__ void k(float* out, int size) { int i = blockIdx.x * blockDim.x + threadIdx.x;\n"
        "  if (i < size) out[i] = 1.0f * i / size; }";
    EXPECT_NEAR(painted(cuda(count), {.size = small}).number(36, 20), 776.0 / 777, 1e-6);
}

TEST_P(Evidence, ATrialRunTellsASizeThatIsWrittenIntoTheKernel) {
    const Painted rows =
        painted(cuda(kernel_k("uchar4* out", "if (x < 37 && y < 21) out[y * 37 + x] = make_uchar4(x, y, 51, 0);")));
    EXPECT_TRUE(same_picture(rows.image, ramps(small, 51)));
    EXPECT_EQ(rows.scene.size_origin, Origin::observed);
    const auto size_of = [](const std::string& text) { return compile::build(cuda(text))->scene.size; };
    EXPECT_EQ(size_of(kernel_k("float* out", "if (x > 0 && y > 0 && x < 99 && y < 59) out[y * 100 + x] = 1;")),
              (Size{100, 60}));
    EXPECT_EQ(size_of("__global__ void k(float* out) { int i = blockIdx.x * blockDim.x + threadIdx.x;\n"
                      "  if (i < 9600) out[i] = sinf(i % 120 * 0.1f) * cosf(i / 120 * 0.1f); }"),
              (Size{120, 80}));
    EXPECT_EQ(size_of(kernel_k("float* out", "if (x < 50 && y < 30) out[y * 50 + x] = 1;") +
                      "int main() { cudaMalloc(&p, 30 * 50 * 4); k<<<g, b>>>(p); }"),
              (Size{50, 30}));
}

TEST_P(Evidence, AWrongStrideIsNotTakenForTheSize) {
    for (const char* stride : {"HEIGHT", "2 * WIDTH"}) {
        const std::string text =
            "#define WIDTH 64\n#define HEIGHT 48\n" +
            kernel_k("float* out", fmt::format("if (x < WIDTH && y < HEIGHT) out[y * {} + x] = 1;", stride));
        EXPECT_EQ(compile::build(cuda(text))->scene.size, (Size{64, 48})) << stride;
    }
}

TEST_P(Evidence, WhatIsWrittenTellsColoursFromNumbers) {
    const Painted packed = course_file("packed_int");
    EXPECT_EQ(packed.image.at(160, 150), (Rgba{127, 191, 0}));
    EXPECT_EQ(packed.scene.format_origin, Origin::observed);
    const std::tuple<const char*, const char*, Scalar> cases[] = {
        {"unsigned", "x | y << 8", Scalar::u8},
        {"unsigned", "(x + y) % 256 * 65793", Scalar::u8},
        {"int", "x % 256 << 16 | y << 8 | 40", Scalar::u8},
        {"unsigned", "(x + y) << 2", Scalar::i32},
        {"unsigned", "x > 200 ? 100000 : x * y % 90", Scalar::i32},
        {"int", "i * 3", Scalar::i32},
        {"int", "i", Scalar::i32},
        {"int", "x * y * 9", Scalar::i32},
        {"int", "-x - 1", Scalar::i32}};
    for (const auto& [type, value, element] : cases) {
        const std::string text = per_pixel(fmt::format("{}* out", type), fmt::format("out[i] = {};", value)) +
                                 "int main() { paint<<<dim3(32, 16), dim3(16, 16)>>>(p, 512, 256); }";
        EXPECT_EQ(compile::build(cuda(text))->scene.format.element, element) << type << " " << value;
    }
}

TEST_P(Evidence, APointerThatIsCastGetsTheFormatThatIsWritten) {
    const Painted wide = course_file("byte_pointer_wide_pixel");
    EXPECT_EQ(wide.image.size, (Size{320, 208}));
    EXPECT_EQ(wide.image.at(64, 208 / 4), (Rgba{51, 64, 0}));
    const Painted untyped =
        painted(cuda(per_pixel("void* out", "((uchar3*)out)[i] = make_uchar3(x, y, 51);")), {.size = small});
    EXPECT_TRUE(same_picture(untyped.image, ramps(small, 51)));
    EXPECT_THAT(guessed(untyped.scene), IsEmpty());
}

TEST_P(Evidence, ColumnsAreShownAsColumns) {
    const Painted disc = course_file("column_major");
    ASSERT_EQ(disc.image.size, (Size{320, 200}));
    for (int x = 0; x < 320; ++x) ASSERT_EQ(disc.number(x, 100), std::abs(x - 160) < 80 ? 255 : 0) << x;

    const std::string text = read("tests/data/course-files/column_major.cu");
    const Painted unread = painted(cuda(text.substr(0, text.find("    printf(")) + "}"));
    EXPECT_TRUE(same_picture(unread.image, disc.image));
    const std::string columns = per_pixel("uchar4* out", "out[x * height + y] = make_uchar4(x, y, 51, 0);");
    for (const char* rest : {"int main() { paint<<<g, b>>>(p, 37, 21); }", "// @launch size=37x21 order=columns"})
        EXPECT_TRUE(same_picture(painted(cuda(columns + rest)).image, ramps(small, 51))) << rest;
}

TEST_P(Evidence, ColumnsStayAMistakeWhereRowsAreExpected) {
    const std::string columns = per_pixel("uchar4* out", "out[x * height + y] = make_uchar4(x, y, 51, 0);");
    for (const char* rest :
         {"", "int main() { paint<<<g, b>>>(p, 37, 21); stbi_write_png(name, 37, 21, 4, p, 0); }",
          "int main() { paint<<<g, b>>>(p, 37, 21); cudaMemcpy(mine, p, n, down);\n"
          "  for (int r = 0; r < 21; r++) for (int c = 0; c < 37; c++) putchar(mine[r * 37 + c].x); }",
          "// @options order=rows\nint main() { paint<<<g, b>>>(p, 37, 21); }"})
        EXPECT_FALSE(compile::build(cuda(columns + rest))->scene.column_major) << rest;
    for (const char* value : {"i / width", "(i % width / 20 + i / width / 20) % 2", "sinf(i % width * 0.157f)"}) {
        const std::string rows = fmt::format(
            "__global__ void k(float* out, int width, int height) {{ int i = blockIdx.x * 64 + threadIdx.x;\n"
            "  out[i] = {}; }}\nint main() {{ k<<<400, 64>>>(p, 320, 80); }}",
            value);
        EXPECT_FALSE(compile::build(cuda(rows))->scene.column_major) << value;
    }
}

TEST_P(Evidence, RowsThatTheHostPrintsLastFirstAreFlipped) {
    const Painted land = course_file("bottom_up_rows");
    EXPECT_EQ(land.image.at(0, 0).b, 255);
    EXPECT_EQ(land.image.at(0, 199).g, 153);
    EXPECT_LT(land.image.at(0, 199).b, 30);
    const std::string text = read("tests/data/course-files/bottom_up_rows.cu");
    EXPECT_FALSE(compile::build(cuda("// @view flip=false\n" + text))->scene.view.flip);
}

TEST_P(Evidence, AVertexBufferOpensAsASurface) {
    const auto source = cuda(kernel_k("float4* mesh, unsigned width, unsigned height, float time",
                                      "float u = 2.0f * x / width - 1, v = 2.0f * y / height - 1;\n"
                                      "mesh[y * width + x] = make_float4(u, 0.4f * sinf(3 * u + time) * v, v, 1);") +
                             "int main() { k<<<dim3(8, 4), dim3(8, 8)>>>(vertices, 64, 32, clock()); }");
    const Painted mesh = painted(source, {}, Time(1, 1));
    EXPECT_EQ(mesh.scene.view.mode, ViewMode::surface);
    EXPECT_EQ(mesh.frame.layout.format, (PixelFormat{Scalar::f32, 1}));
    EXPECT_EQ(mesh.frame.layout.range, (Range{-0.5, 0.5}));
    EXPECT_NEAR(mesh.number(48, 24), 0.4 * std::sin(2.5) * 0.5, 1e-5);
    const PixelFormat colour{Scalar::f32, 4};
    EXPECT_EQ(painted(source, {.format = colour}).frame.layout.format, colour);
    const auto ramp =
        cuda(per_pixel("float4* out", "out[i] = make_float4(1.f * x / width, 0.5f, 1.f * y / height, 1);"));
    EXPECT_FALSE(compile::build(ramp)->scene.vertex_height);
}

TEST_P(Evidence, ASurfaceObjectIsAPicture) {
    const Painted chequer = course_file("surface_output");
    EXPECT_EQ(chequer.image.size, (Size{256, 256}));
    EXPECT_EQ(chequer.image.at(31, 32), (Rgba{255, 140, 0}));
    EXPECT_EQ(chequer.image.at(32, 32), (Rgba{0, 0, 0}));
    EXPECT_THAT(guessed(chequer.scene), IsEmpty());
    const std::string floats = per_pixel("cudaSurfaceObject_t target",
                                         "surf2Dwrite(make_float4(x / 255.f, y / 255.f, 0.2f, 1), target, x * 16, y);");
    EXPECT_TRUE(same_picture(painted(cuda(floats), {.size = small}).image, ramps(small, 51)));
}

TEST_P(Evidence, DoublesEnumsAndVolatileSharedMemoryAreRead) {
    const Painted bump = course_file("double_output");
    EXPECT_EQ(bump.image.size, (Size{240, 160}));
    EXPECT_EQ(bump.number(120, 80), 1);
    EXPECT_EQ(bump.frame.layout.range, (Range{0, 1}));
    EXPECT_TRUE(same_picture(course_file("byte_enum").image, ramps({128, 64}, 255)));
    EXPECT_TRUE(same_picture(course_file("volatile_shared", {.size = small}).image, ramps(small, 0)));
}

TEST_P(Evidence, APhotoKeepsItsSizeUnlessTheSceneStatesOne) {
    const char* const photo = "tests/data/cases/column_major.png";
    const std::string copy = per_pixel("const uchar4* in, uchar4* out", "out[i] = in[i];");
    for (const char* host :
         {"", "int main() { load(&w, &h); paint<<<dim3(w / 8 + 1, h / 8 + 1), dim3(8, 8)>>>(a, b, w, h); }"})
        EXPECT_TRUE(same_picture(painted(cuda(copy + host), {.image = photo}).image, read_image(photo))) << host;
    for (const char* stated : {"// @launch size=37x21", "int main() { paint<<<g, t>>>(a, b, 37, 21); }"})
        EXPECT_EQ(painted(cuda(copy + stated), {.image = photo}).image.size, small) << stated;
}

TEST_P(Evidence, AnImageHasTheChannelsThatTheKernelStepsOver) {
    const Image card = play::test_card(small);
    const Painted green =
        painted(cuda(per_pixel("const uchar* image, uchar* out", "const uchar* p = image + 4 * i; out[i] = p[1];")),
                {.size = small});
    EXPECT_EQ(green.scene.buffers[0].format.channels, 4);
    EXPECT_EQ(green.scene.buffers[0].format_origin, Origin::observed);
    for (int x = 0; x < small.width; ++x) EXPECT_EQ(green.number(x, 0), card.at(x, 0).g);
}

TEST_P(Evidence, AKernelThatNeverEndsStillOpens) {
    const auto endless = cuda(kernel_k("float* out, int n", "while (n > 0) out[x] += 1;"));
    EXPECT_EQ(compile::build(endless)->scene.launches.size(), 1);
}

}  // namespace
}  // namespace wf::test
