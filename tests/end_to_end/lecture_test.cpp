#include <gmock/gmock.h>

#include "support/window.hpp"

namespace wf::test {
namespace {

int right_of(const Landmark& part) { return part.x + part.size.width; }
int bottom_of(const Landmark& part) { return part.y + part.size.height; }

TEST(Lecture, ThePictureStaysLargeAndStillBesideCodeAndPanel) {
    WF_NEEDS_WINDOW();
    Window window({"ripple_kernel", "--size", "64x36", "--paused"});
    window.key("c");
    window.settle();
    const Landmark picture = window.wait_for("picture");
    EXPECT_GT(picture.size.width, 500);
    EXPECT_GT(window.wait_for("Grid").size.width, 0) << "The launch is in sight with no scrolling.";

    window.enter("Block", "64x64");
    window.wait_for("failure", "1024");
    EXPECT_EQ(window.wait_for("picture").y, picture.y);

    window.click("View");
    window.click("Panel's place");
    window.click("On the right");
    EXPECT_GT(window.wait_for("tabs").x, right_of(window.wait_for("viewport")));
}

TEST(Lecture, SpareThreadsAreInViewAndExportLargeEnoughForASlide) {
    WF_NEEDS_WINDOW();
    Window window({"ripple_kernel", "--size", "64x36", "--overlay", "blocks", "--paused"}, {}, {800, 500});
    window.wait_for("overlay legend/768 spare threads");
    window.click("tab/Export");
    const Landmark picture = window.wait_for("picture");
    EXPECT_LE(picture.y + picture.size.height * 48 / 36, bottom_of(window.wait_for("viewport")) + 1);

    window.click("Start export");
    window.wait_for("dialog/name");
    window.key("Return");
    window.wait_for("Export outcome", "ripple_kernel.png: 1280x720");
}

TEST(Lecture, ASlideIsNamedByItsFileTooAndPlaysAfterAPausedOne) {
    WF_NEEDS_WINDOW();
    const Scratch talk;
    const std::string slide =
        "// @title A title that goes on for much longer than the narrow window on this projector is wide, and then "
        "some\n"
        "// @launch size=32x18\n__device__ float field(float x, float y, float t) { return x * t; }\n";
    talk.write("1 grid.cu", slide);
    talk.write("2 warps.cu", "// @title Ripple\n" + slide.substr(slide.find('\n') + 1));
    Window window({"--present", talk.path(), "--paused"}, {}, {800, 500});
    window.wait_for("playing", "off");
    EXPECT_LT(right_of(window.wait_for("title", "A title")), window.wait_for("slide", "1 / 2").x);
    window.key("Right");
    window.wait_for("file name", "2 warps.cu");
    window.wait_pictures(3);
    EXPECT_FALSE(window.has("time bar"));
}

TEST(Lecture, ATooltipGoesWithAClickAndReturnsWithAMove) {
    WF_NEEDS_WINDOW();
    Window window({"--formula", "x", "--size", "8x8"}, {}, {800, 500});
    window.hover("Panel");
    window.wait_for("tooltip", "side panel");
    window.click("Panel");
    window.wait_gone("tooltip");
    window.hover("Panel", 0.2);
    window.wait_for("tooltip", "side panel");
}

}  // namespace
}  // namespace wf::test
