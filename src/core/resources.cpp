#include "core/resources.hpp"

#include <fmt/format.h>

#include "core/error.hpp"

namespace wf {

std::string_view Resource::stem() const {
    const std::string_view name = path.substr(path.rfind('/') + 1);
    return name.substr(0, name.rfind('.'));
}

std::string_view resource(std::string_view path) {
    for (const Resource& file : resources_under(path)) {
        if (file.path == path) return file.content;
    }
    throw Error(fmt::format("This build of Warpfield lacks its file {}.", path));
}

std::vector<Resource> resources_under(std::string_view prefix) {
    std::vector<Resource> found;
    for (const auto group : {embedded::project_files(), embedded::font_files()}) {
        for (const Resource& file : group) {
            if (file.path.starts_with(prefix)) found.push_back(file);
        }
    }
    return found;
}

}  // namespace wf
