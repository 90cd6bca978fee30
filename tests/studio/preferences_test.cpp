#include "studio/files/preferences.hpp"

#include <gtest/gtest.h>

#include "support/scratch.hpp"

namespace wf::studio {
namespace {

TEST(Preferences, ComeBackAsSaved) {
    const test::Scratch scratch;
    const Preferences chosen{.window = Size{1900, 1000},
                             .zoom = 1.25F,
                             .side_width = 22.5F,
                             .code_width = 41,
                             .panel_place = PanelPlace::under_picture,
                             .panel_share = 0.5F,
                             .panel_height = 12,
                             .sheet_width = 30,
                             .sheet_height = 14,
                             .theme = Theme::light,
                             .screen = "Hörsaal (2)"};
    write_preferences(scratch / "window.json", chosen);
    EXPECT_EQ(read_preferences(scratch / "window.json"), chosen);
    EXPECT_NE(test::read(scratch / "window.json").find("\"version\": 1"), std::string::npos);
}

TEST(Preferences, DamageCostsOnlyWhatIsDamaged) {
    const test::Scratch scratch;
    EXPECT_EQ(read_preferences(scratch / "missing.json"), Preferences{});
    EXPECT_EQ(read_preferences(scratch.path()), Preferences{});
    for (const char* damaged : {"", "{\"zoom\": 1.", "[1, 2]", "null", "\xff\xfe{", R"({"zoom": 1e999})"}) {
        EXPECT_EQ(read_preferences(scratch.write("window.json", damaged)), Preferences{}) << damaged;
    }
    const auto partly = scratch.write(
        "window.json", R"({"version": 9, "zoom": "big", "window_width": -4, "panel_under_code": 0, "code_width": 44,
"theme": "sepia", "screen": 2, "panel_place": "left"})");
    EXPECT_EQ(read_preferences(partly), Preferences{.code_width = 44});
}

TEST(Preferences, TheOlderSwitchForThePanelStillCounts) {
    const test::Scratch scratch;
    const auto place = [&](const char* saved) {
        return read_preferences(scratch.write("window.json", saved)).panel_place;
    };
    EXPECT_EQ(place(R"({"panel_under_code": true})"), PanelPlace::automatic);
    EXPECT_EQ(place(R"({"panel_under_code": false})"), PanelPlace::right);
}

TEST(Preferences, TheWindowOpensLargeOnALargeScreenAndNeverPastASmallOne) {
    EXPECT_EQ(opening_size({}, {3840, 2160}), (Size{2880, 1620}));
    EXPECT_EQ(opening_size({}, {5120, 1440}), (Size{1920, 1080}));
    EXPECT_EQ(opening_size({}, {1366, 768}), (Size{1280, 720}));
    EXPECT_EQ(opening_size({}, {1024, 700}), (Size{1024, 700}));
    EXPECT_EQ(opening_size({.window = Size{900, 500}}, {3840, 2160}), (Size{900, 500}));
    EXPECT_EQ(opening_size({.window = Size{3000, 1700}}, {1280, 720}), (Size{1280, 720}));
}

}  // namespace
}  // namespace wf::studio
