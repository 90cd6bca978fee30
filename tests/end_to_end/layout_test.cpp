#include <gmock/gmock.h>

#include "picture/backdrop.hpp"
#include "support/window.hpp"

namespace wf::test {
namespace {

constexpr Size laptop_screen{1366, 768};

bool has_light_bars(Window& window) { return Backdrop{window.pixels("status bar").at(2, 8)}.light(); }

TEST(Layout, TheThemeIsKeptUnlessTheCommandLineChoseIt) {
    WF_NEEDS_WINDOW();
    const Scratch config;
    const Environment settings{{"XDG_CONFIG_HOME", config.path()}};
    {
        Window window({"--formula", "x", "--size", "8x8"}, settings, {800, 500});
        EXPECT_FALSE(has_light_bars(window));
        window.click("View");
        window.click("Light theme");
        window.wait_until("the light theme", [&] { return has_light_bars(window); });
        ASSERT_EQ(window.quit(), 0);
    }
    Window window({"--formula", "x", "--size", "8x8", "--theme", "dark"}, settings, {800, 500});
    window.wait_for("picture");
    EXPECT_FALSE(has_light_bars(window));
    ASSERT_EQ(window.quit(), 0);
    EXPECT_THAT(read(config / "warpfield/window.json"), ::testing::HasSubstr(R"("theme": "light")"));
}

TEST(Layout, ALaptopShows25LinesOfAKernelAndThePanelFolds) {
    WF_NEEDS_WINDOW();
    const Scratch scratch;
    std::string kernel = "// @launch size=16x16\n__global__ void paint(float* out, int width) {\n";
    for (int line = 3; line <= 60; ++line) kernel += "    // " + std::to_string(line) + "\n";
    kernel += "    out[threadIdx.y * width + threadIdx.x] = threadIdx.x;\n}\n";
    Window window({scratch.write("long.cu", kernel)}, {}, laptop_screen);
    window.settle();
    window.click("code", 0.9, 0.97);
    const std::string lowest = window.wait_for("code", "    // ").value;
    EXPECT_GE(std::stoi(lowest.substr(7)), 25);

    const int open_height = window.wait_for("viewport").size.height;
    window.click("Fold the panel");
    window.wait_gone("panel/Scene");
    EXPECT_GT(window.wait_for("viewport").size.height, open_height + 200);
    window.click("tab/Export");
    window.wait_for("panel/Export");
}

TEST(Layout, ThePictureInTheSurfacesCornerTakesThePointer) {
    WF_NEEDS_WINDOW();
    Window window({"--formula", "px", "--size", "64x36", "--view", "both"}, {}, {1100, 680});
    window.settle();
    const Landmark flat = window.wait_for("2D view");
    const Landmark surface = window.wait_for("3D view");
    ASSERT_GT(flat.x + flat.size.width, surface.x);
    ASSERT_LT(flat.y, surface.y + surface.size.height);
    window.hover_pixel(60, 3);
    window.wait_for("pixel", "(60, 3) = 60");
}

}  // namespace
}  // namespace wf::test
