#include "ui/shell/screens.hpp"

#include <gtest/gtest.h>

namespace wf::ui {
namespace {

std::vector<Screen> laptop_and_projector() { return {{"eDP-1", 0, 0, {1366, 768}}, {"HDMI-1", 1366, 0, {1920, 1080}}}; }

TEST(Screens, TheChosenOneIsFilledWhereverTheWindowIs) {
    EXPECT_EQ(screen_to_fill(laptop_and_projector(), "HDMI-1", std::nullopt), 1);
    EXPECT_EQ(screen_to_fill(laptop_and_projector(), "HDMI-1", Point{100, 100}), 1);
    EXPECT_EQ(screen_to_fill(laptop_and_projector(), "eDP-1", Point{2000, 100}), 0);
}

TEST(Screens, WithoutItTheWindowsOwnIsFilledOrElseTheFirst) {
    EXPECT_EQ(screen_to_fill(laptop_and_projector(), "", Point{1366, 900}), 1);
    EXPECT_EQ(screen_to_fill(laptop_and_projector(), "unplugged", Point{2000, 100}), 1);
    EXPECT_EQ(screen_to_fill(laptop_and_projector(), "unplugged", std::nullopt), 0);
    EXPECT_EQ(screen_to_fill(laptop_and_projector(), "", Point{-50, 100}), 0);
}

TEST(Screens, TwoOfOneNameCanBeToldApart) {
    const std::vector<Screen> screens = named_apart({{.name = "Beamer"}, {.name = "eDP-1"}, {.name = "Beamer"}});
    EXPECT_EQ(screen_to_fill(screens, "Beamer", std::nullopt), 0);
    EXPECT_EQ(screen_to_fill(screens, "Beamer (2)", std::nullopt), 2);
}

}  // namespace
}  // namespace wf::ui
