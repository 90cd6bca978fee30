#include "play/evidence.hpp"
#include "support/scratch.hpp"

namespace wf::test {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using About = scene::Note::About;

class Pipelines : public EvidenceTest {
  protected:
    /// A kernel that is given `in`, `out`, `w` and `h`, and sets each pixel `i`.
    static std::string filter(std::string_view name, std::string_view value, std::string_view out = "unsigned char") {
        return fmt::format(
            "__global__ void {}(const unsigned char* in, {}* out, int w, int h) {{ {} "
            "int i = y * w + x; if (x < w && y < h) out[i] = {}; }}\n",
            name, out, place_of_thread, value);
    }

    /// A host function that takes an image to the card, filters it and brings it back.
    static std::string round_trip(std::string_view name) {
        return fmt::format(
            "void run_{0}(unsigned char* from, unsigned char* to) {{ unsigned char *d_in, *d_out;\n"
            "cudaMalloc(&d_in, 64 * 48); cudaMalloc(&d_out, 64 * 48);\n"
            "cudaMemcpy(d_in, from, 64 * 48, cudaMemcpyHostToDevice);\n"
            "{0}<<<dim3(4, 3), dim3(16, 16)>>>(d_in, d_out, 64, 48);\n"
            "cudaMemcpy(to, d_out, 64 * 48, cudaMemcpyDeviceToHost); }}\n",
            name);
    }

    static std::string two_stages(std::string_view between) {
        return filter("ramp", "x") + filter("twice", "2 * in[i]") + round_trip("ramp") + round_trip("twice") +
               fmt::format("int main() {{ fread(a, 1, 64 * 48, file); run_ramp(a, b); {} run_twice(b, c); }}", between);
    }

    static int byte_at(const Painted& picture, std::size_t index) {
        return std::to_integer<int>(picture.frame.picture.at(index));
    }
};
WF_ON_BACKENDS(Pipelines);

TEST_P(Pipelines, AResultThatGoesThroughTheHostReachesTheNextStep) {
    const Painted picture = painted(cuda(two_stages("")));
    EXPECT_EQ(picture.scene.launches.size(), 2);
    EXPECT_EQ(byte_at(picture, 21), 42);
    EXPECT_THAT(guessed(picture.scene), IsEmpty());
}

TEST_P(Pipelines, WhatTheHostDoesBetweenStepsIsNamedAsLeftOut) {
    EXPECT_THAT(guessed(painted(cuda(two_stages("b[0] = 9;"))).scene), ElementsAre(About::contents));
}

TEST_P(Pipelines, TwoPointersOfOneArrayAreTwoBuffers) {
    const Painted picture =
        painted(cuda(filter("ramp", "x") + filter("mirror", "in[y * w + w - 1 - x]") +
                     "int main() { unsigned char* d[2]; cudaMalloc(&d[0], 64 * 48); cudaMalloc(&d[1], 64 * 48);\n"
                     "dim3 grid(4, 3), block(16, 16); ramp<<<grid, block>>>(d[0], d[1], 64, 48);\n"
                     "mirror<<<grid, block>>>(d[1], d[0], 64, 48); }"));
    EXPECT_EQ(byte_at(picture, 3), 60);
    EXPECT_EQ(byte_at(picture, 60), 3);
}

TEST_P(Pipelines, WeightsAreScaledByASumThatALoopHasMade) {
    for (const std::string_view weight : {"w[i]", "(w)[i]"}) {
        const Painted picture = painted(
            cuda(kernel_k("float* out, const float* weights", "out[y * 64 + x] = weights[x % 4];") +
                 fmt::format(
                     "int main() {{ float* w = new float[4]; float sum = 0;\n"
                     "for (int i = 0; i < 4; ++i) {{ {0} = 2 * i + 1; sum += 2 * i + 1; }}\n"
                     "float scale = 1 / sum;\nfor (int i = 0; i < 4; ++i) {{ {0} *= scale; }}\n"
                     "float *d_w, *d_out; cudaMalloc(&d_w, 16); cudaMalloc(&d_out, 64 * 48 * 4);\n"
                     "cudaMemcpy(d_w, w, 16, cudaMemcpyHostToDevice); k<<<dim3(4, 3), dim3(16, 16)>>>(d_out, d_w); }}",
                     weight)));
        EXPECT_EQ(picture.number(3, 0), 7.0F / 16) << weight;
    }
}

TEST_P(Pipelines, AFixedLaunchGivesTheSizeThatNoCallerDoes) {
    const Painted picture =
        painted(cuda(kernel_k("unsigned char* out, int width, int height", "out[y * width + x] = x;") +
                     "void draw(int width, int height) { unsigned char* d; cudaMalloc(&d, width * height);\n"
                     "k<<<dim3(4, 3), dim3(16, 16)>>>(d, width, height); }"));
    EXPECT_EQ(picture.scene.size, (Size{64, 48}));
}

TEST_P(Pipelines, ThePictureIsWhatTheHostTakesBack) {
    const Painted picture = painted(cuda(
        filter("ramp", "x") + filter("halve", "in[i] / 2.0", "double") +
        "int main() { unsigned char *a, *b; double* c; cudaMalloc(&b, 64 * 48); cudaMalloc(&c, 64 * 48 * 8);\n"
        "dim3 grid(4, 3), block(16, 16); ramp<<<grid, block>>>(a, b, 64, 48); halve<<<grid, block>>>(b, c, 64, 48);\n"
        "cudaMemcpy(result, c, 64 * 48 * 8, cudaMemcpyDeviceToHost); }"));
    EXPECT_EQ(picture.number(21, 0), 10.5F);
}

TEST_P(Pipelines, AnInputThatIsReadThroughARowPointerIsNoOutput) {
    const Painted picture = painted(
        cuda(kernel_k("unsigned char* photo, unsigned char* result, int w, int h",
                      "unsigned char* row = photo + y * w; if (x < w && y < h) result[y * w + x] = 255 - row[x];") +
             "void run(unsigned char* a, unsigned char* b) { k<<<dim3(4, 3), dim3(16, 16)>>>(a, b, 64, 48); }"));
    EXPECT_EQ(scene::picture_name(picture.scene), "result");
    EXPECT_TRUE(picture.scene.uses_image);
}

TEST_P(Pipelines, APaddedImageIsTheInputWithAMargin) {
    const std::string host =
        "int main() { int w = photo.cols, h = photo.rows; unsigned char *in, *out; cudaMalloc(&out, w * h);\n"
        "cudaMalloc(&in, (w + PAD) * (h + PAD)); cudaMemcpy(in, imread(), 1, cudaMemcpyHostToDevice);\n"
        "copy<<<dim3((w + 15) / 16, (h + 15) / 16), dim3(16, 16)>>>(in, out, w, h); }";
    const auto with = [&](int pad) {
        return painted(cuda(fmt::format("#define PAD {}\n", pad) +
                            filter("copy", "in[(y + PAD / 2) * (w + PAD) + x + PAD / 2]") + host),
                       {.size = Size{64, 48}});
    };
    EXPECT_EQ(with(4).frame.picture, with(0).frame.picture);
}

TEST_P(Pipelines, GhostCellsArePartOfThePicture) {
    const std::string host =
        "int main() { float* grid; cudaMalloc(&grid, 66 * 50 * sizeof(float));\n"
        "k<<<dim3(4, 3), dim3(16, 16)>>>(grid, 64, 48); }";
    const Painted ghosts =
        painted(cuda(kernel_k("float* grid, int w, int h", "grid[(y + 1) * (w + 2) + x + 1] = x + 1;") + host));
    EXPECT_EQ(ghosts.frame.layout.size, (Size{66, 50}));
    EXPECT_EQ(ghosts.number(64, 48), 64);
    const Painted generous = painted(cuda(kernel_k("float* grid, int w, int h", "grid[y * w + x] = x;") + host));
    EXPECT_EQ(generous.frame.layout.size, (Size{64, 48}));
}

TEST_P(Pipelines, OpenCvsColumnsAreTheWidthWhateverTheKernelCallsThem) {
    const Painted picture = painted(
        cuda(kernel_k("float* out, int width, int height", "if (x < width && y < height) out[x * height + y] = y;") +
             "int main() { int rows = photo.rows, cols = photo.cols;\n"
             "k<<<dim3(rows / 16, cols / 16), dim3(16, 16)>>>(out, rows, cols); }"));
    EXPECT_EQ(picture.number(1000, 3), 1000);
}

TEST_P(Pipelines, CellsThatCannotBeWorkedOutStartAtRandomAndCanBeSeen) {
    const Painted picture =
        painted(cuda(kernel_k("const bool* old, bool* now, int w, int h", "now[y * w + x] = !old[y * w + x];") +
                     "int main() { bool *a, *b; cudaMalloc(&a, 64 * 48); cudaMalloc(&b, 64 * 48); load(cells);\n"
                     "cudaMemcpy(a, cells, 64 * 48, cudaMemcpyHostToDevice);\n"
                     "while (true) { k<<<dim3(4, 3), dim3(16, 16)>>>(a, b, 64, 48); std::swap(a, b); } }"));
    EXPECT_THAT(guessed(picture.scene), Contains(About::contents));
    EXPECT_NEAR(static_cast<double>(std::ranges::count(picture.frame.picture, std::byte{1})), 64 * 24, 200);
    EXPECT_EQ(picture.frame.layout.range, (Range{0, 1}));
}

TEST_P(Pipelines, AWrapperThatSwapsItsParametersIsASimulation) {
    const Painted picture = painted(
        cuda(kernel_k("const int* old, int* now, int w, int h", "now[y * w + x] = old[y * w + x] + 1;") +
             "void run(int* p, int* q) { for (;;) { k<<<dim3(4, 3), dim3(16, 16)>>>(p, q, 64, 48); swap(p, q); } }\n"
             "int main() { run(first, second); }"),
        {}, Time::from_ticks(2));
    EXPECT_EQ(picture.number(0, 0), 3);
}

TEST_P(Pipelines, DeviceFunctionsAreFoundInTheFoldersOtherSources) {
    const Scratch folder;
    folder.write("shade.cuh", "struct Shade { float gain; __device__ float at(int x) const; };");
    folder.write("shade.cu", "#include \"shade.cuh\"\n__device__ float Shade::at(int x) const { return gain * x; }");
    const auto path =
        folder.write("paint.cu", "#include \"shade.cuh\"\n" + per_pixel("float* out", "out[i] = Shade{3}.at(x);"));
    EXPECT_EQ(painted(scene::read_source(path)).number(5, 0), 15);
}

TEST_P(Pipelines, HostFunctionsAreFoundThereToo) {
    const Scratch folder;
    folder.write("weights.cpp", "void weigh(float* table) { table[0] = 7; }");
    const auto path = folder.write(
        "paint.cu", per_pixel("float* out, const float* table", "out[i] = table[0] * x;") +
                        "void weigh(float* table);\nint main() { float h[1]; weigh(h); cudaMalloc(&d, 4);\n"
                        "cudaMemcpy(d, h, 4, cudaMemcpyHostToDevice); paint<<<g, b>>>(p, d, 37, 21); }");
    EXPECT_EQ(painted(scene::read_source(path)).number(3, 0), 21);
}

TEST_P(Pipelines, ABlockThatIsYetToBeSetIsNoMistake) {
    const Painted picture =
        painted(cuda(per_pixel("float* out", "out[i] = x;") +
                     "int side = 0;\nint main() { parse(&side); paint<<<g, dim3(side, side)>>>(p, 37, 21); }"));
    EXPECT_THAT(guessed(picture.scene), Contains(About::block));
}

TEST_P(Pipelines, ALoneImageDirectiveGetsAHint) {
    const std::string kernel = per_pixel("float* out", "out[i] = x;");
    EXPECT_THAT([&] { compile::build(cuda("// @image cat.png\n" + kernel)); },
                ::testing::ThrowsMessage<SceneError>(HasSubstr("@options image=cat.png")));
    EXPECT_NO_THROW(compile::build(cuda("// @image html cat.png\n" + kernel)));
}

}  // namespace
}  // namespace wf::test
