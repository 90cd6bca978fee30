#include "reader/reference/survey.hpp"

#include "reader/context.hpp"
#include "reader/field.hpp"

namespace wf::reader {
namespace {

int line_of_include_by_macro(const CodeFile& file) {
    const std::vector<Token> all = tokenize(file.text);
    const Tokens tokens(all);
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        if (tokens[at] == "#" && tokens[at + 1] == "include" && tokens[at + 2].is_name())
            return file.included_at > 0 ? file.included_at : tokens[at].line;
    }
    return 0;
}

}  // namespace

std::optional<Survey> survey(const Source& source) try {
    if (source.is_formula) return Survey{.has_kernel = true, .has_code = true};
    const Code code(source, source.text);
    const Outline outline(code.tokens());
    const std::vector<const Item*> kernels = outline.kernels();
    const auto has_kernel = [&](std::size_t file) {
        return std::ranges::any_of(kernels, [&](const Item* kernel) { return kernel->name.file == file; });
    };
    Survey found{.has_kernel = has_kernel(0) || find_field(outline) != nullptr, .has_code = !code.tokens().empty()};
    found.launches = std::ranges::any_of(code.tokens(), [](const Token& it) { return it.file == 0 && it == "<<<"; });
    for (std::size_t index = 0; index < code.files().size(); ++index) {
        const CodeFile& file = code.files()[index];
        if (index > 0) found.includes.push_back({file.path, file.included_at, has_kernel(index)});
        if (found.include_by_macro == 0) found.include_by_macro = line_of_include_by_macro(file);
    }
    return found;
} catch (const SceneError&) {
    return std::nullopt;
}

std::vector<std::string> initialised_buffers(const Source& source) {
    const Code code(source, source.text);
    Scene unused{.source = source};
    std::vector<std::string> names;
    for (const auto& [name, buffer] : read_directives(code, unused).buffers) {
        if (buffer.contents) names.push_back(name);
    }
    return names;
}

}  // namespace wf::reader
