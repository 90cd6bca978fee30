#include <gmock/gmock.h>

#include "compile/program.hpp"
#include "core/text.hpp"
#include "scene/unreadable_source.hpp"
#include "support/scratch.hpp"

namespace wf::compile {
namespace {

using ::testing::HasSubstr;

SceneError refusal_of(const std::string& text) {
    try {
        build({.name = "a.cu", .text = text});
    } catch (const SceneError& error) {
        return error;
    }
    return {SceneError::Kind::launch, {{.message = "It compiled."}}};
}

std::string kernel_doing(const std::string& body) { return "__global__ void k(float* out) {\n" + body + "\n}\n"; }

TEST(Dialect, WhatNvccAcceptsCompiles) {
    const std::string all = test::read("tests/data/accepted_by_nvcc.txt");
    const std::vector<std::string_view> samples = split(all, "\n----");
    ASSERT_GT(samples.size(), 10);
    for (const std::string_view sample : std::span(samples).subspan(1)) {
        try {
            EXPECT_THAT(build({.text = "//" + std::string(sample)})->ptx, HasSubstr("st.global")) << sample;
        } catch (const SceneError& error) {
            ADD_FAILURE() << sample << error.what();
        }
    }
}

TEST(Dialect, TheAddedOverloadsWorkInDoublesAndChangeNoOtherCall) {
    EXPECT_NO_THROW(
        build({.text = kernel_doing("static_assert(sizeof(sqrt(2)) == 8 && sizeof(pow(1.f, 2.0)) == 8);\n"
                                    "static_assert(sizeof(sqrt(2.f)) == 4 && sizeof(pow(1.f, 'a')) == 4);")}));
}

TEST(Dialect, AnErrorIsReportedInTheNewerLanguage) {
    const SceneError error = refusal_of("template <class T> concept Any = true;\n" + kernel_doing("*out = ;"));
    ASSERT_EQ(error.diagnostics().size(), 1);
    EXPECT_EQ(error.diagnostics()[0].line, 3);
}

TEST(Dialect, ALibraryIsReadOnlyForCodeThatNamesIt) {
    const auto program = build({.text = "#include <cub/cub.cuh>\nusing namespace std;\n"
                                        "__global__ void k(float* array) { *array = std::min(*array, 1.f); }"});
    EXPECT_EQ(program->scene.prelude, "namespace std { using ::min; }\n");
}

TEST(Dialect, TheSamplesVectorHeaderLeavesRoomForAFilesOwnFunctions) {
    const std::string uses = kernel_doing(
        "int2 cell = clamp(make_int2(make_float2(*out)) * 2 + 1, 0, 9);\n"
        "float3 p = fracf(make_float3(make_float2(cell), 1));\n"
        "*out = fract(smoothstep(p, p + 1, p).x) + to_pixel(p).x + dot(cell, cell);");
    for (const std::string before :
         {"", "__device__ float fract(float v) { return v; }\n", "#include <warpfield.cuh>\n"})
        EXPECT_NO_THROW(build({.text = "#include <helper_math.h>\n" + before + uses})) << before;
}

TEST(Dialect, AProjectsOwnCudaFolderIsNotTakenForTheToolkits) {
    EXPECT_THAT(build({.text = "#include \"cuda/host_utils.h\"\n" + kernel_doing("*out = 1;")})->ptx, HasSubstr("st."));
}

TEST(Dialect, WhatIsNotAvailableIsRefusedWithItsReasonAndNotAsAMistake) {
    const std::pair<std::string, std::string> cases[]{
        {"#include <maths/vec.hpp>\n#include <stdio.h>\n" + kernel_doing("maths::vec3 v;"), "missing: maths/vec.hpp."},
        {"texture<float, 2> photo;\n" + kernel_doing("*out = tex2D(photo, 0, 0);"), "CUDA 12 removed"},
        {kernel_doing("thrust::minstd_rand random;"), "Of Thrust, only"},
        {kernel_doing("*out = cub::Nothing();"), "Of CUB, only"},
        {"#include <atomic>\nstruct Job { std::atomic<int>* done; };\n" + kernel_doing("*out = sizeof(Job);"),
         "standard library"},
        {kernel_doing("*out = std::gcd(4, 6);"), "standard library"}};
    for (const auto& [text, reason] : cases) {
        const SceneError error = refusal_of(text);
        EXPECT_THAT(error.what(), HasSubstr(reason));
        EXPECT_EQ(error.kind(), SceneError::Kind::unsupported) << text;
    }
}

TEST(Dialect, WhatNvccRefusesTooIsAMistake) {
    const std::pair<std::string, std::string> cases[]{{"*out = __shfl_down(*out, 1);", "__shfl_down_sync"},
                                                      {"*out = rand();", "host function"},
                                                      {"std::cout << 1;", "printf"},
                                                      {"nowhere::go();", "namespace name"}};
    for (const auto& [body, reason] : cases) {
        const SceneError error = refusal_of(kernel_doing(body));
        EXPECT_THAT(error.what(), HasSubstr(reason));
        EXPECT_EQ(error.kind(), SceneError::Kind::compile) << body;
    }
}

// In Shift-JIS, the character for "table" is these two bytes.
const std::string ends_in_backslash_byte = "// \x95\\";

TEST(Backslash, ACommentThatHidesDeviceCodeIsNamed) {
    for (const std::string line_end : {"\n", "\r\n"}) {
        for (const char* hidden : {"float a = 1;\n*out = a;", "*out = 1;", "if (*out) {\n}"}) {
            const Diagnostic error =
                refusal_of(kernel_doing(ends_in_backslash_byte + line_end + hidden)).diagnostics()[0];
            EXPECT_EQ(error.line, 2);
            EXPECT_THAT(error.message, HasSubstr("ends in a backslash byte"));
        }
    }
}

TEST(Backslash, LikeUtf16ItIsTheBytesThatAreRefusedAndNotTheCode) {
    EXPECT_THROW(build({.text = kernel_doing(ends_in_backslash_byte + "\n*out = 1;")}), scene::UnreadableSource);
    EXPECT_THROW(build({.text = std::string("\xFF\xFE/\0/\0", 6)}), scene::UnreadableSource);
}

TEST(Backslash, OneThatHidesHostCodeIsAWarningAndOneThatHidesNothingIsLeftAlone) {
    const auto warnings = [](const std::string& next_line) {
        return build({.text = kernel_doing("*out = 1;") + "int main() {\n" + ends_in_backslash_byte + "\n" + next_line +
                              "\n}"})
            ->warnings;
    };
    EXPECT_THAT(warnings("int width = 640;"), ::testing::ElementsAre(::testing::Field(&Diagnostic::line, 5)));
    EXPECT_THAT(warnings("// more"), ::testing::IsEmpty());
    EXPECT_THAT(warnings(""), ::testing::IsEmpty());
}

TEST(Backslash, AVisibleOneIsNamedWhenItHidesADeclaration) {
    EXPECT_THAT(refusal_of(kernel_doing("// in C:\\\nfloat a = 1;\n*out = a;")).what(),
                HasSubstr("comment on line 2 ends in a backslash"));
}

}  // namespace
}  // namespace wf::compile
