#include <gmock/gmock.h>

#include "end_to_end/decoding.hpp"
#include "export/png.hpp"
#include "support/pictures.hpp"
#include "support/window.hpp"

namespace wf {
namespace {

void name_the_export(test::Window& window, const std::string& name) {
    window.wait_for("dialog/name");
    window.key("ctrl+a");
    window.type(name);
    window.wait_for("dialog/name", name);
    window.key("Return");
}

TEST(ExportPanel, AStillHasItsOwnSizeAndCarriesItsScene) {
    WF_NEEDS_WINDOW();
    test::Window window({"--formula", "x * y", "--size", "64x36", "--colormap", "magma"});
    window.click("tab/Export");
    window.choose("File size", "1280 × 720");
    window.click("Start export");
    name_the_export(window, "saddle");
    window.wait_for("Export outcome", "saddle.png: 1280x720");
    ASSERT_EQ(test::warpfield({"render", "saddle.png", "-o", "again.png"}, {}, window.folder()).status, 0);
    const Image image = read_image(window.folder() / "saddle.png");
    EXPECT_TRUE(test::same_picture(read_image(window.folder() / "again.png"), image));
    EXPECT_EQ(image.at(1279, 0), Colormap::named("magma").table().back());
}

TEST(ExportPanel, ARecordingShowsTheSliderMoving) {
    WF_NEEDS_WINDOW();
    WF_NEEDS_FFMPEG();
    test::Window window({"--formula", "level", "--size", "64x36", "--colormap", "gray"});
    window.wait_for("level");
    window.settle();
    window.click("tab/Export");
    window.click("Record");
    name_the_export(window, "live");
    window.wait_for("Recording");
    window.click("tab/Scene");
    window.enter("level", "0");
    window.settle();
    window.click("tab/Export");
    window.click("Stop recording");
    window.wait_for("Export outcome", "live.mp4");
    const std::vector<Image> frames = test::decode_film(window.folder() / "live.mp4", {64, 36});
    EXPECT_NEAR(frames.front().at(9, 9).g, 255, 2);
    EXPECT_NEAR(frames.back().at(9, 9).g, 128, 2);
}

TEST(ExportPanel, ClosingWithUnsavedEditsStillCompletesTheRecording) {
    WF_NEEDS_WINDOW();
    WF_NEEDS_FFMPEG();
    test::Window window({"ripple_kernel", "--size", "64x36", "--paused"});
    window.settle();
    window.key("ctrl+e ctrl+End Return ctrl+r");
    name_the_export(window, "lecture");
    window.wait_for("Recording");
    window.key("ctrl+q");
    window.click("unsaved/discard");
    EXPECT_EQ(window.wait_for_exit(), 0);
    ASSERT_TRUE(std::filesystem::exists(window.folder() / "lecture.mp4"));
    EXPECT_FALSE(test::decode_film(window.folder() / "lecture.mp4", {64, 36}).empty());
}

TEST(ExportPanel, CancellingLeavesNoFile) {
    WF_NEEDS_WINDOW();
    WF_NEEDS_FFMPEG();
    test::Window window({"--formula", "x * y", "--size", "640x360"});
    window.click("tab/Export");
    window.click("Film");
    window.enter("Length", "9000");
    window.click("Start export");
    name_the_export(window, "long");
    window.wait_for("Export progress", "left");
    window.click("Cancel export");
    window.wait_for("Export outcome", "Cancelled");
    EXPECT_EQ(window.quit(), 0);
    for (const auto& entry : std::filesystem::directory_iterator(window.folder()))
        EXPECT_NE(entry.path().extension(), ".mp4");
}

TEST(ExportPanel, AWebPageIsWrittenOrTheCommandThatItNeedsIsNamed) {
    WF_NEEDS_WINDOW();
    test::Window window({"ripple", "--size", "64x36"});
    window.click("tab/Export");
    window.click("Page");
    if (!std::filesystem::exists(test::warpfield_path().parent_path() / "warpfield-player.html")) {
        window.wait_for("Export needs", "./run web");
        return;
    }
    window.click("Start export");
    name_the_export(window, "handout");
    window.wait_for("Export outcome", "handout.html: 1 scene");
    EXPECT_THAT(test::read(window.folder() / "handout.html"), testing::HasSubstr(R"(class="slide">H4sI)"));
}

}  // namespace
}  // namespace wf
