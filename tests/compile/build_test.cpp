#include <gmock/gmock.h>

#include "compile/program.hpp"
#include "support/scratch.hpp"

namespace wf::compile {
namespace {

using ::testing::HasSubstr;

Diagnostic first_error(const scene::Source& source) {
    try {
        build(source);
    } catch (const SceneError& error) {
        return error.diagnostics().front();
    }
    return {.message = "It compiled."};
}

TEST(Build, AnErrorNamesTheUsersLineAndColumn) {
    const Diagnostic error = first_error({.name = "mine.cu",
                                          .text = "#include <vector>\r\nint main() {\r\n}\r\n"
                                                  "__device__ float field(float x, float y, float t) {\r\n"
                                                  "\treturn M_PI * oops;\r\n}\r\n"});
    EXPECT_EQ(to_string(error), "mine.cu:5:16: error: identifier \"oops\" is undefined");
    EXPECT_EQ(first_error(scene::formula_source("sin(x) + * 2")).column, 10);
}

TEST(Build, ADiagnosticCarriesItsCauseAndSubject) {
    using Cause = Diagnostic::Cause;
    const auto kernel = [](const std::string& body) {
        return scene::Source{.text = "__global__ void k(float* p) {\n" + body + "\n}"};
    };
    EXPECT_EQ(first_error(kernel("*p = oops;")).cause, Cause::undefined_name);
    EXPECT_EQ(first_error(kernel("*p = oops;")).subject, "oops");
    EXPECT_EQ(first_error(kernel("*p = ;")).cause, Cause::other);
    EXPECT_EQ(first_error(kernel("*p = 1")).cause, Cause::missing_semicolon);
    EXPECT_EQ(first_error(kernel("*p = “1”;")).cause, Cause::stray_character);
    EXPECT_THAT(first_error(kernel("*p = “1”;")).fix, HasSubstr("curly quotes"));
    const auto program = build(kernel("float sum;\n*p = sum;"));
    ASSERT_EQ(program->warnings.size(), 1);
    EXPECT_EQ(program->warnings[0].cause, Cause::used_before_set);
    EXPECT_EQ(program->warnings[0].subject, "sum");
}

TEST(Build, TheRuntimesNamesAreThereWhetherUsedOrAskedAfter) {
    const auto ptx_of = [](const std::string& body) {
        return nvrtc::compile_cuda("__global__ void k(int* out) {\n" + body + "\n}");
    };
    EXPECT_THAT(ptx_of("*out = tex1Dfetch<int>(cudaTextureObject_t(*out), 0);"), HasSubstr("tex.1d"));
    EXPECT_THAT(ptx_of("#ifdef cudaStreamNonBlocking\n*out = 123456;\n#endif"), HasSubstr("123456"));
}

TEST(Build, MistakesBetweenFunctionsAreNotTakenForHostCode) {
    const std::string field = "__device__ float field(float x, float y, float t) { return x; }\n";
    EXPECT_EQ(first_error({.text = "__constant__ float a = 1\n" + field}).message, "expected a \";\"");
    EXPECT_EQ(first_error({.text = field + "stray words"}).line, 2);
}

TEST(Build, AnErrorInAHeaderIsShownAtItsIncludeAndNamesItsOwnLine) {
    const test::Scratch folder;
    folder.write("größe/all.h", "#include \"wave.h\"\n");
    const auto source = scene::read_source(folder.write(
        "a.cu", "\n\n#include \"größe/all.h\"\n__device__ float field(float x, float y, float t) { return wave(x); }"));
    const auto error_of = [&](const std::string& value) {
        folder.write("größe/wave.h", "\n__device__ float wave(float x) { return " + value + "; }\n");
        return to_string(first_error(source));
    };
    const std::string place = source.name + ":3: error: In wave.h, line 2: ";
    EXPECT_EQ(error_of("x +"), place + "expected an expression");
    EXPECT_EQ(error_of("(x"), place + "This '(' is never closed.");
    EXPECT_THAT(error_of("x * DIM"), HasSubstr("--set DIM=512"));
}

TEST(Build, TheHostsDirectivesDoNotTroubleTheCompiler) {
    const auto program =
        build({.text = "#if defined(_WIN32)\n#include <windows.h>\n#elif defined(__linux__)\n"
                       "#include <unistd.h>\n#else\n#error Unknown system\n#endif\n"
                       "#ifdef __LP64__\n#include <vector>\n#endif\n"
                       "__global__ void k(float* p) {\n#pragma unroll 2\nfor (int i = 0; i < 4; ++i) p[i] = i; }\n"
                       "int main() {\n#pragma unroll\nfor (;;) k<<<1, 1>>>(p); }"});
    EXPECT_THAT(program->warnings, ::testing::IsEmpty());
    EXPECT_THAT(program->cuda, HasSubstr("#pragma unroll 2"));
}

TEST(Build, AMissingSemicolonIsShownWhereItBelongs) {
    for (const std::string line : {"int a = 1234567", "if (!*p) return"}) {
        const std::string text = "__global__ void k(float* p) {\n" + line + "  // one\n\n  int b = 2;\n  *p = b;\n}";
        EXPECT_THAT([&] { build({.name = "a.cu", .text = text}); },
                    ::testing::ThrowsMessage<SceneError>(
                        ::testing::StrEq("a.cu:2:16: error: expected a \";\"\n  fix: End the line with a semicolon.")));
    }
}

TEST(Build, AMisspeltNameIsGivenItsSpelling) {
    const auto fix = [](const std::string& value) {
        return first_error({.text = "__global__ void k(float* p, int radius) { *p = " + value + "; }"}).fix;
    };
    EXPECT_EQ(fix("threadidx.x"), "Did you mean threadIdx?");
    EXPECT_EQ(fix("raduis"), "Did you mean radius?");
    EXPECT_EQ(fix("q"), "");
}

TEST(Build, ANameDeclaredWithAnUnknownTypeIsNoTypo) {
    try {
        build({.text =
                   "#include \"pixel.h\"\n"
                   "__global__ void k(pixel_t* in_pixels, pixel_t* out_pixels, int out_pixel) { *out_pixels = 1; }"});
        FAIL() << "It compiled.";
    } catch (const SceneError& error) {
        for (const Diagnostic& diagnostic : error.diagnostics()) EXPECT_THAT(diagnostic.fix, HasSubstr("pixel.h"));
    }
}

TEST(Build, HeadersAreFoundInTheUsualFoldersAndAHugeOneIsLeftOut) {
    const test::Scratch folder;
    std::filesystem::create_directories(folder / "inc");
    folder.write("inc/shade.h", "#define SHADE 3\n");
    folder.write("library.h", "typedef int Huge;" + std::string(scene::max_source_bytes, ' '));
    const auto using_type = [&](const std::string& type) {
        folder.write("k.cu",
                     "#include \"shade.h\"\n#include \"library.h\"\n"
                     "__global__ void k(float* out) { " +
                         type + " v = SHADE; *out = v; }");
        return first_error(scene::read_source(folder / "k.cu"));
    };
    EXPECT_EQ(using_type("int").message, "It compiled.");
    EXPECT_THAT(using_type("Huge").fix, HasSubstr("library.h, which is larger than the limit of 1 MB"));
}

TEST(Build, CallingAHostFunctionSaysWhatToAdd) {
    const Diagnostic error = first_error(
        {.text = "float twice(float v) { return 2 * v; }\n__global__ void k(float* out) { *out = twice(1); }"});
    EXPECT_EQ(error.line, 2);
    EXPECT_THAT(error.fix, HasSubstr("__device__"));
}

TEST(Build, OffersAValueForAMissingConstant) {
    try {
        build({.text = "__global__ void k(uchar4* p) { p[threadIdx.y * DIM] = {}; }"});
        FAIL() << "It compiled.";
    } catch (const MissingConstants& error) {
        ASSERT_EQ(error.constants().size(), 1);
        EXPECT_EQ(error.constants()[0].name, "DIM");
        EXPECT_EQ(error.constants()[0].suggestion, "512");
    }
}

TEST(Build, OnlyWhatIsCompiledInNeedsARebuild) {
    const auto program = build(scene::formula_source("amp x"));
    scene::Settings settings{.size = Size{5, 5}, .block = Dim3{8, 8}, .pixels_per_thread = 1, .fast_math = false};
    assign(settings, "amp=2");
    EXPECT_FALSE(needs_rebuild(*program, settings));
    EXPECT_TRUE(needs_rebuild(*program, {.pixels_per_thread = 4}));
    EXPECT_TRUE(needs_rebuild(*program, {.fast_math = true}));
    EXPECT_THAT(nvrtc::compile_cuda(program->cuda), HasSubstr(program->entries[0]));
}

}  // namespace
}  // namespace wf::compile
