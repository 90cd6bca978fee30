#include "play/scenes.hpp"
#include "play/test_card.hpp"

namespace wf::test {
namespace {

class Courses : public SceneTest {};
WF_ON_BACKENDS(Courses);

TEST_P(Courses, WholeProgramsOpenUnchanged) {
    for (const char* name : {"wrapper", "templates", "pipeline", "block_per_pixel"}) {
        const auto source = scene::read_source(fmt::format("tests/data/courses/{}.cu", name));
        EXPECT_TRUE(same_picture(play::paint_image(executor(), source), ramps(small, 51))) << name;
    }
}

TEST_P(Courses, TheirOwnLaunchFollowsTheSizeAndTheBlock) {
    for (const char* name : {"wrapper", "templates"}) {
        const auto source = scene::read_source(fmt::format("tests/data/courses/{}.cu", name));
        const Image image = play::paint_image(executor(), source, {.size = Size{90, 50}, .block = Dim3{4, 2}});
        EXPECT_TRUE(same_picture(image, ramps({90, 50}, 51))) << name;
    }
}

TEST_P(Courses, APastedKernelRunsOnceItsConstantIsGiven) {
    const std::string pasted =
        "#include <cooperative_groups.h>\nnamespace cg = cooperative_groups;\n"
        "__global__ void k(uchar4* p) {\n"
        "  auto block = cg::this_thread_block();\n"
        "  int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y;\n"
        "  block.sync();\n  p[y * DIM + x] = make_uchar4(x, y, block.size() / 2, 0);\n}";
    EXPECT_TRUE(same_picture(paint(pasted, {.constants = {{"DIM", "32"}}}), ramps({32, 32}, 128)));
}

TEST_P(Courses, AFilterFindsItsImageUnderAnyUsualNameOrInPlace) {
    const Image card = play::test_card(small);
    EXPECT_TRUE(same_picture(paint(per_pixel("const uchar4* rgbaImage, uchar4* out", "out[i] = rgbaImage[i];")), card));
    const Image green = paint(per_pixel("uchar4* img, unsigned char* out", "out[i] = img[i].y;"));
    play::Canvas halved = open(cuda(per_pixel("unsigned char* image", "image[3 * i + 2] /= 2;")));
    halved.paint({});
    const Image again = to_image(halved.paint({}), {});
    for (int x = 0; x < small.width; ++x) {
        const Rgba given = card.at(x, 0);
        EXPECT_EQ(green.at(x, 0), (Rgba{given.g, given.g, given.g}));
        EXPECT_EQ(again.at(x, 0), (Rgba{given.r, given.g, static_cast<std::uint8_t>(given.b / 2)}));
    }
}

TEST_P(Courses, ATableThatTheHostSpellsOutReachesItsBuffer) {
    const std::string text =
        "%%writefile cell.cu\n" +
        per_pixel("uchar4* out, const float2* taps", "out[i] = make_uchar4(x, y, taps[0].y + taps[1].x, 0);") +
        "void run() { const float one = 1; float2 own[] = {{0, one}, {50, 7}}; cudaMalloc(&d, 16);\n"
        "  cudaMemcpy(d, own, 16, cudaMemcpyHostToDevice); paint<<<dim3(5, 3), dim3(8, 8)>>>(p, d, 37, 21); }";
    EXPECT_TRUE(same_picture(paint(text, {}), ramps(small, 51)));
}

TEST_P(Courses, AnImageThatTheHostLoadsIsStoodInFor) {
    const std::pair<std::string, const char*> programs[] = {
        {per_pixel("uchar* a, uchar* b, int from, int to", "b[y * to + x] = a[y * from + 3 * x + 2];"),
         "paint<<<g, b>>>(p, q, one.step, two.step, one.cols, one.rows);"},
        {per_pixel("float3* a, uchar* b", "b[i] = a[i].z * 255 + 0.5f;"),
         "cudaMalloc(&p, w * h * 12); cudaMemcpy(p, mine, 1, up); paint<<<g, b>>>(p, q, w, h);"},
        {per_pixel("uchar4* image", "uchar4* p = image + i; p->x = p->y = p->z;"),
         "imread(name); paint<<<g, b>>>(p, w, h);"}};
    Image blues = play::test_card(small);
    for (Rgba& pixel : blues.pixels) pixel.r = pixel.g = pixel.b;
    for (const auto& [kernel, host] : programs) {
        EXPECT_TRUE(same_picture(paint(fmt::format("{}int main() {{ {} }}", kernel, host)), blues)) << host;
    }
}

TEST_P(Courses, DeviceVariablesStartAgainWithTheScene) {
    play::Canvas canvas = open(cuda("__device__ int runs = 5;\n__constant__ int step = 1;\n" +
                                    per_pixel("uchar4* out, float t", "if (i == 0) out[0].x = runs += step;")),
                               {.size = small, .values = {{"step", "10"}}});
    const auto red_at = [&](int second) { return to_image(canvas.paint({Time(second, 1)}), {}).at(0, 0).r; };
    EXPECT_EQ(red_at(1), 15);
    EXPECT_EQ(red_at(2), 25);
    EXPECT_EQ(red_at(1), 15);
    canvas.player().restart();
    EXPECT_EQ(red_at(3), 15);
}

TEST_P(Courses, OneSizeArgumentMakesThePictureSquare) {
    const std::string text =
        "__global__ void k(uchar4* p, int size) {\n"
        "  int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y;\n"
        "  if (x < size && y < size) p[y * size + x] = make_uchar4(x, y, size, 0);\n}";
    EXPECT_TRUE(same_picture(paint(text), ramps({21, 21}, 21)));
}

}  // namespace
}  // namespace wf::test
