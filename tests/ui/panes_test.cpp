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
    EXPECT_EQ(arrange_panes({80, 40}, code_and_side, {.panel_place = studio::PanelPlace::right}).side_width, 20);
}

TEST(Panes, OnALaptopTheCodeGetsTheWholeHeightUnlessItIsAFormulas) {
    constexpr ImVec2 laptop(85, 44);
    EXPECT_EQ(arrange_panes(laptop, code_and_side, {}).place, studio::PanelPlace::under_picture);
    EXPECT_EQ(arrange_panes(laptop, {.code = true, .side = true, .sheet_rows = 3}, {}).place,
              studio::PanelPlace::under_code);
    EXPECT_EQ(arrange_panes(laptop, {.side = true}, {}).place, studio::PanelPlace::right);
}

TEST(Panes, ASheetTakesLessRoomThanAKernelAndMoreAsItGrows) {
    const auto with_rows = [](int rows) {
        return arrange_panes({85, 44}, {.code = true, .side = true, .sheet_rows = rows}, {.code_width = 45});
    };
    EXPECT_LT(with_rows(1).code_width, 32);
    EXPECT_EQ(with_rows(1).side_height, with_rows(2).side_height);
    EXPECT_LT(with_rows(9).side_height, with_rows(1).side_height - 8);
    EXPECT_GT(with_rows(200).side_height, 15);
}

TEST(Panes, AFoldedPanelKeepsItsTabsAndATallOneLeavesThePictureRoom) {
    EXPECT_EQ(arrange_panes({85, 44}, {.code = true, .side = true, .folded = true}, {}).side_height, tab_row_height);
    EXPECT_LT(arrange_panes({85, 44}, code_and_side, {.panel_height = 90}).side_height, 32);
}

TEST(Panes, AWidthFromALargerWindowLeavesThePictureRoom) {
    const PaneSizes sizes = arrange_panes({50, 28}, code_and_side, {.side_width = 90, .code_width = 150});
    EXPECT_LE(sizes.code_width + sizes.side_width, 32);
}

}  // namespace
}  // namespace wf::ui
