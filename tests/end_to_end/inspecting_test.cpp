#include <gmock/gmock.h>

#include <filesystem>

#include "support/window.hpp"

namespace wf::test {
namespace {

Window inspecting(const std::string& name) {
    return Window({std::filesystem::absolute("tests/data/cases/" + name + ".cu"), "--backend", "sim", "--paused"}, {},
                  {1024, 576});
}

/// The colour at that fraction of the picture's width and height.
Rgba colour_within(Window& window, double x, double y) {
    const Image picture = window.pixels("picture");
    return picture.at(static_cast<int>(x * picture.size.width), static_cast<int>(y * picture.size.height));
}

TEST(Inspecting, AFindingIsMarkedAndGoesOnceItIsFixed) {
    WF_NEEDS_WINDOW();
    Window window = inspecting("grid_rounded_down");
    window.click("findings status");
    window.wait_for("finding/unwritten", "2,352 pixels The grid covers 192 x 144");
    window.wait_until("marks on the unwritten pixels", [&] { return colour_within(window, 0.98, 0.5).r > 60; });
    window.click("finding/unwritten/fix line");
    window.wait_for("code/note 2", "rounded down");
    // The fix stays in sight while the text is broken.
    window.key("End BackSpace");
    window.wait_for("failure");
    window.wait_for("code/outdated note 2", "rounded down");
    window.key("BackSpace BackSpace");
    window.type("3x10");
    window.wait_for("no findings");
    EXPECT_FALSE(window.has("code/note 2"));
}

TEST(Inspecting, AFixThatWasTriedIsAppliedWithOneClickAndCanBeUndone) {
    WF_NEEDS_WINDOW();
    Window window = inspecting("grid_rounded_down");
    window.click("findings status");
    window.click("finding/unwritten/apply");
    window.wait_for("no findings");
    window.key("ctrl+z");
    window.wait_for("finding/unwritten", "2,352 pixels");
}

TEST(Inspecting, APixelLeadsToItsThreadAndItsWarp) {
    WF_NEEDS_WINDOW();
    Window window = inspecting("edge_divergence");
    window.settle();
    window.click_pixel(195, 20);
    window.wait_for("traced block", "(12, 1)");
    EXPECT_EQ(window.value("traced warp"), "2, lane 3");
    EXPECT_EQ(window.value("index/x"), "= 12 * 16 + 3 = 195");
    window.wait_for("code/values 4", "x = 195");

    window.click("page/Warp");
    window.key("F10");
    window.wait_for("variable/x", "195");
    EXPECT_EQ(window.value("lanes"), "32 running");
    window.enter("Stop at line", "7");
    window.click("run");
    window.wait_for("stepped line", "Line 7");
    EXPECT_EQ(window.value("lane/7"), "running");
    EXPECT_NE(window.value("lane/8"), "running");
    window.click("lane/17");
    window.wait_for("traced pixel", "(193, 21)");
}

TEST(Inspecting, AFindingLeadsToAThreadThatHasNoPixel) {
    WF_NEEDS_WINDOW();
    const Scratch folder;
    const auto file = folder.write("spare.cu",
                                   "// @launch size=40x1 block=32\n"
                                   "__global__ void paint(uchar4* out) {\n"
                                   "    int x = blockIdx.x * blockDim.x + threadIdx.x;\n"
                                   "    out[x] = make_uchar4(9, 9, 9, 255);\n"
                                   "}\n");
    Window window({file, "--backend", "sim", "--paused"}, {}, {1024, 576});
    window.click("findings status");
    window.click("finding/out-of-bounds/follow");
    window.wait_for("index/x", "= 1 * 32 + 8 = 40");
    EXPECT_EQ(window.value("traced pixel"), "No pixel written");
    window.key("ctrl+e ctrl+Home End BackSpace BackSpace");
    window.type("40");
    window.wait_gone("traced block");
}

TEST(Inspecting, AMapPausesThePictureAndSaysWhenItIsLeftBehind) {
    WF_NEEDS_WINDOW();
    Window window({"mandelbrot", "--size", "64x36", "--overlay", "divergence", "--backend", "sim"}, {}, {1024, 576});
    EXPECT_THAT(window.wait_for("overlay legend", "diverge").value, ::testing::Not(::testing::HasSubstr("pause")));
    window.key("space");
    window.wait_for("overlay legend", "(pause to update)");
}

TEST(Inspecting, OverlaysFollowTheBlockAndSlowMotionSteps) {
    WF_NEEDS_WINDOW();
    Window window = inspecting("edge_divergence");
    window.click("Overlay");
    window.click("Overlay/blocks");
    window.wait_for("overlay legend", "13x10 blocks of 16x16");
    window.enter("Block", "100x10");
    window.wait_for("overlay legend", "2x15 blocks of 100x10");

    window.key("shift+o s");
    window.wait_for("warps painted");
    window.enter("warps painted", "64");
    window.wait_for("overlay legend", "Block (1, 0), warp 31");
    EXPECT_EQ(colour_within(window, 0.75, 0.03).b, 90);
    EXPECT_LT(colour_within(window, 0.75, 0.5).b, 60);
    window.key("l");
    window.wait_for("overlay legend", "Block (0, 1), warp 0");
    window.key("s");
    window.wait_until("the whole picture", [&] { return colour_within(window, 0.75, 0.5).b == 90; });
}

}  // namespace
}  // namespace wf::test
