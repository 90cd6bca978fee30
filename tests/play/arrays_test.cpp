#include <cstring>

#include "play/scenes.hpp"
#include "play/test_card.hpp"

namespace wf::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

template <typename Number>
std::vector<Number> numbers_in(const std::vector<std::byte>& bytes) {
    std::vector<Number> numbers(bytes.size() / sizeof(Number));
    std::memcpy(numbers.data(), bytes.data(), bytes.size());
    return numbers;
}

template <typename Number>
std::vector<Number> array_named(const play::OffscreenPlayer& offscreen, const std::string& name) {
    const std::vector<Array>& arrays = offscreen.player().arrays();
    const auto index = std::ranges::find(arrays, name, &Array::name) - arrays.begin();
    return numbers_in<Number>(offscreen.read(arrays.at(static_cast<std::size_t>(index))));
}

class ArrayScenes : public SceneTest {};
WF_ON_BACKENDS(ArrayScenes);

TEST_P(ArrayScenes, AMatrixProductIsRight) {
    play::OffscreenPlayer offscreen = open(
        cuda("// @buffer a[rows][inner] init=random\n// @buffer b[inner][cols] init=random\n// @buffer c[rows][cols] "
             "output\n"
             "// @set rows=20 inner=12 cols=28\n"
             "__global__ void product(const float* a, const float* b, float* c, int rows, int inner, int cols) {\n"
             "    int row = blockIdx.y * blockDim.y + threadIdx.y, col = blockIdx.x * blockDim.x + threadIdx.x;\n"
             "    if (row >= rows || col >= cols) return;\n"
             "    for (int k = 0; k < inner; ++k) c[row * cols + col] += a[row * inner + k] * b[k * cols + col];\n}"));
    for (const int rows : {20, 35}) {
        const Layout layout = offscreen.configure({.values = {{"rows", std::to_string(rows)}}}, {});
        EXPECT_EQ(layout.size, (Size{28, rows}));
        EXPECT_EQ(layout.format, (PixelFormat{Scalar::f32, 1}));
        // The second frame would add to the first, if it did not start from zeros.
        offscreen.paint({});
        const auto shown = numbers_in<float>(offscreen.paint({}).picture);
        EXPECT_TRUE(offscreen.report().faults.empty());
        const auto a = array_named<float>(offscreen, "a");
        const auto b = array_named<float>(offscreen, "b");
        ASSERT_EQ(shown, array_named<float>(offscreen, "c"));
        for (std::size_t index = 0; index < shown.size(); ++index) {
            double sum = 0;
            for (std::size_t k = 0; k < 12; ++k) sum += double{a[index / 28 * 12 + k]} * b[k * 28 + index % 28];
            ASSERT_GT(sum, 0);
            ASSERT_NEAR(shown[index], sum, 1e-5);
            ASSERT_LE(shown[index], layout.range.high);
        }
    }
}

TEST_P(ArrayScenes, LaunchesShareArraysThatStartAfreshEachFrame) {
    play::OffscreenPlayer offscreen =
        open(cuda("// @launch kernel=twice block=3\n// @launch kernel=total block=3\n"
                  "// @buffer next[3] init={2, 7, 1}\n// @buffer sum[1] init={100} output\n"
                  "__global__ void twice(int* next) { next[threadIdx.x] *= 2; }\n"
                  "__global__ void total(const int* next, int* sum) { atomicAdd(sum, next[threadIdx.x]); }"));
    offscreen.paint({});
    offscreen.paint({Time(1, 2)});
    EXPECT_THAT(array_named<int>(offscreen, "next"), ElementsAre(4, 14, 2));
    EXPECT_THAT(array_named<int>(offscreen, "sum"), ElementsAre(120));
    const play::Player& player = offscreen.player();
    EXPECT_EQ(player.shown_name(), "sum");
    EXPECT_EQ(player.layout().range, (Range{0, 200}));
    EXPECT_EQ(player.array_for(player.plan().main_launch().arguments[0])->name, "next");
}

TEST_P(ArrayScenes, ALongArrayIsWrappedIntoRows) {
    play::OffscreenPlayer offscreen =
        open(cuda("// @buffer in[100001] init=index\n// @buffer out[100001] output\n"
                  "__global__ void negate(const double* in, long long* out, int n) {\n"
                  "    int i = blockIdx.x * blockDim.x + threadIdx.x;\n    if (i < n) out[i] = -in[i];\n}"));
    const Frame& frame = offscreen.paint({});
    EXPECT_EQ(frame.layout, (Layout{{512, 196}, {Scalar::i64, 1}, false, {-100000, 0}, 100001, true}));
    const auto shown = numbers_in<std::int64_t>(frame.picture);
    EXPECT_EQ(shown[100000], -100000);
    EXPECT_EQ(shown[100001], 0);
}

TEST_P(ArrayScenes, VectorsAreColoursAndStructsShowTheirFirstNumber) {
    play::OffscreenPlayer offscreen = open(
        cuda("struct Body { short id; double mass; };\n// @buffer bodies[3] init={{5, 1}, {-6, 2}, {7, 3}}\n"
             "// @buffer tints[1] init={{1, 0.2, 0}}\n__global__ void k(const Body* bodies, const float3* tints) {}"));
    EXPECT_THAT(numbers_in<short>(offscreen.paint({}).picture), ElementsAre(5, -6, 7));
    offscreen.configure({}, {.buffer = "tints"});
    EXPECT_EQ(to_image(offscreen.paint({}), {}).at(0, 0), (Rgba{255, 51, 0}));
    EXPECT_THAT([&] { offscreen.configure({}, {.buffer = "c"}); },
                ThrowsMessage<SceneError>(HasSubstr("Choose from bodies, tints.")));
    EXPECT_EQ(offscreen.player().shown_name(), "tints");
}

TEST_P(ArrayScenes, AKernelWithNoPointerPrintsOnceAFrame) {
    play::OffscreenPlayer offscreen = open(
        cuda("#include <cstdio>\n__global__ void greet(int width) { if (threadIdx.x == 3) printf(\"%d of %d\", width, "
             "blockDim.x); }\nint main() { greet<<<1, 4>>>(9); }"));
    EXPECT_EQ(offscreen.paint({}).layout.size, (Size{1, 1}));
    EXPECT_EQ(offscreen.report().printed, "9 of 4");
    EXPECT_EQ(offscreen.player().shown(), nullptr);
    EXPECT_TRUE(offscreen.player().arrays().empty());
}

TEST_P(ArrayScenes, AnotherArrayCanBeShownInThePicturesPlace) {
    play::OffscreenPlayer offscreen =
        open(cuda("// @buffer blue[2] init={50, 1}\n" +
                  per_pixel("const int* blue, unsigned char* out, int* depth",
                            "depth[i] = i; out[3 * i] = x; out[3 * i + 1] = y; out[3 * i + 2] = blue[0] + blue[1];")));
    const Frame picture = offscreen.paint({});
    EXPECT_TRUE(same_picture(to_image(picture, {}), ramps(small, 51)));
    const Array first = offscreen.player().arrays().at(0);
    EXPECT_EQ(first.name, "out");
    EXPECT_EQ(first.format_origin, Origin::observed);
    EXPECT_EQ(offscreen.read(first), picture.picture);

    const Layout layout = offscreen.configure({.size = small}, {.buffer = "depth"});
    EXPECT_EQ(layout, (Layout{small, {Scalar::i32, 1}, false, {0, 1000}, 0, true}));
    EXPECT_TRUE(offscreen.player().needs_paint({}));
    EXPECT_EQ(numbers_in<int>(offscreen.paint({}).picture).back(), small.area() - 1);
    EXPECT_EQ(offscreen.read(first), picture.picture);

    offscreen.configure({.size = small}, {});
    EXPECT_EQ(offscreen.paint({}).picture, picture.picture);
}

TEST_P(ArrayScenes, AStateStartsFromItsContentsByAnyRoute) {
    play::OffscreenPlayer offscreen =
        open(cuda("// @view buffer=next\n// @buffer previous init=index\n" +
                  per_pixel("const int* previous, int* next, uchar4* out", "next[i] = previous[i] + 1; out[i] = {};")));
    for (const int tick : {0, 3, 2, 1, 0}) {
        EXPECT_EQ(numbers_in<int>(offscreen.paint({Time::from_ticks(tick)}).picture)[40], 41 + tick);
    }
}

TEST_P(ArrayScenes, APictureMayBeOfAnyKindOfNumber) {
    const std::pair<const char*, const char*> kernels[] = {
        {"double3* out", "out[i] = make_double3(x / 255., y / 255., 0.2);"},
        {"ushort4* out", "out[i] = make_ushort4(x * 257, y * 257, 51 * 257, 0);"},
        {"__half* out", "out[3 * i] = x / 255.f; out[3 * i + 1] = y / 255.f; out[3 * i + 2] = 0.2f;"},
        {"short* out", "out[4 * i] = x; out[4 * i + 1] = y; out[4 * i + 2] = 51;"},
        {"long long* out", "out[3 * i] = x; out[3 * i + 1] = y; out[3 * i + 2] = 51;"}};
    for (const auto& [parameter, body] : kernels) {
        const std::string header = parameter[0] == '_' ? "#include <cuda_fp16.h>\n" : "";
        EXPECT_TRUE(same_picture(paint(header + per_pixel(parameter, body)), ramps(small, 51))) << parameter;
    }
    EXPECT_EQ(open(cuda(per_pixel("double* out", "out[i] = x / 37.;"))).player().layout(),
              (Layout{small, {Scalar::f64, 1}, false, {0, 1}}));
    EXPECT_TRUE(
        same_picture(paint(per_pixel("const ushort3* in, ushort3* out", "out[i] = in[i];")), play::test_card(small)));
}

}  // namespace
}  // namespace wf::test
