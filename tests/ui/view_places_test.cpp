#include "ui/viewport/view_places.hpp"

#include <gtest/gtest.h>

namespace wf::ui {
namespace {

constexpr Size wide_picture{1280, 720};

TEST(ViewPlaces, BothViewsFillMostOfAnyStageAndStayOnIt) {
    for (const Size picture : {wide_picture, Size{512, 512}, Size{640, 480}}) {
        for (int width = 400; width <= 1900; width += 50) {
            const ImVec2 stage(static_cast<float>(width), 600);
            const ViewPlaces places = share_stage(stage, picture);
            EXPECT_GT(covered_share(places, stage, picture), 0.6F) << width << " " << to_string(picture);
            for (const Rect place : {places.flat, places.surface}) {
                EXPECT_TRUE(place.min.x >= 0 && place.min.y >= 0 && place.max.x <= stage.x && place.max.y <= stage.y);
                EXPECT_GT(place.size().x, 200) << width;
            }
        }
    }
}

TEST(ViewPlaces, ThePictureGoesInTheCornerOnlyWhereHalvesWouldBeHalfEmpty) {
    EXPECT_TRUE(share_stage({1040, 600}, wide_picture).inset);
    EXPECT_FALSE(share_stage({1040, 330}, wide_picture).inset);
    EXPECT_FALSE(share_stage({500, 600}, wide_picture).inset);
}

TEST(ViewPlaces, AScreenshotHasThePictureOverTheSurface) {
    const auto filled = [](Size size, Rgba colour) {
        Image image(size);
        std::ranges::fill(image.pixels, colour);
        return image;
    };
    const ViewPlaces places{.flat = {{0, 2}, {2, 4}}, .surface = {{1, 0}, {4, 3}}, .inset = true};
    const Image image = stage_image(places, 2, filled({4, 4}, {1, 0, 0}), filled({6, 6}, {2, 0, 0}), {3, 0, 0});
    EXPECT_EQ(image.size, (Size{8, 8}));
    EXPECT_EQ(image.at(3, 4).r, 1);
    EXPECT_EQ(image.at(4, 4).r, 2);
    EXPECT_EQ(image.at(0, 0).r, 3);
}

}  // namespace
}  // namespace wf::ui
