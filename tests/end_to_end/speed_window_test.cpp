#include <gtest/gtest.h>

#include "core/files.hpp"
#include "support/pictures.hpp"
#include "support/window.hpp"

namespace wf {
namespace {

TEST(FastestSwitch, PicksTheTunedLaunchAndGoesOffWhenAPartOfItIsChanged) {
    WF_NEEDS_WINDOW();
    test::Window window({"--formula", "x y", "--size", "256x32", "--paused"});
    window.click("Fastest");
    window.wait_for("launch", "2 blocks of 8x16 threads");
    window.wait_for("Fast maths", "on");
    window.click("Fastest");
    window.wait_for("launch", "16x2 blocks of 16x16 threads");
    window.wait_for("Fast maths", "off");
    window.click("Fastest");
    window.wait_for("Fastest", "on");
    window.click("Fast maths");
    window.wait_for("Fastest", "off");
}

TEST(PreviewInTheWindow, IsLabelledWhileASliderIsHeldAndIsNeverSaved) {
    WF_NEEDS_WINDOW();
    const test::Scratch scratch;
    const std::filesystem::path file = scratch.path() / "slow.cu";
    // The slider changes no pixel, and the loop makes a frame slow even on many cores.
    write_file(file, R"(// @launch size=192x192 block=1024 grid=36
__constant__ float level = 0.5f;  // @range 0..1
__global__ void paint(uchar4* out, int width, int height) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float v = level;
    for (int turn = 0; turn < 20000; ++turn) v = sinf(v + i);
    out[i] = make_uchar4(i % width, i / width, v > 2, 255);
})");
    test::Window window({file.string(), "--backend", "sim", "--paused"}, {}, {1600, 900});
    window.settle();
    const Image exact = window.pixels("picture");
    window.key("F12");
    window.wait_for("toast", "slow.png");

    window.hover("level");
    window.hold_and_move(20, 0);
    window.wait_for("preview", "let go");
    window.key("F12");
    window.wait_for("toast", "slow-2.png");
    EXPECT_TRUE(
        test::same_picture(read_image(window.folder() / "slow-2.png"), read_image(window.folder() / "slow.png")));

    window.let_go();
    window.hold_and_move(-20, 0);
    window.wait_for("preview");
    window.let_go();
    window.wait_gone("preview");
    window.wait_gone("toast");
    window.settle();
    EXPECT_TRUE(test::same_picture(window.pixels("picture"), exact));
}

}  // namespace
}  // namespace wf
