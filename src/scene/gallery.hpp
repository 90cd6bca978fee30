#pragma once

#include <string>
#include <vector>

#include "scene/source.hpp"

namespace wf::scene {

struct GalleryTopic {
    std::string title;
    std::vector<BuiltIn> scenes;
};

/// The built-in scenes in the order of a course, as `assets/gallery.txt` lists them.
std::vector<GalleryTopic> gallery_topics();

}  // namespace wf::scene
