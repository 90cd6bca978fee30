#pragma once

#include <span>
#include <string_view>
#include <vector>

namespace wf {

/// A file embedded in the program, named by its path in the repository (`shaders/x.frag`) or `fonts/NAME.ttf`.
struct Resource {
    std::string_view path;
    std::string_view content;

    /// The file's name with no folder and no extension.
    std::string_view stem() const;
};

/// Throws Error if there is no such file.
std::string_view resource(std::string_view path);
/// The files whose path starts with `prefix`, in order of path.
std::vector<Resource> resources_under(std::string_view prefix);

// Written by cmake/embed.cmake.
namespace embedded {
std::span<const Resource> project_files();
std::span<const Resource> font_files();
}  // namespace embedded

}  // namespace wf
