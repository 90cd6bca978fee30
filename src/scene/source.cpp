#include "scene/source.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/resources.hpp"
#include "scene/directives.hpp"

namespace wf::scene {
namespace {

std::vector<Resource> gallery_files() {
    std::vector<Resource> files = resources_under("kernels/gallery/");
    std::erase_if(files, [](const Resource& file) { return !file.path.ends_with(".cu"); });
    return files;
}

}  // namespace

std::vector<BuiltIn> built_ins() {
    std::vector<BuiltIn> list;
    for (const Resource& file : gallery_files()) {
        std::vector<Token> comments = tokenize(file.content);
        std::erase_if(comments, [](const Token& token) { return token.kind != Token::Kind::comment; });
        const auto directives = find_directives(comments);
        const auto title = std::ranges::find(directives, "title", &Directive::name);
        list.push_back({std::string(file.stem()), std::string(title == directives.end() ? file.stem() : title->rest),
                        leading_description(file.content)});
    }
    return list;
}

Source read_source(const std::filesystem::path& path) {
    return {.name = path.string(), .path = std::filesystem::absolute(path), .text = read_file(path, max_source_bytes)};
}

Source load_source(std::string_view name_or_path) {
    std::error_code ignored;
    const bool bare = name_or_path.find_first_of("./") == std::string_view::npos;
    if (bare && !std::filesystem::is_regular_file(name_or_path, ignored)) return built_in_source(name_or_path);
    return read_source(name_or_path);
}

Source built_in_source(std::string_view name) {
    std::vector<std::string_view> names;
    for (const Resource& file : gallery_files()) {
        if (file.stem() == name) return {.name = std::string(name), .text = std::string(file.content)};
        names.push_back(file.stem());
    }
    throw Error(fmt::format("There is no file or built-in scene '{}'. The built-in scenes are {}.", name,
                            fmt::join(names, ", ")));
}

Source formula_source(std::string_view formula) {
    return {.name = "formula", .text = std::string(formula), .is_formula = true};
}

}  // namespace wf::scene
