#include <gmock/gmock.h>

#include <algorithm>

#include "compile/program.hpp"
#include "core/text.hpp"
#include "picture/palette.hpp"
#include "reader/read_scene.hpp"
#include "scene/gallery.hpp"
#include "studio/thumbnail.hpp"

namespace wf::studio {
namespace {

TEST(Gallery, LinesFitTheCodePaneAtItsFullWidth) {
    for (const scene::BuiltIn& entry : scene::built_ins()) {
        const std::string text = scene::built_in_source(entry.name).text;
        for (const std::string_view line : split(text, "\n")) EXPECT_LE(line.size(), 76U) << entry.name << ": " << line;
    }
}

TEST(Gallery, EverySceneIsUnderOneTopic) {
    std::vector<std::string> listed;
    for (const scene::GalleryTopic& topic : scene::gallery_topics())
        for (const scene::BuiltIn& entry : topic.scenes) listed.push_back(entry.name);
    std::vector<std::string> all;
    for (const scene::BuiltIn& entry : scene::built_ins()) all.push_back(entry.name);
    EXPECT_THAT(listed, ::testing::UnorderedElementsAreArray(all));
}

TEST(Gallery, TheStandingWavesThumbnailIsNotFlat) {
    const Image image = paint_thumbnail({}, scene::built_in_source("waves"), {32, 18});
    const auto [darkest, lightest] = std::ranges::minmax(image.pixels, {}, &Rgba::r);
    EXPECT_GT(lightest.r - darkest.r, 100);
}

std::ptrdiff_t pixels_of(const Image& image, Rgba colour) { return std::ranges::count(image.pixels, colour); }

TEST(Gallery, AProductsThumbnailLightsARowAndAColumnForOneCell) {
    const Image image = paint_thumbnail({}, scene::built_in_source("product"), {320, 180});
    ASSERT_EQ(image.size, (Size{320, 180}));
    const std::ptrdiff_t cell = pixels_of(image, palette::orange);
    EXPECT_GT(cell, 50);
    EXPECT_EQ(pixels_of(image, palette::sky), (12 + 12) * cell);
}

TEST(Gallery, EachSceneWithNoPictureHasNoWarningAndAThumbnailOfItsOwn) {
    std::vector<Image> earlier;
    for (const scene::BuiltIn& entry : scene::built_ins()) {
        const scene::Source source = scene::built_in_source(entry.name);
        if (reader::read_scene(source).has_picture) continue;
        EXPECT_THAT(compile::build(source)->warnings, ::testing::IsEmpty()) << entry.name;
        const Image image = paint_thumbnail({}, source, {320, 180});
        EXPECT_GT(pixels_of(image, palette::sky), 20) << entry.name;
        EXPECT_EQ(pixels_of(image, palette::orange) > 20, entry.name != "hello") << entry.name;
        EXPECT_EQ(std::ranges::count(earlier, image), 0) << entry.name;
        earlier.push_back(image);
    }
    EXPECT_EQ(earlier.size(), 13U);
}

}  // namespace
}  // namespace wf::studio
