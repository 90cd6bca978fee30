#include <gmock/gmock.h>

#include "core/text.hpp"
#include "picture/plots.hpp"
#include "reader/formula/formula.hpp"
#include "reader/formula/formula_file.hpp"
#include "reader/read_scene.hpp"
#include "studio/export/embedded_scene.hpp"
#include "support/window.hpp"

namespace wf::test {
namespace {

double number_at(Window& window, std::string_view name) { return to_number<double>(window.value(name)).value(); }

TEST(SheetInTheWindow, TwoDraggedSourcesInterfereIn3dWithAPlayingSliderAndAreExportedOnWhite) {
    WF_NEEDS_WINDOW();
    Window window({"--size", "96x54", "--paused"}, {}, {1024, 576});
    window.wait_for("formula", "amplitude");
    window.key("ctrl+l");
    window.type("x");
    window.click("formula/add point");
    window.click("formula/add point");
    window.key("ctrl+End BackSpace");
    window.type("sin(k dis");
    window.wait_for("completion/dist", "on");
    window.key("Tab");
    window.wait_for("name help", "dist(");
    window.type("p)) + sin(k dist(q))");
    window.wait_for("k");

    const int side = window.wait_for("picture").size.height;
    window.hover("handle/p");
    window.drag(side / 4, -side / 4);
    EXPECT_NEAR(number_at(window, "p.x"), 1, 0.02);
    EXPECT_NEAR(number_at(window, "p.y"), 0.5, 0.02);
    window.click("3D");
    window.hover("3D handle/q");
    window.drag(-40, 0);
    const double q_x = number_at(window, "q.x");
    EXPECT_LT(q_x, -0.55);
    window.click("Plot");
    window.click("Plot/section");
    window.wait_for("plot/section");

    window.click("k/play");
    window.wait_until("k to rise", [&] { return number_at(window, "k") > 3; });
    window.click("tab/Export");
    window.choose("Background", "White");
    window.click("Start export");
    window.wait_for("dialog/name");
    window.key("Return");
    window.wait_for("Export outcome", "ripple.png");

    const std::filesystem::path file = window.folder() / "ripple.png";
    const Image image = read_image(file);
    EXPECT_EQ(image.at(0, 0), white_background);
    EXPECT_GT(std::ranges::count(image.pixels, curve_colour(0, 1, {white_background})), 100);
    const scene::Scene kept = reader::read_scene(studio::open_scene(file.string()).source);
    const auto control = [&](std::string_view name) {
        return *std::ranges::find(kept.controls, name, &scene::Control::name);
    };
    ASSERT_EQ(kept.controls.size(), 3U);
    EXPECT_EQ(kept.kind, scene::Kind::formula);
    EXPECT_EQ(kept.view.mode, ViewMode::surface);
    EXPECT_TRUE(control("k").play.has_value());
    EXPECT_NEAR(control("q").initial[0], q_x, 1e-4);
}

TEST(SheetInTheWindow, ADefinitionIsSeenAloneAndASliderGetsARangeAndIsReset) {
    WF_NEEDS_WINDOW();
    Window window({"--formula", "k = 2 [0..4]\nd = 10 + px\nsin(k d)", "--size", "32x18", "--paused"}, {}, {1024, 576});
    window.click("formula/link d");
    window.wait_for("colour bar", "0..50");
    window.hover_pixel(7, 3);
    window.wait_for("pixel", "(7, 3) = 17");
    window.click("alone/end");
    window.wait_for("colour bar", "-1..1");

    window.click("k/range");
    window.enter("range/to", "100");
    window.key("Escape");
    window.settle();
    window.click("k", 0.75);
    EXPECT_NEAR(number_at(window, "k"), 75, 4);
    window.wait_for("formula/values 1", "now");
    window.click("k/reset");
    EXPECT_EQ(window.value("k"), "2");

    window.key("ctrl+e ctrl+Home");
    window.wait_for("formula", "k = 2 [0..100]");
    window.key("Down End");
    window.type(" $");
    window.wait_for("formula/note 2");
    window.wait_for("failure", "Line 2, column 13");
}

TEST(SheetInTheWindow, ASheetWithAMistakeIsNotLostOnClosing) {
    WF_NEEDS_WINDOW();
    const Scratch scratch;
    const auto file = scratch.write("mine.cu", reader::formula_scene_text("sin(3 x)"));
    {
        Window window({file.string(), "--size", "32x18", "--paused"}, {}, {1024, 576});
        window.wait_for("formula", "sin(3 x)");
        window.key("ctrl+e Home");
        window.type("$ ");
        window.wait_for("formula/note 1");
        window.key("ctrl+q");
        window.click("unsaved/save");
        EXPECT_EQ(window.wait_for_exit(), 0);
    }
    EXPECT_EQ(reader::unfinished_sheet(read(file)), "$ sin(3 x)");

    Window window({file.string(), "--paused"}, {}, {1024, 576});
    window.wait_for("formula", "$ sin(3 x)");
    window.key("ctrl+e ctrl+Home Delete Delete ctrl+s");
    window.wait_until("the sound sheet is saved", [&] { return reader::unfinished_sheet(read(file)).empty(); });
    EXPECT_EQ(reader::read_scene(scene::read_source(file)).formula, "sin(3 x)");
}

TEST(SheetInTheWindow, TheColoursAreFittedAndANewSliderIsRangedByItsUse) {
    WF_NEEDS_WINDOW();
    Window window({"--formula", "10 + px", "--size", "32x18", "--paused"}, {}, {1024, 576});
    window.click("Fit colours");
    window.wait_for("colour bar", "10..41");

    window.click("formula/add slider");
    window.key("ctrl+End");
    window.type(" + sin(k r)");
    window.wait_for("formula", "sin(k r)");
    window.settle();
    window.click("k", 0.75);
    EXPECT_NEAR(number_at(window, "k"), 30, 2);
}

}  // namespace
}  // namespace wf::test
