#include "ui/shell/panes.hpp"

#include <gtest/gtest.h>

namespace wf::ui {
namespace {

constexpr OpenPanes code_and_side{.code = true, .side = true};

TEST(Panes, ThePictureKeepsHalfOfAnyWidthBesideCodeAndPanel) {
    for (int width = 50; width <= 250; ++width) {
        const auto room = static_cast<float>(width);
        const PaneSizes sizes = arrange_panes({room, 40}, code_and_side, {});
        EXPECT_LE(sizes.code_width + sizes.side_width, room / 2) << width;
        EXPECT_NE(sizes.side_width > 0, sizes.side_height > 0) << width;
    }
}

TEST(Panes, ALessonOrTheUserKeepsThreeColumns) {
    const PaneSizes lesson = arrange_panes({80, 40}, {.code = true, .side = true, .lesson = true}, {});
    EXPECT_EQ(lesson.side_width, 20);
    EXPECT_GE(lesson.code_width, 35);
    EXPECT_EQ(arrange_panes({80, 40}, code_and_side, {.panel_under_code = false}).side_width, 20);
}

TEST(Panes, AWidthFromALargerWindowLeavesThePictureRoom) {
    const PaneSizes sizes = arrange_panes({50, 28}, code_and_side, {.side_width = 90, .code_width = 150});
    EXPECT_LE(sizes.code_width + sizes.side_width, 32);
}

}  // namespace
}  // namespace wf::ui
