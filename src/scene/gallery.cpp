#include "scene/gallery.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/error.hpp"
#include "core/resources.hpp"
#include "core/text.hpp"

namespace wf::scene {

std::vector<GalleryTopic> gallery_topics() {
    const std::vector<BuiltIn> scenes = built_ins();
    std::vector<GalleryTopic> topics;
    for (const std::string_view line : split(resource("assets/gallery.txt"), "\n")) {
        if (line.empty() || line.starts_with('#')) continue;
        const std::size_t colon = line.find(':');
        topics.push_back({.title = std::string(line.substr(0, colon))});
        for (const std::string_view name : split(trim(line.substr(colon + 1)), " ")) {
            const auto scene = std::ranges::find(scenes, name, &BuiltIn::name);
            if (scene == scenes.end()) throw Error(fmt::format("assets/gallery.txt names no scene with '{}'.", name));
            topics.back().scenes.push_back(*scene);
        }
    }
    return topics;
}

}  // namespace wf::scene
