#include <cmath>

#include "play/evidence.hpp"
#include "play/test_card.hpp"
#include "support/scratch.hpp"

namespace wf::test {
namespace {

using About = scene::Note::About;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::IsEmpty;

class HostValues : public EvidenceTest {
  protected:
    /// The first four floats that a kernel finds in `table`, which the host makes from its array `mine`.
    std::vector<float> table_of(std::string_view before, std::string_view type, std::string_view statements) {
        const Painted result = painted(
            cuda(std::string(before) +
                 per_pixel(fmt::format("float* out, const {}* table", type), "out[i] = ((const float*)table)[x % 4];") +
                 fmt::format("int main() {{ {} cudaMalloc(&d, 64); cudaMemcpy(d, mine, 64, up); "
                             "paint<<<dim3(5, 3), dim3(8, 8)>>>(p, d, 37, 21); }}",
                             statements)));
        EXPECT_THAT(guessed(result.scene), IsEmpty()) << statements;
        return {result.number(0, 0), result.number(1, 0), result.number(2, 0), result.number(3, 0)};
    }

    /// What a kernel is passed as `value`, after those statements.
    scene::Control passed_after(std::string_view before, std::string_view statements) {
        const std::string text =
            std::string(before) + per_pixel("float* out, int value", "out[i] = value;") +
            fmt::format("int main(int argc, char** argv) {{ {} paint<<<g, b>>>(p, v, 37, 21); }}", statements);
        return compile::build(cuda(text))->scene.controls.at(0);
    }
};
WF_ON_BACKENDS(HostValues);

TEST_P(HostValues, BracketsThatStartWithAConversionAreNoCast) {
    const Painted result =
        painted(cuda(per_pixel("float* out, double step", "out[i] = step;") +
                     "#define WIDTH 37\ndouble left = -2.7, right = 1;\n"
                     "int main() { paint<<<dim3(5, 3), dim3(8, 8)>>>(p, (right - left) / WIDTH, WIDTH, 21); }"));
    EXPECT_FLOAT_EQ(result.number(0, 0), 0.1F);
}

TEST_P(HostValues, APaletteThatALoopFillsIsWorkedOut) {
    const Painted bands = course_file("host_palette");
    EXPECT_THAT(guessed(bands.scene), IsEmpty());
    EXPECT_GT(bands.image.at(0, 0).b, 200);
    EXPECT_GT(bands.image.at(255, 0).r, 200);
    EXPECT_EQ(bands.image.at(0, 0), bands.image.at(15, 127));
    EXPECT_NE(bands.image.at(15, 0), bands.image.at(16, 0));
}

TEST_P(HostValues, ArithmeticIsFollowedThroughFunctionsAndPointers) {
    EXPECT_THAT(table_of("", "float",
                         "float mine[4], sum = 0; for (int k = 0; k < 4; k++) { mine[k] = k / 2 * 2 + 1; sum += "
                         "mine[k]; } for (int k = 0; k < 4; ++k) mine[k] /= sum;"),
                ElementsAre(0.125, 0.125, 0.375, 0.375));
    EXPECT_THAT(table_of("void put(float* to, int n, int base = 10) { *to = base + n; }\n", "float",
                         "float mine[4]; for (int k = 0; k < 4; k++) put(&mine[3 - k], k);"),
                ElementsAre(13, 12, 11, 10));
    EXPECT_THAT(table_of("struct Pair { float a, b; };\nPair twice(Pair p) { p.a *= 2; return p; }\n"
                         "void set(Pair* p, float& b) { p->a = 5; b = 6; }\n",
                         "Pair", "Pair mine[2]; mine[0] = twice({1, 3}); set(mine + 1, mine[1].b);"),
                ElementsAre(2, 3, 5, 6));
}

TEST_P(HostValues, AConstructorNeedNotTakeTheMembersInOrder) {
    const char* types =
        "struct Point { float x, y, z; Point(float a, float b) : x(a), y(b), z(a + b) {} };\n"
        "struct Ball { Point at; float size; Ball(float size, const Point& p) : at(p) { this->size = size; } };\n";
    EXPECT_THAT(table_of(types, "Ball", "Ball mine[] = {Ball(9, Point(1, 2))};"), ElementsAre(1, 2, 3, 9));
    const std::string text = "struct Look { int red, blue; Look(int b, int r) : red(r), blue(b) {} };\n" +
                             per_pixel("uchar4* out, Look look", "out[i] = make_uchar4(x, y, look.blue, 0);") +
                             "int main() { Look look(51, 7); paint<<<dim3(5, 3), dim3(8, 8)>>>(p, look, 37, 21); }";
    EXPECT_TRUE(same_picture(painted(cuda(text)).image, ramps(small, 51)));
}

TEST_P(HostValues, ATableThatCannotBeWorkedOutIsANamedGuess) {
    for (const char* filling : {"load(mine);", "for (;;) mine[0].x = 1;", "while (true) mine[0].x++;"}) {
        const Painted ramp = painted(
            cuda(per_pixel("uchar4* out, const uchar4* shades", "out[i] = shades[x % 16];") +
                 fmt::format("int main() {{ uchar4 mine[16]; {} cudaMalloc(&d, 64); cudaMemcpy(d, mine, 64, up);\n"
                             "paint<<<dim3(5, 3), dim3(8, 8)>>>(p, d, 37, 21); }}",
                             filling)));
        EXPECT_THAT(guessed(ramp.scene), ElementsAre(About::contents)) << filling;
        EXPECT_EQ(ramp.image.at(3, 0), (Rgba{51, 51, 51})) << filling;
    }
    const Painted blurred = painted(cuda(
        "__constant__ float weights[4];\n" +
        per_pixel("const uchar* in, float* out", "out[i] = weights[3] + 0 * in[i];") +
        "int main() { cudaMemcpyToSymbol(weights, load(), 16); paint<<<dim3(5, 3), dim3(8, 8)>>>(a, b, 37, 21); }"));
    EXPECT_THAT(guessed(blurred.scene), ElementsAre(About::variable));
    EXPECT_EQ(blurred.number(0, 0), 0.25);
}

TEST_P(HostValues, ADeviceVariableGetsWhatTheHostCopies) {
    const std::string text = "__device__ int blues[2];\n" +
                             per_pixel("uchar4* out", "out[i] = make_uchar4(x, y, blues[1], 0);") +
                             "int main() { int mine[] = {4, 51}; cudaMemcpyToSymbol(blues, mine, 8);\n"
                             "paint<<<dim3(5, 3), dim3(8, 8)>>>(p, 37, 21); }";
    EXPECT_TRUE(same_picture(painted(cuda(text)).image, ramps(small, 51)));
}

TEST_P(HostValues, ADefaultIsReadAndAPlaceholderIsNot) {
    for (const char* statements :
         {"int v = 7; if (argc > 1) v = atoi(argv[1]);",
          "int u, v; if (argc > 2) { u = atoi(argv[1]); v = atoi(argv[2]); } else { u = 1; v = 7; }"}) {
        const scene::Control control = passed_after("", statements);
        EXPECT_THAT(control.initial, ElementsAre(7)) << statements;
        EXPECT_EQ(control.origin, Origin::read) << statements;
    }
    for (const char* statements : {"int v = 0; v = atoi(argv[1]);", "int v = 0; ask(1, v);"})
        EXPECT_EQ(passed_after("void ask(int a, int& b) { cin >> b; }\n", statements).origin, Origin::guessed)
            << statements;
}

TEST_P(HostValues, AStepFitsTheGuessesThatItIsWorkedOutFrom) {
    const auto source = cuda(per_pixel("float* out, float xmin, float step", "out[i] = xmin + x * step;") +
                             "int main(int argc, char** argv) { float xmin = atof(argv[1]), xmax = atof(argv[2]);\n"
                             "int w = atoi(argv[3]), h = atoi(argv[4]); float step = (xmax - xmin) / w;\n"
                             "paint<<<dim3(w / 8 + 1, h / 8 + 1), dim3(8, 8)>>>(p, xmin, step, w, h); }");
    const Painted line = painted(source, {.size = Size{40, 8}});
    EXPECT_NEAR(line.number(30, 0), 0.5, 1e-5);
    EXPECT_THAT(guessed(line.scene), ElementsAre(About::value, About::value));
    EXPECT_EQ(painted(source, {.size = small, .values = {{"step", "2"}}}).number(3, 0), 5);
}

TEST_P(HostValues, ABlockForEachRowGetsAPictureThatIsNarrowEnough) {
    const Painted copy = painted(
        cuda("__global__ void k(const uchar4* in, uchar4* out, unsigned* w) { int i = blockIdx.x * *w + threadIdx.x; "
             "out[i] = in[i]; }\n"
             "int main() { unsigned width, height; load(&width, &height); cudaMalloc(&a, width * height * 4);\n"
             "cudaMalloc(&b, width * height * 4); cudaMalloc(&c, 4); cudaMemcpy(a, photo, n, up);\n"
             "cudaMemcpy(c, &width, 4, up); k<<<height, width>>>(a, b, c); }"));
    EXPECT_TRUE(same_picture(copy.image, play::test_card({640, 360})));
    EXPECT_THAT(guessed(copy.scene), IsEmpty());
}

TEST_P(HostValues, ASizeInConstantMemoryFollowsThePhoto) {
    const char* const photo = "tests/data/cases/column_major.png";
    const std::string text =
        "__constant__ int wide, tall;\n" +
        kernel_k("const uchar4* in, uchar4* out", "if (x < wide && y < tall) out[y * wide + x] = in[y * wide + x];") +
        "int main() { int w, h; load(&w, &h); cudaMalloc(&b, w * h * 4); cudaMemcpyToSymbol(wide, &w, 4);\n"
        "cudaMemcpyToSymbol(tall, &h, 4); k<<<dim3(w / 8 + 1, h / 8 + 1), dim3(8, 8)>>>(a, b); }";
    EXPECT_TRUE(same_picture(painted(cuda(text), {.image = photo}).image, read_image(photo)));
}

TEST_P(HostValues, AnImageOfFloatsSpans255UnlessTheHostDivides) {
    const std::string kernel =
        per_pixel("const float3* in, uchar3* out", "out[i] = make_uchar3(in[i].x, in[i].y, in[i].z);");
    const char* launch = "paint<<<dim3(5, 3), dim3(8, 8)>>>(a, b, 37, 21); }";
    const Painted whole = painted(cuda(kernel + "int main() { stbi_load(name); " + launch));
    EXPECT_TRUE(same_picture(whole.image, play::test_card(small)));
    EXPECT_THAT(guessed(whole.scene), Contains(About::image));
    EXPECT_FALSE(
        compile::build(cuda(kernel + "int main() { v = stbi_load(name)[0] / 255.f; " + launch))->scene.floats_to_255);
}

TEST_P(HostValues, PlanesAndFloatsTo255AreShownAsColours) {
    const char* host = "int main() { paint<<<dim3(32, 16), dim3(8, 8)>>>(p, 256, 128); }";
    const std::string planes =
        per_pixel("uchar* out", "out[i] = x; out[i + width * height] = y; out[i + 2 * width * height] = 51;");
    EXPECT_TRUE(same_picture(painted(cuda(planes + host)).image, ramps({256, 128}, 51)));
    const std::string floats = per_pixel("float* out", "out[3 * i] = x; out[3 * i + 1] = y; out[3 * i + 2] = 51;");
    EXPECT_TRUE(same_picture(painted(cuda(floats + host)).image, ramps({256, 128}, 51)));
}

TEST_P(HostValues, ThePictureStartsAsTheHostClearsIt) {
    const Painted half = painted(cuda(per_pixel("uchar4* out", "if (x < 9) out[i] = make_uchar4(0, 0, 0, 0);") +
                                      "int main() { cudaMemset(p, 255, n); paint<<<g, b>>>(p, 37, 21); }"));
    EXPECT_EQ(half.image.at(8, 0), (Rgba{0, 0, 0}));
    EXPECT_EQ(half.image.at(9, 0), (Rgba{255, 255, 255}));
}

TEST_P(HostValues, ADistributionOfTheStandardLibraryGivesNumbersInItsRange) {
    const std::vector<float> numbers = table_of("", "float",
                                                "std::uniform_real_distribution<float> any(5, 6); float mine[4]; for "
                                                "(int k = 0; k < 4; k++) mine[k] = any(engine);");
    EXPECT_THAT(numbers, ::testing::Each(::testing::FloatNear(5.5F, 0.5F)));
    EXPECT_NE(numbers[0], numbers[1]);
}

TEST_P(HostValues, AStructBehindAPointerIsReadOrNamedAsAGuess) {
    const std::string kernel = "struct Look { int blue; };\n" +
                               per_pixel("uchar4* out, Look* look", "out[i] = make_uchar4(x, y, look->blue, 0);");
    const char* rest =
        "cudaMalloc(&d, 4); cudaMemcpy(d, &mine, 4, up); paint<<<dim3(5, 3), dim3(8, 8)>>>(p, d, 37, 21); }";
    EXPECT_TRUE(same_picture(painted(cuda(kernel + "int main() { Look mine; mine.blue = 51; " + rest)).image,
                             ramps(small, 51)));
    EXPECT_THAT(guessed(compile::build(cuda(kernel + "int main() { Look mine = load(); " + rest))->scene),
                ElementsAre(About::contents));
}

TEST_P(HostValues, AGlobalZeroThatIsOnlySteppedIsAValue) {
    EXPECT_EQ(passed_after("int v = 0;\nvoid key() { v += 2; }\n", "").origin, Origin::read);
}

TEST_P(HostValues, EachFunctionHasItsOwnPointers) {
    const std::string text =
        per_pixel("const uchar* in, uchar* out", "out[i] = in[3 * i];") +
        "void other() { cudaMalloc(&a, 37 * 21); }\n"
        "int main() { cudaMalloc(&a, 37 * 21 * 3); paint<<<dim3(5, 3), dim3(8, 8)>>>(a, b, 37, 21); }";
    EXPECT_EQ(painted(cuda(text)).scene.buffers.at(0).format.channels, 3);
}

TEST_P(HostValues, ALoopThatPaintsInPartsIsNamed) {
    const auto guesses_of = [](const char* loop) {
        return guessed(compile::build(cuda(per_pixel("uchar4* out, int top", "out[i + top * width].x = 1;") +
                                           fmt::format("int main() {{ dim3 g(5, 1), b(8, 8); {} }}", loop)))
                           ->scene);
    };
    EXPECT_THAT(guesses_of("for (int k = 0; k < 3; k++) { int top = 8 * k; paint<<<g, b>>>(p, top, 40, 24); }"),
                ElementsAre(About::loop));
    EXPECT_THAT(guesses_of("for (int k = 0; k < 3; k++) paint<<<g, b>>>(p + k * 320, 0, 40, 8);"),
                ElementsAre(About::loop));
    EXPECT_THAT(guesses_of("for (int k = 0; k < 3; k++) paint<<<g, b>>>(p, 0, 40, 8);"), IsEmpty());
}

TEST_P(HostValues, RandomStatesAreSeededByAnEarlierLaunch) {
    const Painted noise = painted(cuda(
        "#include <curand_kernel.h>\n" + per_pixel("curandState* states", "curand_init(7, i, 0, &states[i]);", "seed") +
        per_pixel("float3* out, curandState* states",
                  "curandState own = states[i]; float u = curand_uniform(&own), n = curand_normal(&own);\n"
                  "out[i] = make_float3(u, n * n / 16, 0);") +
        "int main() { cudaMalloc(&s, 64 * 64 * sizeof(curandState)); dim3 g(8, 8), b(8, 8);\n"
        "seed<<<g, b>>>(s, 64, 64); paint<<<g, b>>>(p, s, 64, 64); }"));
    double uniform = 0;
    double square = 0;
    for (const Rgba pixel : noise.image.pixels) {
        uniform += pixel.r / 255.0;
        square += pixel.g / 255.0 * 16;
    }
    EXPECT_NEAR(uniform / (64 * 64), 0.5, 0.02);
    EXPECT_NEAR(square / (64 * 64), 1, 0.1);
}

TEST_P(HostValues, AHeaderIsFoundInTheIncludeFolderOrIsTheOneReason) {
    const Scratch folder;
    const std::string text =
        "#include \"dot.h\"\n" + per_pixel("Dot* out", "Dot* p = (Dot*)out + i; *p = Dot{uchar(x), uchar(y), 51};");
    folder.write("paint.cu", text);
    try {
        compile::build(scene::read_source(folder / "paint.cu"));
        ADD_FAILURE() << "It compiled.";
    } catch (const SceneError& error) {
        EXPECT_THAT(error.diagnostics().at(0).fix, ::testing::HasSubstr("dot.h"));
        for (const Diagnostic& it : error.diagnostics())
            EXPECT_EQ(it.cause, Diagnostic::Cause::undefined_name) << it.message;
    }
    std::filesystem::create_directories(folder / "include/project");
    folder.write("include/project/dot.h", "struct Dot { unsigned char r, g, b; };\n");
    EXPECT_TRUE(
        same_picture(painted(scene::read_source(folder / "paint.cu"), {.size = small}).image, ramps(small, 51)));
}

TEST_P(HostValues, AChainOfAssignmentsGivesEachItsValue) {
    EXPECT_THAT(passed_after("", "int u, v; v = u = 7;").initial, ElementsAre(7));
}

TEST_P(HostValues, ArithmeticOnStructsIsLeftOpen) {
    const scene::Control open =
        passed_after("struct P { int x, y; };\n", "P a{1, 2}, b{5, 9}; P d = b - a; int v = d.y;");
    EXPECT_EQ(open.origin, Origin::guessed);
}

TEST_P(HostValues, AMembersDefaultMayBeAHostVariable) {
    const std::string text = "int strength = 51;\nstruct Look { int blue = strength; int red{strength}; };\n" +
                             per_pixel("uchar4* out, Look look", "out[i] = make_uchar4(x, y, look.blue, 0);") +
                             "int main() { Look look; paint<<<dim3(5, 3), dim3(8, 8)>>>(p, look, 37, 21); }";
    EXPECT_TRUE(same_picture(painted(cuda(text)).image, ramps(small, 51)));
}

TEST_P(HostValues, AFloatWidthBesideOneInPixelsIsNoSide) {
    const Painted result =
        painted(cuda(per_pixel("float* out, float view_width", "out[i] = view_width;")), {.size = small});
    EXPECT_THAT(guessed(result.scene), Contains(About::value));
    EXPECT_EQ(result.number(0, 0), 1);
}

TEST_P(HostValues, PointersThatTwoFunctionsAllocateShareOnlyTheirName) {
    const std::string text =
        "__global__ void other(float* to) { to[threadIdx.x] = 1; }\n" + per_pixel("float* out", "out[i] = x;") +
        "void first() { float* d; cudaMalloc(&d, 128); other<<<1, 32>>>(d); }\n"
        "void second() { float* d; cudaMalloc(&d, 37 * 21 * 4); paint<<<dim3(5, 3), dim3(8, 8)>>>(d, 37, 21); }\n";
    const Painted result = painted(cuda(text));
    EXPECT_EQ(result.scene.launches.size(), 1U);
    EXPECT_EQ(result.number(36, 20), 36);
}

TEST_P(HostValues, AKernelThatIsOnlyDeclaredIsNamed) {
    EXPECT_THAT([] { compile::build(cuda("__global__ void step(float* out);\nint main() { step<<<1, 1>>>(d); }")); },
                ::testing::ThrowsMessage<SceneError>(::testing::HasSubstr("step is only declared here")));
}

}  // namespace
}  // namespace wf::test
