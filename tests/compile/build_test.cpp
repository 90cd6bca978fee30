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

TEST(Build, TheRuntimesNamesAreThereWhetherUsedOrAskedAfter) {
    const auto ptx_of = [](const std::string& body) {
        return compile_cuda("__global__ void k(int* out) {\n" + body + "\n}");
    };
    EXPECT_THAT(ptx_of("*out = tex1Dfetch<int>(cudaTextureObject_t(*out), 0);"), HasSubstr("tex.1d"));
    EXPECT_THAT(ptx_of("#ifdef cudaStreamNonBlocking\n*out = 123456;\n#endif"), HasSubstr("123456"));
}

TEST(Build, MistakesBetweenFunctionsAreNotTakenForHostCode) {
    const std::string field = "__device__ float field(float x, float y, float t) { return x; }\n";
    EXPECT_EQ(first_error({.text = "__constant__ float a = 1\n" + field}).message, "expected a \";\"");
    EXPECT_EQ(first_error({.text = field + "stray words"}).line, 2);
}

TEST(Build, AnErrorInAHeaderNamesTheHeader) {
    const test::Scratch folder;
    folder.write("größe/wave.h", "\n__device__ float wave(float x) { return x +; }\n");
    const Diagnostic error = first_error(scene::read_source(folder.write(
        "a.cu", "#include \"größe/wave.h\"\n__device__ float field(float x, float y, float t) { return wave(x); }")));
    EXPECT_THAT(error.file, ::testing::EndsWith("größe/wave.h"));
    EXPECT_EQ(error.line, 2);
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
    EXPECT_THAT(compile_cuda(program->cuda), HasSubstr(program->entries[0]));
}

}  // namespace
}  // namespace wf::compile
