#include "ui/viewport/array_text.hpp"
#include <gtest/gtest.h>
#include <limits>
#include "ui/viewport/picture_area.hpp"

namespace wf::ui {
namespace {

Array floats(std::vector<std::size_t> shape) { return {"c", ElementType::of(Scalar::f32), std::move(shape)}; }

TEST(ArrayText, APartOfAnElementIsNamed) {
    EXPECT_EQ(shown_part_of(floats({4}), 1), "");
    EXPECT_EQ(shown_part_of({"a", ElementType::of(Scalar::f32, 2), {4}}, 1), ".x");
    EXPECT_EQ(shown_part_of({"a", ElementType::of(Scalar::f32, 3), {4}}, 3), "");
    const ElementType body{16, {{".at", Scalar::f32, 3}, {".id", Scalar::i32, 1, 12}}};
    EXPECT_EQ(shown_part_of({"a", body, {4}}, 1), ".at.x");
}

TEST(ArrayText, ACellRoundsButNeverToAFalseZero) {
    EXPECT_EQ(cell_text(0.5349, 3, false), "0.53");
    EXPECT_EQ(cell_text(-12.54, 3, false), "-12.5");
    EXPECT_EQ(cell_text(1203.6, 2, false), "1204");
    EXPECT_EQ(cell_text(7, 4, false), "7");
    EXPECT_EQ(cell_text(0, 3, false), "0");
    EXPECT_EQ(cell_text(-0.004, 3, false), "≈0");
    EXPECT_EQ(cell_text(0.00412, 3, true), "0.0041");
    EXPECT_EQ(cell_text(3e30, 3, false), "3e+30");
    EXPECT_EQ(cell_text(std::numeric_limits<double>::quiet_NaN(), 3, false), "nan");
}

TEST(ArrayText, InkStandsOutFromItsCell) {
    const Colormap& viridis = Colormap::named("viridis");
    EXPECT_EQ(ink_on(viridis.table().front()), IM_COL32_WHITE);
    EXPECT_EQ(ink_on(viridis.table().back()), IM_COL32_BLACK);
    EXPECT_EQ(ink_on({0, 0, 255}), IM_COL32_WHITE);
    EXPECT_EQ(ink_on({0, 255, 0}), IM_COL32_BLACK);
}

TEST(ArrayText, IndicesLeadToTheElement) {
    EXPECT_EQ(row_label(floats({8}), 0), "");
    EXPECT_EQ(column_label(floats({8}), 5), "5");
    EXPECT_EQ(row_label(floats({1000}), 3), "96");
    EXPECT_EQ(column_label(floats({1000}), 5), "+5");
    EXPECT_EQ(row_label(floats({20, 28}), 3), "3");
    EXPECT_EQ(row_label(floats({2, 4, 8}), 7), "1,3");
}

TEST(PictureArea, OnlyCellsInTheViewAreVisible) {
    ImDrawList draw(nullptr);
    PictureArea area{draw, {100, 100}, {200, 150}, {1000, 1000}, false, {45, -5}, 10};
    EXPECT_EQ(area.visible(), (CellRange{5, 10, 16, 16}));
    area.flip = true;
    EXPECT_EQ(area.visible(), (CellRange{5, 984, 16, 990}));
}

}  // namespace
}  // namespace wf::ui
