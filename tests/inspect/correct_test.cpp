#include "inspect/kernels.hpp"

namespace wf::test {
namespace {

struct Style {
    std::string name;
    scene::Source source;
};

std::ostream& operator<<(std::ostream& stream, const Style& style) { return stream << style.name; }

std::vector<Style> correct_styles() {
    const std::string store = "\n out[y * width + x] = make_uchar4(v, y, 0, 255);";
    const std::string guard = "if (x >= width || y >= height) return;\n";
    const std::string tile =
        "__shared__ int tile[256]; int i = threadIdx.y * 16 + threadIdx.x; tile[i] = x; __syncthreads();\n";
    return {
        {"GridStride",
         painter("for (int i = x; i < width * height; i += gridDim.x * blockDim.x) out[i] = make_uchar4(i, 0, 0, 0);",
                 "size=37x21 block=64 grid=3")},
        {"GridStrideIn2d", painter("for (int v = y; v < height; v += 32) for (int u = x; u < width; u += 32) out[v * "
                                   "width + u] = make_uchar4(u, v, 0, 0);",
                                   "size=70x45 grid=2x2")},
        {"OneLongRow", painter("if (x < width * height) out[x] = make_uchar4(x % width, x / width, 0, 0);",
                               "size=37x21 block=128 grid=7")},
        {"BlockPerPixel", painter("int v = x;" + store, "size=37x21 block=1x1")},
        {"ThreadPerRow",
         painter("if (x < height) for (int u = 0; u < width; ++u) out[x * width + u] = make_uchar4(u, x, 0, 0);",
                 "size=37x21 block=32 grid=1")},
        {"UpsideDown", painter(guard + "out[(height - 1 - y) * width + x] = make_uchar4(x, y, 0, 0);", "size=37x21")},
        {"TwoDimensionsNumberedStraightThrough", painter("int i = y * gridDim.x * blockDim.x + x;\n if (i < width * "
                                                         "height) out[i] = make_uchar4(i % width, i / width, 0, 0);",
                                                         "size=37x21")},
        {"NumberedStraightThroughAndUndoneByDividing",
         painter("int i = y * gridDim.x * blockDim.x + x;\n int row = i / width;\n if (row < height) out[i] = "
                 "make_uchar4(i - row * width, row, 0, 0);",
                 "size=37x21")},
        {"AMeanOfAsManyAsThePictureIsWide", painter("int sum = (x * 7 + y * 3) % 64; int v = sum / 64;" + store)},
        {"MultipliesBeforeDividing", painter("int v = 255 * x / width + y / 16;" + store)},
        {"LocalArraysToTheirLastElement",
         painter(
             "struct S { int n; char c[3]; } s[2] = {}; int a[3][2] = {}; s[x % 2].c[y % 3] = 1; a[x % 3][y % 2] = 2;\n"
             "int* end = &a[0][0] + 6; int v = s[1].c[2] + end[-1 - x % 6];" +
             store)},
        {"ClearsThenPaints",
         painter(guard + "out[y * width + x] = make_uchar4(0, 0, 0, 0); int v = x;" + store, "size=37x21")},
        {"ChannelPerThread",
         painter("((unsigned char*)out)[4 * (y * width + x) + threadIdx.z] = x;", "size=16x8 block=8x8x4 grid=2x1")},
        {"TreeReduction", painter(tile +
                                  "for (int s = 128; s > 0; s /= 2) { if (i < s) tile[i] += tile[i + s]; "
                                  "__syncthreads(); }\n int v = tile[0];" +
                                  store)},
        {"VolatileWarpReduction", painter(tile +
                                          "volatile int* p = tile; if (i < 32) for (int s = 16; s > 0; s /= 2) p[i] += "
                                          "p[i + s];\n __syncthreads(); int v = tile[0];" +
                                          store)},
        {"ShuffleReduction",
         painter("int v = x; for (int s = 16; s > 0; s /= 2) v += __shfl_down_sync(~0u, v, s);" + store)},
        {"Syncwarp", painter(tile + "tile[i] = y; __syncwarp(); int v = tile[i ^ 1];" + store)},
        {"SharedHistogram",
         painter("__shared__ int bins[16]; if (threadIdx.y == 0) bins[threadIdx.x] = 0; __syncthreads();\n "
                 "atomicAdd(&bins[(x + y) % 16], 1); __syncthreads();\n"
                 "int v = bins[threadIdx.x]; if (threadIdx.y == 0) atomicAdd(&totals[threadIdx.x], v);" +
                     store,
                 "size=64x32", ", int* totals")},
        {"AtomicsOnThePicture",
         painter("atomicAdd((unsigned*)out + y * width + x, 1); atomicAdd((unsigned*)out + x, 1);")},
        {"Compaction", painter("if (x % 3 == 0) kept[atomicAdd(count, 1)] = x; int v = 1;" + store, "size=64x32",
                               ", int* kept, int* count")},
        {"EveryThreadRaisesOneFlag", painter("__shared__ int flag; flag = 1; __syncthreads(); int v = flag;" + store)},
        {"LastBlockFinishes", painter("if (threadIdx.x + threadIdx.y == 0) { parts[blockIdx.x] = x; __threadfence();\n"
                                      "if (atomicAdd(done, 1) == gridDim.x - 1) for (int b = 0; b < gridDim.x; ++b) "
                                      "done[1] += parts[b]; }\n int v = 1;" +
                                          store,
                                      "size=64x16", ", int* parts, int* done")},
        {"AlphaLeftUnset", painter("uchar4 c; c.x = c.y = c.z = x;\n out[y * width + x] = c;")},
        {"BitFields",
         painter("struct { unsigned low : 4, high : 4; } b; b.low = x; b.high = y; int v = b.low + b.high;" + store)},
        {"SetThroughAPointer", painter("float s, c; sincosf(x, &s, &c); unsigned char v = 127 + 100 * s * c;" + store)},
        {"MaskedOnPurpose", painter("int n = 9.0f * x;\n int v = (n & 255) / 2 + (unsigned char)(n % 256) / 2;" +
                                    store + "\n out[y * width + x].y = n & 0xff;")},
        {"IntegersWrapOnPurpose", painter("unsigned char v = x * y * 9;" + store)},
        {"Clamped", painter("unsigned char v = min(255, (int)(9.0f * x));" + store +
                            "\n out[y * width + x].y = fminf(9.0f * x, 255);")},
        {"WrappedValueIsReplaced", painter("float f = 9.0f * x; unsigned char v = f;\n if (f > 255) v = 255;" + store)},
        {"ShortIsNoByte", painter("short wide = 9.0f * x; int v = wide / 4;" + store)},
        {"InfinityOnTheWay", painter("float d = x; unsigned char v = 255 * fminf(1 / d, 1) * expf(-1 / d);" + store)},
        {"NanIsTestedFor", painter("float f = sqrtf(x - 3.0f); unsigned char v = isnan(f) ? 0 : f;" + store)},
        {"TimeIsIgnored", painter("int v = x;" + store, "size=64x32", ", int ticks")},
    };
}

class CorrectKernel : public ::testing::TestWithParam<Style> {};

TEST_P(CorrectKernel, GetsNoFinding) { EXPECT_TRUE(finds(check::check_scene(GetParam().source), {})); }

INSTANTIATE_TEST_SUITE_P(Styles, CorrectKernel, ::testing::ValuesIn(correct_styles()),
                         [](const auto& test) { return test.param.name; });

class GalleryScene : public ::testing::TestWithParam<std::string> {};

TEST_P(GalleryScene, GetsNoFinding) {
    EXPECT_TRUE(finds(check::check_scene(scene::built_in_source(GetParam()), {.size = Size{75, 43}}), {}));
}

std::vector<std::string> gallery_names() {
    std::vector<std::string> names;
    for (const scene::BuiltIn& scene : scene::built_ins()) names.push_back(scene.name);
    return names;
}

INSTANTIATE_TEST_SUITE_P(All, GalleryScene, ::testing::ValuesIn(gallery_names()),
                         [](const auto& test) { return test.param; });

}  // namespace
}  // namespace wf::test
