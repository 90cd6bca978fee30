#include <gmock/gmock.h>

#include "support/window.hpp"

namespace wf {
namespace {

TEST(ArgumentsInTheWindow, AThumbnailAndAValueAreSavedAsDirectives) {
    WF_NEEDS_WINDOW();
    const test::Scratch scratch;
    const auto file = scratch.write("k.cu", R"(// @launch size=32x16
__global__ void paint(uchar4* out, int width, int height, float gain) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < width && y < height) out[y * width + x] = make_uchar4(x * gain, y, 0, 255);
})");
    test::Window window({file.string()});
    window.wait_for("argument/out", "picture, rgba8");
    window.click("argument/gain");
    window.enter("Value", "7");
    window.wait_for("choose/gain", "7");
    window.click("choose/out");
    window.wait_for("reading/picture, bgra8", "painted");
    window.click("reading/picture, bgra8");
    window.wait_for("reading/picture, bgra8", "current");
    window.click("choose/height");
    window.choose("Role", "width");
    window.wait_for("choose/width", "height");
    window.click("Write as directives");
    window.wait_gone("dialog");
    window.settle();
    window.key("ctrl+s");
    window.wait_until("the file is saved", [&] { return test::read(file).find("@set") != std::string::npos; });
    EXPECT_THAT(test::read(file),
                ::testing::StartsWith("// @launch size=32x16 format=bgra8\n// @set gain=7\n// @argument height width\n"
                                      "// @argument out picture\n// @argument width height\n__global__"));
}

TEST(ArgumentsInTheWindow, TheThumbnailsFollowTheChoiceWhileTheSceneMoves) {
    WF_NEEDS_WINDOW();
    const test::Scratch scratch;
    const auto file = scratch.write("k.cu", R"(// @launch size=640x360
__global__ void paint(uchar4* out, int width, int height, float t, int rings) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < width && y < height) out[y * width + x] = make_uchar4(x * rings, y + 9 * t, 0, 255);
})");
    test::Window window({file.string()});
    window.click("argument/t");
    window.wait_for("reading/seconds", "current");
    window.click("choose/rings");
    window.wait_for("reading/1", "current");
}

}  // namespace
}  // namespace wf
