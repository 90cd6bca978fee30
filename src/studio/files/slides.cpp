#include "studio/files/slides.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "core/error.hpp"
#include "core/text.hpp"
#include "scene/gallery.hpp"

namespace wf::studio {

Slides::Slides() {
    for (const scene::GalleryTopic& topic : scene::gallery_topics())
        for (const scene::BuiltIn& entry : topic.scenes) names_.push_back(entry.name);
}

Slides::Slides(const std::filesystem::path& folder) : folder_(std::filesystem::absolute(folder)) {
    std::error_code error;
    for (const auto& entry : std::filesystem::directory_iterator(folder_, error)) {
        const std::string name = entry.path().filename();
        if (lowercase(name).ends_with(".cu") && !name.starts_with('.')) names_.push_back(name);
    }
    if (error) throw Error(fmt::format("Cannot read the folder {}: {}.", folder.string(), error.message()));
    if (names_.empty()) throw Error(fmt::format("The folder {} has no .cu files to present.", folder.string()));
    std::ranges::sort(names_, [](const std::string& left, const std::string& right) {
        return strverscmp(lowercase(left).c_str(), lowercase(right).c_str()) < 0;
    });
}

scene::Source Slides::source(std::size_t index) const {
    return folder_.empty() ? scene::built_in_source(names_.at(index)) : scene::read_source(folder_ / names_.at(index));
}

std::size_t Slides::index_of(const scene::Source& source) const {
    const auto is_source = [&](const std::string& name) {
        std::error_code missing;
        if (!folder_.empty()) return std::filesystem::equivalent(folder_ / name, source.path, missing);
        return source.path.empty() && std::filesystem::path(source.name).stem() == name;
    };
    return static_cast<std::size_t>(std::ranges::find_if(names_, is_source) - names_.begin());
}

}  // namespace wf::studio
