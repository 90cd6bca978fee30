#include "play/evidence.hpp"

namespace wf::test {
namespace {

using About = scene::Note::About;
using ::testing::ElementsAre;
using ::testing::IsEmpty;

class OwnLaunches : public EvidenceTest {
  protected:
    /// `three` and `five` fill `a`, and `twice` doubles it into `b`.
    Painted program(std::string_view host) {
        return painted(cuda(fmt::format(
            "__global__ void three(float* a) {{ a[threadIdx.y * 8 + threadIdx.x] = 3; }}\n"
            "__global__ void five(float* a) {{ a[threadIdx.y * 8 + threadIdx.x] = 5; }}\n"
            "__global__ void twice(const float* a, float* b) {{ int i = threadIdx.y * 8 + threadIdx.x; b[i] = 2 * "
            "a[i]; }}\n"
            "#define ON <<<1, dim3(8, 8)>>>\n"
            "void reserve() {{ cudaMalloc(&a, 8 * 8 * sizeof(float)); cudaMalloc(&b, 8 * 8 * sizeof(float)); }}\n{}",
            host)));
    }

    static std::vector<std::string> kernels_of(const Painted& result) {
        std::vector<std::string> names;
        names.reserve(result.scene.launches.size());
        for (const scene::LaunchSpec& launch : result.scene.launches) names.push_back(launch.kernel);
        return names;
    }
};
WF_ON_BACKENDS(OwnLaunches);

TEST_P(OwnLaunches, TheyRunInTheOrderOfTheCallsAndNotOfTheFile) {
    const Painted result = program(
        "void finish() { twice ON(a, b); }\nvoid start() { three ON(a); }\n"
        "int main() { start(); finish(); }");
    EXPECT_THAT(kernels_of(result), ElementsAre("three", "twice"));
    EXPECT_EQ(result.number(7, 7), 6);
    EXPECT_THAT(guessed(result.scene), IsEmpty());
}

TEST_P(OwnLaunches, OfTwoBranchesOneRunsAndTheChoiceIsNamed) {
    for (const char* choice : {"if (fast) three ON(a); else five ON(a);",
                               "if (mode == 1) { three ON(a); } else if (mode == 2) { five ON(a); }",
                               "switch (mode) { case 1: three ON(a); break; default: five ON(a); }"}) {
        const Painted result = program(fmt::format("int main() {{ {} }}", choice));
        EXPECT_THAT(kernels_of(result), ElementsAre("five")) << choice;
        EXPECT_THAT(guessed(result.scene), ElementsAre(About::kernel)) << choice;
    }
    EXPECT_THAT(guessed(program("int main() { if (fast) three ON(a); else five ON(a); twice ON(a, b); }").scene),
                ElementsAre(About::kernel));
    EXPECT_THAT(kernels_of(program("int main() { if (fast) three ON(a); five ON(a); }")), ElementsAre("three", "five"));
}

TEST_P(OwnLaunches, ALaunchWhosePictureIsClearedAgainDoesNotRun) {
    EXPECT_THAT(kernels_of(program("int main() { three ON(a); cudaMemset(a, 0, 256); five ON(a); }")),
                ElementsAre("five"));
}

TEST_P(OwnLaunches, AnOverloadIsChosenByItsArgumentsAndTwoAreRefused) {
    const std::string kernels = kernel_k("unsigned char* out", "out[y * 8 + x] = 3;") +
                                kernel_k("uchar4* out, const unsigned char* in", "out[y * 8 + x] = {in[0]};");
    EXPECT_EQ(
        painted(cuda(kernel_k("int* out", "out[y * 8 + x] = 3;") + kernel_k("float* out", "out[y * 8 + x] = 0.5f;") +
                     "int main() { float* p; k<<<1, dim3(8, 8)>>>(p); }"))
            .number(1, 1),
        0.5F);
    try {
        compile::build(
            cuda(kernels +
                 "int main() { unsigned char* b; uchar4* p; k<<<1, dim3(8, 8)>>>(b); k<<<1, dim3(8, 8)>>>(p, b); }"));
        FAIL() << "It was read.";
    } catch (const SceneError& error) {
        EXPECT_EQ(error.kind(), SceneError::Kind::unsupported);
    }
}

TEST_P(OwnLaunches, ChoosingTheKernelSettlesTheGuess) {
    const std::string text =
        kernel_k("float* out", "out[y * 8 + x] = 3;") +
        "__global__ void other(float* out) { out[threadIdx.y * 8 + threadIdx.x] = 5; }\n"
        "int main() { cudaMalloc(&a, 8 * 8 * 4); k<<<1, dim3(8, 8)>>>(a); other<<<1, dim3(8, 8)>>>(b); }";
    EXPECT_THAT(guessed(painted(cuda(text)).scene), ::testing::Contains(About::kernel));
    const Painted chosen = painted(cuda(text), {.kernel = "k"});
    EXPECT_EQ(chosen.number(1, 1), 3);
    EXPECT_THAT(guessed(chosen.scene), IsEmpty());
}

}  // namespace
}  // namespace wf::test
