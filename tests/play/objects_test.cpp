#include "play/evidence.hpp"

namespace wf::test {
namespace {

using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::ThrowsMessage;

class Objects : public EvidenceTest {
  protected:
    static constexpr const char* shape = "<<<dim3(4, 3), dim3(16, 16)>>>";

    static constexpr const char* vector_class =
        "struct V { float e[3]; __host__ __device__ V() {} V(float a, float b, float c) : e{a, b, c} {}\n"
        "V operator-(const V& o) const { return V(e[0] - o.e[0], e[1] - o.e[1], e[2] - o.e[2]); }\n"
        "V& operator*=(float k) { for (int i = 0; i < 3; ++i) e[i] *= k; return *this; }\n"
        "float length() const { return sqrt(e[0] * e[0] + e[1] * e[1] + e[2] * e[2]); } };\n"
        "V operator/(V v, float k) { v *= 1 / k; return v; }\nV unit(V v) { return v / v.length(); }\n";

    /// The first numbers of the table `h`, after the host's statements.
    std::vector<float> table_after(std::string_view before_main, std::string_view statements) {
        const Painted picture =
            painted(cuda(kernel_k("float* out, const float* table, int w, int h", "out[y * w + x] = table[x % 4];") +
                         fmt::format("{}\nint main() {{ {}\nfloat* d; cudaMalloc(&d, 16); "
                                     "cudaMemcpy(d, h, 16, cudaMemcpyHostToDevice); k{}(out, d, 64, 48); }}",
                                     before_main, statements, shape)));
        return {picture.number(0, 0), picture.number(1, 0), picture.number(2, 0), picture.number(3, 0)};
    }
};
WF_ON_BACKENDS(Objects);

TEST_P(Objects, AWorldThatAKernelBuildsIsBuiltAgainForEachFrame) {
    if (GetParam() != Backend::sim) GTEST_SKIP() << "The guards refuse malloc.";
    const std::string text =
        "struct Shape { __device__ virtual float at(int x) = 0; };\n"
        "struct Ramp : Shape { char ballast[3 << 20]; __device__ Ramp() {} "
        "__device__ float at(int x) override { return 2 * x; } };\n"
        "__global__ void create(Shape** world) { *world = new Ramp; }\n" +
        kernel_k("float* out, int w, int h, Shape** world", "out[y * w + x] = (*world)->at(x);") +
        fmt::format(
            "int main() {{ Shape** world; cudaMalloc(&world, sizeof(Shape*));\n"
            "create<<<1, 1>>>(world); k{}(out, 64, 48, world); }}",
            shape);
    EXPECT_EQ(painted(cuda(text)).number(7, 1), 14);
    play::OffscreenPlayer offscreen = open(cuda(text));
    for (int frame = 0; frame < 4; ++frame) {
        offscreen.paint({Time(frame, 1)});
        EXPECT_THAT(offscreen.report().faults, IsEmpty());
    }
}

TEST_P(Objects, PointersThatOnlyTheHostSetsAreRefused) {
    const std::string text =
        kernel_k("float** rows", "rows[y][x] = 1;") + fmt::format("int main() {{ k{}(p); }}", shape);
    EXPECT_THAT([&] { compile::build(cuda(text)); }, ThrowsMessage<SceneError>(HasSubstr("points to pointers")));
}

TEST_P(Objects, PointersThatTheHostWouldSetInAVariableAreNamedAsAGuess) {
    const std::string text = "__constant__ float* table;\n" + per_pixel("float* out", "out[i] = table[0];") +
                             "int main() { cudaMemcpyToSymbol(table, &d, 8); paint<<<1, 1>>>(p, 9, 9); }";
    EXPECT_EQ(guessed(compile::build(cuda(text))->scene), std::vector{scene::Note::About::role});
}

TEST_P(Objects, AStructsPointersAreGivenBuffers) {
    const Painted picture = painted(
        cuda("struct Job { int width, height; const float* table; float* extra; float* pixels; };\n" +
             kernel_k("const Job job", "job.pixels[y * job.width + x] = job.extra ? -1 : job.table[1] * x;") +
             fmt::format("int main() {{ float h[] = {{1, 3}}, *d; cudaMalloc(&d, 8);\n"
                         "cudaMemcpy(d, h, 8, cudaMemcpyHostToDevice); Job job{{}}; job.width = 64; job.height = 48;\n"
                         "job.table = d; cudaMalloc(&job.pixels, 64 * 48 * 4); k{}(job); }}",
                         shape)));
    EXPECT_EQ(picture.frame.layout.size, (Size{64, 48}));
    EXPECT_EQ(picture.number(5, 2), 15);
    EXPECT_THAT(guessed(picture.scene), IsEmpty());
}

TEST_P(Objects, OpenCvsImagesAreThePictureAndTheInput) {
    const scene::Settings sized{.size = Size{64, 48}};
    const Painted opencv =
        painted(cuda("#include <opencv2/core/cuda.hpp>\n" +
                     kernel_k("const cv::cuda::PtrStepSz<uchar3> photo, cv::cuda::PtrStepSzb green",
                              "if (x < photo.cols && y < photo.rows) green(y, x) = photo(y, x).y;") +
                     "void run(GpuMat a, GpuMat b) { k<<<dim3(a.cols / 16, a.rows / 16), dim3(16, 16)>>>(a, b); }"),
                sized);
    const Painted plain = painted(cuda(per_pixel("unsigned char* out, const uchar3* in", "out[i] = in[i].y;")), sized);
    EXPECT_EQ(opencv.frame.picture, plain.frame.picture);
}

TEST_P(Objects, GlmsVectorsWorkOnBothSides) {
    const Painted picture = painted(cuda(
        "#include <glm/glm.hpp>\nusing namespace glm;\n" +
        kernel_k("glm::vec3* out, int w, int h, vec3 light",
                 "out[y * w + x] = mat3(2.0f) * glm::clamp(vec3(vec2(light.g), x) * 0.5f, 0.0f, 1.0f);") +
        fmt::format("int main() {{ vec3 light = glm::normalize(vec3(0, 4, 3)); k{}(out, 64, 48, light); }}", shape)));
    EXPECT_EQ(picture.frame.layout.format, (PixelFormat{Scalar::f32, 3}));
    EXPECT_FLOAT_EQ(picture.number(1, 1), 0.8F);
}

TEST_P(Objects, ACompoundLiteralCompilesAsWithNvcc) {
    EXPECT_EQ(painted(cuda(per_pixel("float3* out", "out[i] = (float3){0.5f, 0, 0};"))).number(0, 0), 0.5F);
}

TEST_P(Objects, AnUnusedClassWithAMethodOfAUsedNameCompiles) {
    const std::string classes =
        "struct A { __device__ float at() const; };\n__device__ float A::at() const { return 2; }\n"
        "struct B { __device__ float at() const; };\n__device__ float B::at() const { return 3; }\n";
    EXPECT_EQ(painted(cuda(classes + per_pixel("float* out", "out[i] = A().at();") +
                           "int main() { paint<<<g, b>>>(p, 9, 9); }"))
                  .number(0, 0),
              2);
}

TEST_P(Objects, AKernelMayBeDefinedOutsideItsNamespace) {
    EXPECT_EQ(painted(cuda("namespace art { __global__ void paint(float* out, int width, int height); }\n" +
                           per_pixel("float* out", "out[i] = x;", "art::paint")))
                  .number(4, 0),
              4);
}

TEST_P(Objects, SettingsBehindAPointerAreReadOrGuessedOneByOne) {
    const Painted picture =
        painted(cuda("struct Setup { int width; float gain, zoom; };\n" +
                     kernel_k("float* out, const Setup* s", "out[y * s->width + x] = s->gain * s->zoom * x;") +
                     fmt::format("int main() {{ Setup setup; setup.width = 64; setup.gain = 3; setup.zoom = ask(1); "
                                 "cudaMalloc(&d, sizeof(Setup));\n"
                                 "cudaMemcpy(d, &setup, sizeof(Setup), cudaMemcpyHostToDevice); cudaMalloc(&out, 64 * "
                                 "48 * 4); k{}(out, d); }}",
                                 shape)));
    EXPECT_EQ(picture.number(2, 1), 6);
    EXPECT_EQ(guessed(picture.scene), std::vector{scene::Note::About::contents});
}

TEST_P(Objects, ACameraIsWorkedOutThroughOperatorsAndMethods) {
    const Painted picture = painted(cuda(
        std::string(vector_class) +
        "struct Camera { V ahead; float gain = 10; Camera(V from, V to) { look(to - from); }\n"
        "void look(V along) { ahead = unit(along); } };\n" +
        kernel_k("float* out, int w, int h, Camera camera", "out[y * w + x] = camera.gain * camera.ahead.e[x % 3];") +
        fmt::format("int main() {{ V eye(1, 1, 1); auto goal = V(2, 8, 10); goal *= 0.5f;\n"
                    "Camera camera(eye, goal); k{}(out, 64, 48, camera); }}",
                    shape)));
    EXPECT_FLOAT_EQ(picture.number(1, 0), 6);
    EXPECT_FLOAT_EQ(picture.number(2, 0), 8);
    EXPECT_THAT(guessed(picture.scene), IsEmpty());
}

TEST_P(Objects, ATableIsFollowedThroughPointersAndReturns) {
    const std::vector<float> counted{1, 2, 3, 4};
    EXPECT_EQ(table_after("float* make(int n) { float* p = new float[n]; if (!p) exit(1);\n"
                          "for (int i = 0; i < n; ++i) *(p + i) = i + 1; return p; }",
                          "float* h = make(4);"),
              counted);
    EXPECT_EQ(table_after("void fill(float* p) { auto seed = clock::now(); log(\"filling\", seed);\n"
                          "for (int i = 1; i <= 4; ++i) *p++ = i; }",
                          "float h[4]; fill(h);"),
              counted);
    EXPECT_EQ(table_after("", "std::vector<float> h(4); int n = 0; for (auto& cell : h) cell = ++n;"), counted);
    EXPECT_EQ(table_after(
                  "",
                  "std::vector<float> h; std::vector<float> v; v.push_back(1); h.push_back(v.back()); v.push_back(2);\n"
                  "h.push_back(v.back()); h.push_back(v.size() + 1); h.push_back(4);"),
              counted);
    EXPECT_EQ(table_after(vector_class, "float h[4]; V v(0, 3, 4); h[0] = v.length(); v *= 2; h[1] = v.length();"),
              (std::vector<float>{5, 10, 0, 0}));
}

TEST_P(Objects, EveryWayOfChangingATableCounts) {
    const std::string helpers =
        "struct P { float a, b; };\nvoid put(float* p, float v) { *p = v; }\nvoid bump(float& v) { v += 1; }";
    EXPECT_EQ(table_after(helpers,
                          "float h[4]; P p; put(&(p.a), 1); h[0] = p.a; h[1] = 1; bump(h[1]);\n"
                          "float& third = h[2]; third = 3; float* end = h + 3; end[0] = 4;"),
              (std::vector<float>{1, 2, 3, 4}));
}

TEST_P(Objects, ATableThatDependsOnWhatIsUnknownIsNotMadeUp) {
    const std::vector<float> zeros(4);
    EXPECT_EQ(table_after("void fill(float* p) { p[0] = 1; scramble(p); }", "float h[4]; fill(h);"), zeros);
    EXPECT_EQ(table_after("void fill(float* p) { float v = 1; ask(&v); p[0] = v; }", "float h[4]; fill(h);"), zeros);
    EXPECT_EQ(table_after("void fill(float* p) { float v = ask(7); p[0] = 1 + v; }", "float h[4]; fill(h);"), zeros);
}

}  // namespace
}  // namespace wf::test
