#include <gmock/gmock.h>

#include <algorithm>

#include "core/text.hpp"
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

}  // namespace
}  // namespace wf::studio
