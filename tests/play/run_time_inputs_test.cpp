#include <set>

#include "play/evidence.hpp"
#include "play/test_card.hpp"

// Programs that learn their image, its size or their view only as they run.

namespace wf::test {
namespace {

using About = scene::Note::About;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::Not;

constexpr Size photo{48, 32};
constexpr const char* escape_time =
    "double a = 0, b = 0; int n = 0;"
    "for (; n < limit && a * a + b * b < 4; ++n) { double t = a * a - b * b + cx; b = 2 * a * b + cy; a = t; }";

class RunTimeInputs : public EvidenceTest {
  protected:
    bool copies_the_photo(const std::string& text) {
        return same_picture(painted(cuda(text), {.size = photo}).image, play::test_card(photo));
    }

    static std::size_t shades_in(const Painted& result) {
        std::set<float> shades;
        for (int y = 0; y < result.image.size.height; ++y) {
            for (int x = 0; x < result.image.size.width; ++x) shades.insert(result.number(x, y));
        }
        return shades.size();
    }
};
WF_ON_BACKENDS(RunTimeInputs);

TEST_P(RunTimeInputs, OpenCvsStepIsFollowedThroughCastsAndVariables) {
    const std::string kernel =
        per_pixel("const uchar* in, uchar* out, int across",
                  "for (int c = 0; c < 3; ++c) out[y * across + 3 * x + c] = in[y * across + 3 * x + c];");
    for (const char* step : {"static_cast<int>(m.step)", "bytes"}) {
        EXPECT_TRUE(copies_the_photo(
            kernel +
            fmt::format("int main() {{ Mat m = imread(f); int bytes = m.step; cudaMalloc(&a, m.step * m.rows);\n"
                        "paint<<<dim3(6, 4), dim3(8, 8)>>>(a, b, {}, m.cols, m.rows); }}",
                        step)))
            << step;
    }
}

TEST_P(RunTimeInputs, TheGridMayBeMadeFromWhatTheSidesAreCopiesOf) {
    const Painted result = painted(
        cuda(per_pixel("const uchar4* in, uchar4* out", "out[i] = in[i];") +
             "int main() { Mat m = imread(f); const int w = m.cols, h = m.rows; cudaMalloc(&b, m.total() * 4);\n"
             "paint<<<dim3((m.cols + 7) / 8, (m.rows + 7) / 8), dim3(8, 8)>>>(a, b, w, h); }"));
    EXPECT_THAT(guessed(result.scene), IsEmpty());
    EXPECT_EQ(result.scene.launches[0].grid_origin, Origin::read);
}

TEST_P(RunTimeInputs, AProductOfTheSidesIsNoSide) {
    EXPECT_TRUE(copies_the_photo(
        "__global__ void k(const uchar4* in, uchar4* out, int size) { int i = blockIdx.x * 64 + threadIdx.x;\n"
        "  if (i + 1 > size) return; out[i] = in[i]; if (i == 0) out[size - 1] = in[size - 1]; }\n"
        "int main() { int width, height; stbi_load(f, &width, &height); cudaMalloc(&a, width * height * 4);\n"
        "cudaMalloc(&b, width * height * 4); k<<<(width * height + 63) / 64, 64>>>(a, b, width * height); }"));
}

TEST_P(RunTimeInputs, OneSideFromTheCommandLineMakesASquare) {
    const Painted result =
        painted(cuda(kernel_k("float* out, int width", "if (x < width && y < width) out[y * width + x] = y;") +
                     "int main(int argc, char** argv) { int n = atoi(argv[1]); cudaMalloc(&d, n * n * sizeof(float));\n"
                     "k<<<dim3((n + 7) / 8, (n + 7) / 8), dim3(8, 8)>>>(d, n); }"));
    EXPECT_EQ(result.image.size, (Size{720, 720}));
    EXPECT_EQ(result.number(719, 719), 719);
}

TEST_P(RunTimeInputs, AnyLaunchWithABlockForARowNarrowsThePicture) {
    const Painted result = painted(
        cuda("__global__ void rows(const uchar4* in, uchar4* to) { int i = blockIdx.x * blockDim.x + threadIdx.x; "
             "to[i] = in[i]; }\n"
             "__global__ void columns(const uchar4* from, uchar4* out) { int i = threadIdx.x * gridDim.x + blockIdx.x; "
             "out[i] = from[i]; }\n"
             "int main() { int w, h; stbi_load(f, &w, &h); cudaMalloc(&a, w * h * 4); cudaMalloc(&b, w * h * 4);\n"
             "cudaMalloc(&c, w * h * 4); rows<<<h, w>>>(a, b); columns<<<w, h>>>(b, c); }"));
    EXPECT_TRUE(same_picture(result.image, play::test_card({640, 360})));
}

TEST_P(RunTimeInputs, AnArrayThatIsReadPixelByPixelIsTheImage) {
    const Painted result = painted(cuda(per_pixel("const float* f, float* out", "out[i] = f[3 * i + 1];") +
                                        "void solve(const float* f, float* out, int w, int h) {\n"
                                        "paint<<<dim3((w + 7) / 8, (h + 7) / 8), dim3(8, 8)>>>(f, out, w, h); }"),
                                   {.size = photo});
    EXPECT_NEAR(result.number(9, 2), play::test_card(photo).at(9, 2).g / 255.0, 1e-6);
    EXPECT_THAT(guessed(result.scene), ElementsAre(About::image));
}

TEST_P(RunTimeInputs, ATableOfColumnsIsNoImage) {
    const Painted result = painted(cuda(per_pixel("const float* f, float* out", "out[i] = f[x];") +
                                        "void solve(int w, int h) { paint<<<g, b>>>(f, out, w, h); }"));
    EXPECT_FALSE(result.scene.uses_image);
}

TEST_P(RunTimeInputs, WhatTheHostCopiesIntoThePictureIsFilteredInPlace) {
    EXPECT_TRUE(copies_the_photo(
        per_pixel("uchar4* p", "p[i].w = p[i].x;") +
        "int main() { Png* f = read(); cudaMalloc(&d, f->bytes); cudaMemcpy(d, f->buf, f->bytes, up);\n"
        "paint<<<g, b>>>(d, f->width, f->height); }"));
}

TEST_P(RunTimeInputs, AnImageThatTheHostComputesIsUsedUnlessItIsBlank) {
    const auto program = [](int side, std::string_view pixels = "1, 2, 3, 4") {
        return cuda(per_pixel("const float* input, float* out", "out[i] = 2 * input[i];") +
                    fmt::format("int main() {{ float mine[{0} * {0}] = {{{1}}}; cudaMalloc(&a, sizeof mine);\n"
                                "cudaMemcpy(a, mine, sizeof mine, up); paint<<<g, b>>>(a, c, {0}, {0}); }}",
                                side, pixels));
    };
    const Painted tiny = painted(program(2));
    EXPECT_EQ(tiny.number(1, 1), 8);
    EXPECT_THAT(guessed(tiny.scene), Not(Contains(About::image)));
    EXPECT_EQ(painted(program(32)).number(2, 0), 6);
    EXPECT_THAT(guessed(painted(program(32, "0, 0")).scene), Contains(About::image));
}

TEST_P(RunTimeInputs, AProgramThatOnlyDeclaresArgvLoadsNoImage) {
    const auto guesses_with = [&](const char* statement) {
        return guessed(painted(cuda(per_pixel("const uchar4* input, uchar4* out", "out[i] = input[i];") +
                                    fmt::format("int main(int argc, char* argv[]) {{ {} cudaMemcpy(d, mine, n, up);\n"
                                                "paint<<<dim3(5, 3), dim3(8, 8)>>>(a, b, 37, 21); }}",
                                                statement)))
                           .scene);
    };
    EXPECT_THAT(guesses_with("glutInit(&argc, argv);"), ElementsAre(About::image));
    EXPECT_THAT(guesses_with("load(argv[1], mine);"), IsEmpty());
}

TEST_P(RunTimeInputs, AGreyPictureMayLieInTheRoomForAColouredOne) {
    const Painted result =
        painted(cuda(per_pixel("const uchar* in, uchar* out", "out[i] = in[3 * i + 1];") +
                     "void grey(int w, int h) { cudaMalloc(&a, w * h * 3); cudaMalloc(&b, w * h * 3);\n"
                     "paint<<<g, t>>>(a, b, w, h); cudaMemcpy(mine, b, w * h, cudaMemcpyDeviceToHost); }"),
                {.size = photo});
    EXPECT_EQ(result.frame.layout.format, (PixelFormat{Scalar::u8, 1}));
    EXPECT_EQ(result.image.at(9, 30).g, play::test_card(photo).at(9, 30).g);
}

TEST_P(RunTimeInputs, SoItMayWhereTheThreadsAreNumberedBlockByBlock) {
    const Painted result = painted(cuda(
        "__global__ void k(const uchar* in, uchar* out) {\n"
        "  int i = (blockIdx.y * gridDim.x + blockIdx.x) * 64 + threadIdx.y * 8 + threadIdx.x; out[i] = in[3 * i]; }\n"
        "void grey(int width, int height) { cudaMalloc(&a, width * height * 3); cudaMalloc(&b, width * height * 3);\n"
        "k<<<dim3(width / 8, height / 8), dim3(8, 8)>>>(a, b); cudaMemcpy(mine, b, width * height, "
        "cudaMemcpyDeviceToHost); }"));
    EXPECT_EQ(result.frame.layout.format, (PixelFormat{Scalar::u8, 1}));
}

TEST_P(RunTimeInputs, AnotherLaunchKeepsItsOwnSides) {
    const Painted result = painted(
        cuda("__global__ void count(float* total, int width, int height) { *total = width * height; }\n" +
             per_pixel("const float* total, float* out", "out[i] = *total;") +
             "void draw(int w, int h) { cudaMalloc(&t, 4); count<<<1, 1>>>(t, 9, 1); paint<<<g, b>>>(t, p, w, h); }"));
    EXPECT_EQ(result.number(0, 0), 9);
}

TEST_P(RunTimeInputs, PointersOfDifferentObjectsAreDifferentArrays) {
    for (const char* pointers :
         {"a.ptr<uchar4>(), b.ptr<uchar4>()", "a.data, b.data", "(uchar4*)a->data, (uchar4*)b->data"}) {
        EXPECT_TRUE(copies_the_photo(per_pixel("const uchar4* in, uchar4* out", "out[i] = in[i];") +
                                     fmt::format("void copy(int w, int h) {{ paint<<<g, t>>>({}, w, h); }}", pointers)))
            << pointers;
    }
}

TEST_P(RunTimeInputs, ADefaultThatAFunctionStoresBeatsTheFirstValue) {
    const auto passed = [&](const char* function, const char* argument) {
        return painted(cuda(per_pixel("float* out, float v", "out[i] = v;") +
                            fmt::format("{}\nint main() {{ float v = 3; options({}); paint<<<g, b>>>(p, v, 37, 21); }}",
                                        function, argument)))
            .number(0, 0);
    };
    EXPECT_EQ(passed("void options(float* to) { *to = 5; }", "&v"), 5);
    EXPECT_EQ(passed("void options(float& to) { to = 5; }", "v"), 5);
    EXPECT_EQ(passed("void options(float to) { to = 5; }", "v"), 3);
    EXPECT_EQ(passed("void options(float* to) { if (asked) *to = 5; }", "&v"), 3);
}

TEST_P(RunTimeInputs, AFilterGetsAsManyEqualWeightsAsItReads) {
    const Painted result = painted(
        cuda(per_pixel(
            "const uchar* input, float* out, const float* weights",
            "float sum = 0 * input[i]; for (int k = 0; k < 5; ++k) sum += (k + 1) * weights[k]; out[i] = sum;")),
        {.size = photo});
    EXPECT_FLOAT_EQ(result.number(3, 3), 3);
    EXPECT_THAT(guessed(result.scene), Contains(About::contents));
}

TEST_P(RunTimeInputs, OneLoopMayFillSeveralTablesAndLettersAreNumbers) {
    const Painted result = painted(cuda(
        per_pixel("float* out, const float* table, char which", "out[i] = table[x % 2] + which;") +
        "int main() { float mine[2], other[2]; int j, k; for (k = 0; k < 2; ++k) { other[k] = 9; mine[k] = k + 'a'; }\n"
        "cudaMalloc(&d, 8); cudaMemcpy(d, mine, 8, up); paint<<<dim3(5, 3), dim3(8, 8)>>>(p, d, 'A', 37, 21); }"));
    EXPECT_EQ(result.number(1, 0), 98 + 65);
    EXPECT_THAT(guessed(result.scene), IsEmpty());
}

TEST_P(RunTimeInputs, GuessesThatPaintNothingGiveWayToOnesThatDo) {
    for (const char* place : {"double cx = (x - width / 2) * unit, cy = (y - height / 2) * unit;",
                              "double cx = (x - width / 2) / unit, cy = (y - height / 2) / unit;"}) {
        const Painted result = painted(
            cuda(per_pixel("int* out, double unit, int limit", fmt::format("{} {} out[i] = n;", place, escape_time)) +
                 "int main(int argc, char** argv) { double u = atof(argv[1]); int l = atoi(argv[2]);\n"
                 "paint<<<dim3(20, 15), dim3(16, 16)>>>(p, u, l, 320, 240); }"));
        EXPECT_GT(shades_in(result), 50) << place;
        EXPECT_THAT(guessed(result.scene), ElementsAre(About::value, About::value)) << place;
    }
}

TEST_P(RunTimeInputs, AGuessThatPaintsSomethingStays) {
    const Painted result =
        painted(cuda(per_pixel("float* out, float unit", "out[i] = (x / 4) * unit;") +
                     "void draw(float u) { paint<<<dim3(20, 15), dim3(16, 16)>>>(p, u, 320, 240); }"));
    EXPECT_EQ(result.number(8, 0), 2);
}

TEST_P(RunTimeInputs, WordsAreToldApartWhereAThreadPaintsManyPixels) {
    const auto format_for = [&](const char* type, const char* word) {
        return painted(cuda(fmt::format("__global__ void k({0}* out, int width, int height) {{ for (int y = "
                                        "threadIdx.x; y < height; y += 4)\n"
                                        "for (int x = 0; x < width; ++x) out[y * width + x] = {1}; }}\n"
                                        "int main() {{ cudaMalloc(&d, 64 * 48 * 4); k<<<1, 4>>>(d, 64, 48); }}",
                                        type, word)))
            .frame.layout.format;
    };
    EXPECT_EQ(format_for("unsigned", "x * y"), (PixelFormat{Scalar::i32, 1}));
    EXPECT_EQ(format_for("int", "0xFF000000 | x << 16 | y"), (PixelFormat{Scalar::u8, 4}));
}

TEST_P(RunTimeInputs, AFrameNumberThatPicksAPictureIsNoClock) {
    const Painted result = painted(
        cuda(per_pixel("uchar* film, int frame", "film[frame * width * height + i] = x + frame;") +
             "int main() { for (int f = 0; f < frames; ++f) paint<<<dim3(5, 3), dim3(8, 8)>>>(p, f, 37, 21); }"),
        {}, Time(2, 1));
    EXPECT_FALSE(result.scene.uses_time);
    EXPECT_EQ(result.number(36, 20), 36);
}

TEST_P(RunTimeInputs, TwiceASquareMayBeAWidePicture) {
    const Painted result = painted(cuda(
        kernel_k("float* out, int half", "out[y * 2 * half + x] = x;") +
        "int main() { int n = 32; cudaMalloc(&d, 2 * n * n * sizeof(float)); k<<<dim3(8, 4), dim3(8, 8)>>>(d, n); }"));
    EXPECT_EQ(result.image.size, (Size{64, 32}));
}

TEST_P(RunTimeInputs, APictureBeyondTheLimitIsMadeSmaller) {
    const Painted result = painted(
        cuda(per_pixel("uchar* out", "out[i] = x / 8;") +
             "int main() { int w = 32768, h = 1024; paint<<<dim3(w / 16, h / 16), dim3(16, 16)>>>(p, w, h); }"));
    EXPECT_EQ(result.image.size, (Size{2048, 64}));
    EXPECT_EQ(result.number(2047, 63), 255);
    EXPECT_THAT(guessed(result.scene), ElementsAre(About::size));
}

}  // namespace
}  // namespace wf::test
