#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>
#include <cstring>
#include <nlohmann/json.hpp>

#include "core/error.hpp"
#include "export/npy.hpp"
#include "picture/placement.hpp"
#include "support/gpu_probe.hpp"
#include "support/pictures.hpp"
#include "support/process.hpp"
#include "support/scratch.hpp"

namespace wf {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

constexpr const char* product_scene = R"(// @launch block=8x8 grid=1
// @buffer a[2][3] init={1, 2, 3, 4, 5, 6}
// @buffer b[3][2] init=index
// @buffer c[2][2] output
// @set rows=2 inner=3 cols=2 gain=1
__global__ void product(const float* a, const float* b, float* c, int rows, int inner, int cols, float gain) {
    int row = threadIdx.y, col = threadIdx.x;
    if (row >= rows || col >= cols) return;
    float sum = 0;
    for (int k = 0; k < inner; ++k) sum += a[row * inner + k] * b[k * cols + col];
    c[row * cols + col] = gain * sum;
})";

template <typename Number>
std::string bytes_as_text(const std::vector<Number>& numbers) {
    return {reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(Number)};
}

/// The parameter is what `--backend` takes.
class RenderArrays : public ::testing::TestWithParam<std::string> {
  protected:
    void SetUp() override {
        if (GetParam() == "gpu" && !test::warpfield_has_gpu()) GTEST_SKIP() << "There is no GPU.";
    }

    struct NpyFile {
        std::string header;
        std::string data;
    };

    test::Outcome attempt(std::vector<std::string> arguments) {
        arguments.insert(arguments.begin(), {"render", "--backend", GetParam()});
        return test::warpfield(arguments, {}, scratch.path());
    }

    std::filesystem::path render(std::vector<std::string> arguments, const std::string& file) {
        arguments.insert(arguments.end(), {"-o", file});
        const test::Outcome outcome = attempt(std::move(arguments));
        if (outcome.status != 0) throw Error(outcome.err);
        return scratch / file;
    }

    NpyFile numbers(std::vector<std::string> arguments) {
        const std::string file = test::read(render(std::move(arguments), "out.npy"));
        const std::size_t start =
            10 + static_cast<unsigned char>(file.at(8)) + 256U * static_cast<unsigned char>(file[9]);
        return {file.substr(10, start - 10), file.substr(start)};
    }

    /// A scene whose input comes from `in.npy`, and whose directive ends with `shape`.
    template <typename Number>
    void write_copy_scene(const std::string& type, const Array& array, const std::vector<Number>& values,
                          const std::string& shape = {}) {
        scratch.write("in.npy", output::npy_header(array, std::nullopt) + bytes_as_text(values));
        scratch.write("copy.cu", fmt::format(R"(// @launch block=2 grid=1
// @buffer in{} init=in.npy
// @buffer out[2] output
__global__ void copy(const {}* in, {}* out) {{ out[threadIdx.x] = in[threadIdx.x]; }})",
                                             shape, type, type));
    }

    test::Scratch scratch;
};

INSTANTIATE_TEST_SUITE_P(On, RenderArrays, ::testing::Values("sim", "gpu"),
                         [](const auto& test) { return test.param; });

TEST_P(RenderArrays, AnNpyIsTheNamedArrayOrElseTheOutput) {
    scratch.write("product.cu", product_scene);
    const NpyFile c = numbers({"product.cu"});
    EXPECT_THAT(c.header, HasSubstr("'<f4', 'fortran_order': False, 'shape': (2, 2),"));
    EXPECT_EQ(c.data, bytes_as_text<float>({16, 22, 34, 49}));
    const NpyFile b = numbers({"product.cu", "--buffer", "b"});
    EXPECT_THAT(b.header, HasSubstr("(3, 2)"));
    EXPECT_EQ(b.data, bytes_as_text<float>({0, 1, 2, 3, 4, 5}));
    const NpyFile film = numbers({"product.cu", "--sweep", "gain=1..2", "--duration", "2", "--fps", "1"});
    EXPECT_THAT(film.header, HasSubstr("(2, 2, 2)"));
    EXPECT_EQ(film.data, bytes_as_text<float>({16, 22, 34, 49, 32, 44, 68, 98}));
}

TEST_P(RenderArrays, EveryBitOfEveryTypeIsKept) {
    scratch.write("types.cu", R"(#include <cuda_fp16.h>
// @launch block=1 grid=1
// @buffer big[1] output
// @buffer small[1] output
// @buffer flags[1][1][2] output
// @buffer pairs[1] output
// @buffer bodies[1] output
struct Body { short id; double mass; };
__global__ void fill(unsigned long long* big, half* small, bool* flags, short2* pairs, Body* bodies) {
    *big = ~0ULL - 1;
    *small = __float2half(-1.5f);
    flags[0] = false, flags[1] = true;
    *pairs = make_short2(-3, 4);
    bodies->id = 7, bodies->mass = 2.0;
})");
    const auto expect = [&](const char* name, const char* type, const char* shape, const std::string& data) {
        const NpyFile file = numbers({"types.cu", "--buffer", name});
        EXPECT_THAT(file.header, HasSubstr(fmt::format("{}, 'fortran_order': False, 'shape': {},", type, shape)));
        EXPECT_EQ(file.data, data) << name;
    };
    expect("big", "'<u8'", "(1,)", bytes_as_text<std::uint64_t>({UINT64_MAX - 1}));
    expect("small", "'<f2'", "(1,)", bytes_as_text<std::uint16_t>({0xBE00}));
    expect("flags", "'|b1'", "(1, 1, 2)", {0, 1});
    expect("pairs", "'<i2'", "(1, 2)", bytes_as_text<std::int16_t>({-3, 4}));
    expect("bodies", "[('id', '<i2'), ('', '|V6'), ('mass', '<f8')]", "(1,)",
           bytes_as_text<std::uint64_t>({7, 0x4000000000000000}));
}

TEST_P(RenderArrays, APngHasAPixelForEachElement) {
    scratch.write("count.cu", R"(// @launch block=100 grid=1
// @buffer out[100] output
__global__ void count(long long* out) { out[threadIdx.x] = 2 * threadIdx.x; })");
    Image expected({32, 4});
    for (std::size_t i = 0; i < expected.pixels.size(); ++i) {
        const auto level = static_cast<std::uint8_t>(2 * i);
        expected.pixels[i] = i < 100 ? Rgba{level, level, level} : Backdrop{}.colour;
    }
    const auto still = [&](std::vector<std::string> options) {
        options.insert(options.end(), {"count.cu", "--colormap", "gray", "--range", "0..255"});
        return read_image(render(std::move(options), "out.png"));
    };
    EXPECT_TRUE(test::same_picture(still({}), expected));
    const Image large = still({"--output-size", "320x40"});
    EXPECT_EQ(large.at(39, 30), expected.at(3, 3));
    EXPECT_EQ(large.at(40, 30), Backdrop{}.colour);
    EXPECT_EQ(still({"--view", "3d"}).size, (Size{1280, 720}));
    EXPECT_THAT(test::read(render({"count.cu", "--duration", "0.01"}, "out.y4m")), HasSubstr("W1280 H160"));
}

TEST_P(RenderArrays, ASweepKeepsOneRangeOfColours) {
    scratch.write("product.cu", product_scene);
    render({"product.cu", "--colormap", "gray", "--sweep", "gain=1..10", "--duration", "2", "--fps", "1"}, "f%d.png");
    const int last = read_image(scratch / "f1.png").at(1, 1).r;
    EXPECT_GT(last, 200);
    EXPECT_NEAR(read_image(scratch / "f0.png").at(1, 1).r, last / 10.0, 1);
}

TEST_P(RenderArrays, AnUnknownNameListsTheArrays) {
    scratch.write("product.cu", product_scene);
    const test::Outcome outcome = attempt({"product.cu", "--buffer", "d", "-o", "d.npy"});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr("a, b, c"));
    EXPECT_FALSE(std::filesystem::exists(scratch / "d.npy"));
}

TEST_P(RenderArrays, HelloWorldPrintsAndWritesNothing) {
    scratch.write("hello.cu", "// @launch block=1 grid=1\n__global__ void hello() { printf(\"Hello\\n\"); }");
    const test::Outcome outcome = attempt({"hello.cu", "-o", "hello.png"});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_EQ(outcome.out, "Hello\n");
    EXPECT_THAT(outcome.err, HasSubstr("no array to write"));
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(scratch.path()), {}), 1);
}

TEST_P(RenderArrays, AnEmbeddedSceneOpensOnItsArrayWithItsData) {
    const auto reopens = [&](const std::string& type, const Array& array, const auto& values, const char* shape) {
        write_copy_scene(type, array, values, shape);
        const NpyFile before = numbers({"copy.cu", "--buffer", "in"});
        const Image image = read_image(render({"copy.cu", "--buffer", "in", "--embed-scene"}, "scene.png"));
        std::filesystem::remove(scratch / "in.npy");
        const NpyFile after = numbers({"scene.png"});
        EXPECT_EQ(after.header, before.header);
        EXPECT_EQ(after.data, bytes_as_text(values)) << type;
        EXPECT_TRUE(test::same_picture(read_image(render({"scene.png"}, "again.png")), image));
    };
    reopens("float", {"in", ElementType::of(Scalar::f32), {2, 3}},
            std::vector<float>{0.1F, -0.0F, 1e-45F, 3.4028235e38F, -7, 1 / 3.0F}, "");
    reopens("long long", {"in", ElementType::of(Scalar::i64), {3}},
            std::vector<std::int64_t>{INT64_MIN, INT64_MAX - 1, 0}, "[3]");
    reopens("double2", {"in", ElementType::of(Scalar::f64, 2), {2}}, std::vector{1 / 3.0, 5e-324, -1e300, 1e19}, "[]");
}

TEST_P(RenderArrays, DataThatAPngCannotCarryIsRefused) {
    const auto refusal = [&](const std::vector<float>& values) {
        write_copy_scene("float", {"in", ElementType::of(Scalar::f32), {values.size()}}, values);
        const test::Outcome outcome = attempt({"copy.cu", "--embed-scene", "-o", "scene.png"});
        EXPECT_EQ(outcome.status, 1);
        EXPECT_FALSE(std::filesystem::exists(scratch / "scene.png"));
        return outcome.err;
    };
    EXPECT_THAT(refusal(std::vector<float>(200'000, 1 / 3.0F)), HasSubstr("limit of 1 MB"));
    EXPECT_THAT(refusal({1, NAN}), HasSubstr("in[1] is nan"));
}

TEST_P(RenderArrays, TuneTakesAnArraySceneAndHelloWorld) {
    scratch.write("product.cu", product_scene);
    scratch.write("hello.cu", "// @launch block=64 grid=1\n__global__ void hello() {}");
    std::vector<bool> timed;
    for (const char* scene : {"product.cu", "hello.cu"}) {
        const test::Outcome outcome =
            test::warpfield({"tune", scene, "--json", "--backend", GetParam()}, {}, scratch.path());
        ASSERT_EQ(outcome.status, 0) << outcome.err;
        const auto json = nlohmann::json::parse(outcome.out);
        EXPECT_EQ(json["occupancy"]["warps"], 2 * json["occupancy"]["blocks"].get<int>());
        timed.push_back(json.contains("sweep"));
    }
    EXPECT_THAT(timed, ElementsAre(GetParam() == "gpu", false));
}

}  // namespace
}  // namespace wf
