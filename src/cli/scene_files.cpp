#include "cli/scene_files.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/error.hpp"
#include "core/text.hpp"
#include "scene/source.hpp"

namespace wf::cli {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> scenes_in(const fs::path& folder, const fs::path& left_out) {
    std::vector<std::string> found;
    std::error_code error;
    for (fs::recursive_directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
        const fs::path& path = entry->path();
        std::error_code unknown;
        if (path.filename().string().starts_with('.')) {
            entry.disable_recursion_pending();
        } else if (lowercase(path.extension().string()) == ".cu" && !entry->is_directory(unknown) &&
                   !fs::equivalent(path, left_out, unknown)) {
            found.push_back(path.string());
        }
    }
    if (error) throw Error(fmt::format("Cannot read all of {}: {}.", folder.string(), error.message()));
    std::ranges::sort(found);
    return found;
}

}  // namespace

std::vector<std::string> expand_folders(const std::vector<std::string>& names, const fs::path& left_out) {
    std::vector<std::string> scenes;
    for (const std::string& name : names) {
        std::error_code unknown;
        const bool is_folder = fs::is_directory(name, unknown);
        const std::vector<std::string> inside = is_folder ? scenes_in(name, left_out) : std::vector<std::string>();
        scenes.insert(scenes.end(), inside.begin(), inside.end());
        if (!inside.empty()) continue;
        if (is_folder && std::ranges::count(scene::built_ins(), name, &scene::BuiltIn::name) == 0)
            throw Error(fmt::format("There is no .cu file to check in {}.", name));
        scenes.push_back(name);
    }
    return scenes;
}

}  // namespace wf::cli
