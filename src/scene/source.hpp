#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace wf::scene {

inline constexpr std::size_t max_source_bytes = 1 << 20;

/// A scene as its author wrote it, byte for byte.
struct Source {
    std::string name;            ///< What messages call it.
    std::filesystem::path path;  ///< Empty unless it is a file. Local includes are looked for beside it.
    std::string text;
    bool is_formula = false;  ///< `text` is a bare formula rather than CUDA.

    bool operator==(const Source&) const = default;
};

struct BuiltIn {
    std::string name;
    std::string title;
    std::string description;
};

/// The gallery, in order of name.
std::vector<BuiltIn> built_ins();

/// Throws Error.
Source read_source(const std::filesystem::path& path);
/// The file of that name or, where there is none, the built-in scene. Throws Error.
Source load_source(std::string_view name_or_path);
/// Throws an Error that lists the names.
Source built_in_source(std::string_view name);
Source formula_source(std::string_view formula);

}  // namespace wf::scene
