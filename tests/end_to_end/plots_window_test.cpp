#include <gmock/gmock.h>

#include "core/text.hpp"
#include "picture/plots.hpp"
#include "support/window.hpp"

namespace wf {
namespace {

/// Points at the middle of a plot, whose reading is `PLACE: VALUE`.
double value_in_middle(test::Window& window, const std::string& plot) {
    window.hover(plot);
    return to_number<double>(trim(split(window.value(plot + "/reading"), ":").back())).value();
}

TEST(PlotsInTheWindow, ACrossSectionFollowsItsHandlesInBothViewsAndIsExportedOnWhite) {
    WF_NEEDS_WINDOW();
    test::Window window({"--formula", "y", "--size", "160x90", "--paused"});
    window.click("Cross-section");
    window.wait_for("plot/section", "at y = 0");
    EXPECT_NEAR(value_in_middle(window, "plot/section"), 0, 1e-5);
    const int height = window.wait_for("picture").size.height;
    window.hover("handle/section middle");
    window.drag(0, -height / 4);
    EXPECT_NEAR(value_in_middle(window, "plot/section"), 0.5, 0.02);

    window.key("2");
    window.hover("3D handle/section end");
    window.drag(-20, 30);
    window.wait_for("plot/section", "from (");

    window.click("tab/Export");
    window.choose("Background", "White");
    window.click("Start export");
    window.wait_for("dialog/name");
    window.key("Return");
    window.wait_for("Export outcome", "1280x720");
    const Image image = read_image(window.folder() / "formula.png");
    EXPECT_EQ(image.at(0, 0), white_background);
    EXPECT_GT(std::ranges::count(image.pixels, curve_colour(0, 1, {white_background})), 100);
    window.click("plot/section/close");
    window.wait_gone("3D handle/section end");
}

TEST(PlotsInTheWindow, APixelIsPlottedOverTimeOnTheChosenBackground) {
    WF_NEEDS_WINDOW();
    test::Window window({"--formula", "2 + 60*t", "--size", "16x64", "--paused", "--background", "#fff0e0"});
    window.settle();
    window.key("shift+x");
    window.wait_for("plot/watch", "Over time");
    EXPECT_NEAR(value_in_middle(window, "plot/watch"), 2, 1e-4);
    window.key("period");
    window.wait_for("plot/watch/reading", ": 3");
    EXPECT_EQ(window.pixels("2D view").at(5, 5), (Rgba{0xFF, 0xF0, 0xE0}));
}

}  // namespace
}  // namespace wf
