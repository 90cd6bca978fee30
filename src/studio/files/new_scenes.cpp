#include "studio/files/new_scenes.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <vector>

#include "core/resources.hpp"
#include "core/text.hpp"
#include "lexer/tokens.hpp"
#include "reader/formula/formula.hpp"
#include "reader/read_scene.hpp"
#include "scene/directives.hpp"

namespace wf::studio {
namespace {

/// By name, each `__constant__` declaration with the comment beside it.
std::map<std::string_view, Replacement> slider_declarations(std::string_view text, Tokens tokens) {
    std::map<std::string_view, Replacement> declarations;
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        if (tokens[at] != "__constant__") continue;
        std::size_t last = tokens.find(";", at);
        if (last == tokens.size()) break;
        if (tokens[last + 1].kind == Token::Kind::comment && !tokens[last + 1].starts_line) ++last;
        const std::size_t begin = tokens[at].begin;
        const std::size_t end = tokens[last].end;
        declarations[tokens[at + 2].text] = {begin, end, std::string(text.substr(begin, end - begin))};
        at = last;
    }
    return declarations;
}

}  // namespace

scene::Source starter_source(scene::Kind kind) {
    if (kind == scene::Kind::formula) return scene::formula_source("amp * sin(20 r - 4 t)");
    const char* const path = kind == scene::Kind::field ? "kernels/starters/field.cu" : "kernels/starters/kernel.cu";
    return {.name = "untitled.cu", .text = std::string(resource(path))};
}

bool looks_like_cuda(std::string_view text) {
    const std::string clean = normalized(text);
    return std::ranges::any_of(tokenize(clean),
                               [](const Token& token) { return token.is_any({"__global__", "__device__"}); });
}

scene::Source pasted_source(std::string_view text) {
    if (text.size() > scene::max_source_bytes) throw Error("The clipboard holds more than the limit of 1 MB.");
    if (looks_like_cuda(text)) return {.name = "pasted.cu", .text = std::string(text)};
    text = trim(text);
    if (text.empty()) throw Error("The clipboard holds no text.");
    if (text.find('\n') != std::string_view::npos) {
        throw Error("The clipboard holds neither a formula nor a __global__ or __device__ function.");
    }
    return scene::formula_source(text);
}

std::string formula_in_file(const scene::Source& source) {
    if (source.text.find("@formula") == std::string::npos) return {};
    try {
        return reader::read_scene(source).formula;
    } catch (const Error&) {
        return {};
    }
}

std::string with_formula(std::string_view file, std::string_view formula) {
    const std::string_view newline = file.find("\r\n") == std::string_view::npos ? "\n" : "\r\n";
    const std::string fresh = fmt::to_string(fmt::join(split(reader::formula_scene_text(formula), "\n"), newline));
    const std::vector<Token> new_tokens = tokenize(fresh);
    const std::string old = normalized(file);
    const std::vector<Token> old_tokens = tokenize(old);

    // The file's own comments take the place of the new text's `@formula` line, which goes where the old one was.
    std::vector<std::string_view> comments;
    for (const Token& token : old_tokens) {
        const bool indented = &token != old_tokens.data() && old[token.begin - 1] != '\n';
        if (token.kind != Token::Kind::comment || !token.starts_line || indented) continue;
        const bool is_formula = scene::comment_text(token).starts_with("@formula");
        comments.push_back(is_formula ? new_tokens[0].text : file.substr(token.begin, token.text.size()));
    }
    std::vector<Replacement> changes{{0, new_tokens[0].end, fmt::to_string(fmt::join(comments, newline))}};
    const auto old_sliders = slider_declarations(file, old_tokens);
    for (const auto& [name, slider] : slider_declarations(fresh, new_tokens)) {
        if (const auto kept = old_sliders.find(name); kept != old_sliders.end())
            changes.push_back({slider.begin, slider.end, kept->second.text});
    }
    return (file.starts_with("\uFEFF") ? "\uFEFF" : "") + replaced(fresh, std::move(changes));
}

}  // namespace wf::studio
