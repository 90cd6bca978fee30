#include "ui/viewport/surface_area.hpp"

#include <gtest/gtest.h>

namespace wf::ui {
namespace {

SurfaceArea surface_seen_from(Camera camera, bool flip) {
    const Size picture{320, 180};
    return {{100, 50}, {900, 650}, picture, flip, render::SurfaceSpace(picture, {.camera = camera}, {800, 600})};
}

TEST(SurfaceArea, FindsAPointAgainUnderItsPlaceOnTheScreen) {
    for (const Camera camera : {Camera{}, Camera{-140, 70, 2}, Camera{90, -40, 6}}) {
        for (const bool flip : {false, true}) {
            const SurfaceArea area = surface_seen_from(camera, flip);
            const Point found = area.point_under(area.to_screen({40, 150}, 1).value(), 1).value();
            EXPECT_NEAR(found.x, 40, 0.2);
            EXPECT_NEAR(found.y, 150, 0.2);
        }
    }
}

TEST(SurfaceArea, SeenFromAboveLiesAsThePictureDoes) {
    const ImVec2 corner = surface_seen_from({0, 90}, false).to_screen({0, 0}, 0).value();
    EXPECT_LT(corner.x, 500);
    EXPECT_LT(corner.y, 350);
    EXPECT_GT(surface_seen_from({0, 90}, true).to_screen({0, 0}, 0).value().y, 350);
}

}  // namespace
}  // namespace wf::ui
