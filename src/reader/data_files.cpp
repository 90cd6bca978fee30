#include "reader/data_files.hpp"

#include <string>

#include "lexer/tokens.hpp"
#include "reader/arrays/buffer_directive.hpp"
#include "scene/directives.hpp"

namespace wf::reader {

std::vector<std::filesystem::path> named_data_files(const scene::Source& source) {
    if (source.text.find("@buffer") == std::string::npos) return {};
    const std::string text = normalized(source.text);
    std::vector<Token> comments = tokenize(text);
    std::erase_if(comments, [](const Token& token) { return token.kind != Token::Kind::comment; });
    std::vector<std::filesystem::path> paths;
    for (const Directive& directive : find_directives(comments)) {
        if (const auto file = file_option(directive, source)) paths.push_back(file->path);
    }
    return paths;
}

}  // namespace wf::reader
