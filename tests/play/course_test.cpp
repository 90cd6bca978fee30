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
    play::OffscreenPlayer halved = open(cuda(per_pixel("unsigned char* image", "image[3 * i + 2] /= 2;")));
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
        {per_pixel("float* a, uchar* b", "b[i] = a[3 * i + 2] * 255 + 0.5f;"),
         "int channels = count(m); cudaMalloc(&p, m->w * m->h * channels * 4); cudaMemcpy(p, mine, 1, up); paint<<<g, "
         "b>>>(p, q, m->w, m->h);"},
        {per_pixel("uchar4* image", "uchar4* p = image + i; p->x = p->y = p->z;"),
         "imread(name); paint<<<g, b>>>(p, w, h);"}};
    Image blues = play::test_card(small);
    for (Rgba& pixel : blues.pixels) pixel.r = pixel.g = pixel.b;
    for (const auto& [kernel, host] : programs) {
        EXPECT_TRUE(same_picture(paint(fmt::format("{}int main() {{ {} }}", kernel, host)), blues)) << host;
    }
}

/// `start` and `advance` keep a count in every pixel, which `show` paints as blue.
std::string simulation(std::string_view host) {
    return "__device__ int at(int* cells, int i) { return cells[i]; }\n" + per_pixel("int* u", "u[i] = 1;", "start") +
           per_pixel("int* u, int* v", "v[i] = at(u, i) + 2;", "advance") +
           per_pixel("const int* u, const int* v, int* w", "w[i] = u[i] + v[i];", "add") +
           per_pixel("const int* u, uchar4* out", "out[i] = make_uchar4(x, y, u[i], 0);", "show") +
           "#define GO(k, ...) k<<<dim3(5, 3), dim3(8, 8)>>>(__VA_ARGS__, 37, 21);\n" + std::string(host);
}

TEST_P(Courses, AHostLoopTakesOneStepATick) {
    struct Case {
        const char* host;
        int first;
        int fourth;
    };
    const Case cases[] = {
        {"int main() { GO(start, a) for (;;) { GO(advance, a, b) std::swap(a, b); } GO(show, a, p) }", 3, 9},
        {"int main() { GO(start, a) int *c = a; do { GO(advance, c, b) GO(show, b, p) int* t = b; b = c; c = t; } "
         "while (on); }",
         3, 9},
        {"void draw() { GO(advance, g.a, g.b) GO(show, g.b, p) cudaMemcpy(g.a, g.b, n, cudaMemcpyDeviceToDevice); }\n"
         "int main() { glutDisplayFunc(draw); }",
         2, 8},
        {"int main() { GO(start, a) while (on) { GO(advance, a, b) GO(advance, b, a) } GO(show, a, p) }", 5, 17},
        {"int main() { GO(start, a) GO(start, b) for (;;) { GO(add, a, b, c) GO(show, c, p) t = a; a = b; b = c; c = "
         "t; } }",
         2, 8},
        {"int main() { GO(start, a) GO(advance, a, b) swap(a, b); GO(advance, a, b) GO(show, b, p) }", 5, 5},
        {"int main() { GO(start, a) for (;;) GO(advance, a, b) GO(show, b, p) }", 3, 3}};
    for (const auto& [host, first, fourth] : cases) {
        play::OffscreenPlayer offscreen = open(cuda(simulation(host)));
        for (const auto& [tick, blue] : {std::pair{0, first}, {3, fourth}, {3, fourth}, {0, first}}) {
            const Image image = to_image(offscreen.paint({Time::from_ticks(tick)}), {});
            EXPECT_TRUE(same_picture(image, ramps(small, blue))) << host << " at tick " << tick;
        }
    }
}

TEST_P(Courses, AStepWhoseResultIsThePictureBuildsOnIt) {
    const std::string text =
        per_pixel("uchar4* u", "u[i] = make_uchar4(x, y, 40, 0);", "start") +
        per_pixel("const uchar4* prev, uchar4* next", "next[i] = prev[i]; next[i].z++;") +
        "int main() { start<<<g, t>>>(a, w, h); for (;;) { paint<<<g, t>>>(a, b, w, h); swap(a, b); } }";
    EXPECT_TRUE(same_picture(paint(text, {.size = small}, {Time::from_ticks(10)}), ramps(small, 51)));
}

TEST_P(Courses, TwoPassesEachGetTheirOwnValueAndTheFirstGetsTheImage) {
    const std::string text = per_pixel("const uchar4* a, uchar4* b, int keep", "b[i] = a[i]; b[i].x &= keep;") +
                             "int main() { cudaMalloc(&p, 37 * 21 * 4); cudaMemcpy(p, mine, n, up);\n"
                             "  paint<<<g, t>>>(p, q, 0xF0, 37, 21); paint<<<g, t>>>(q, p, 0x3F, 37, 21); }";
    Image masked = play::test_card(small);
    for (Rgba& pixel : masked.pixels) pixel.r &= 0x30;
    EXPECT_TRUE(same_picture(paint(text), masked));
}

TEST_P(Courses, APitchIsPassedInTheHostsOwnUnits) {
    const std::pair<const char*, const char*> forms[] = {{"pitch", "pitch / sizeof(uchar4)"}, {"stride", "pitch / 4"}};
    for (const auto& [name, passed] : forms) {
        const std::string text =
            per_pixel(fmt::format("uchar4* out, int {}", name),
                      fmt::format("out[y * {} + x] = make_uchar4(x, y, 51, 0);", name)) +
            fmt::format(
                "int main() {{ int w = 64, h = 48; size_t pitch; cudaMallocPitch(&p, &pitch, w * sizeof(uchar4), h);\n"
                "  paint<<<g, t>>>(p, {}, w, h); }}",
                passed);
        EXPECT_TRUE(same_picture(paint(text), ramps(small, 51))) << name;
    }
}

TEST_P(Courses, FloatsThatStayAboveZeroUseTheWholeColourMap) {
    const auto range = [&](const char* parameters, const char* body) {
        return open(cuda(per_pixel(parameters, body))).player().layout().range;
    };
    EXPECT_EQ(range("const float* in, float* out", "out[i] = in[i];"), (Range{0, 1}));
    EXPECT_EQ(range("const float* in, float* out", "out[i] = in[i] - 0.5f;"), (Range{-1, 1}));
    EXPECT_EQ(range("float* out, float t", "out[i] = sinf(t);"), (Range{-1, 1}));
}

TEST_P(Courses, CellsThatAreZeroOrOneUseTheWholeColourMap) {
    const std::string step = per_pixel("const uchar* a, uchar* b", "b[i] = a[i] > 100;");
    const auto range = [&](const char* host) { return open(cuda(step + host)).player().layout().range; };
    EXPECT_EQ(range("int main() { for (;;) { paint<<<g, t>>>(a, b, w, h); swap(a, b); } }"), (Range{0, 1}));
    EXPECT_EQ(range("int main() { paint<<<g, t>>>(a, b, w, h); }"), (Range{0, 255}));
}

TEST_P(Courses, ATrialRunSeesTheChannelsOfAFilterThatLeavesFlatColourAlone) {
    const auto source = cuda(per_pixel("uchar* image", "image[i] = max(image[i], 128);"));
    EXPECT_EQ(open(source).player().layout().format.channels, 1);
}

TEST_P(Courses, WholeNumberConstantsKeepEveryBit) {
    const std::string text =
        "__constant__ int blue = 0xFF330000;\n__constant__ unsigned long long seed = 6364136223846793005ULL;\n" +
        per_pixel("unsigned* out", "out[i] = x | y << 8 | (seed % 1000 == 5 ? blue : 0);");
    EXPECT_TRUE(same_picture(paint(text), ramps(small, 51)));
}

TEST_P(Courses, DeviceVariablesStartAgainWithTheScene) {
    play::OffscreenPlayer offscreen =
        open(cuda("__device__ int runs = 5;\n__constant__ int step = 1;\n" +
                  per_pixel("uchar4* out, float t", "if (i == 0) out[0].x = runs += step;")),
             {.size = small, .values = {{"step", "10"}}});
    const auto red_at = [&](int second) { return to_image(offscreen.paint({Time(second, 1)}), {}).at(0, 0).r; };
    EXPECT_EQ(red_at(1), 15);
    EXPECT_EQ(red_at(2), 25);
    EXPECT_EQ(red_at(1), 15);
    offscreen.player().restart();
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
