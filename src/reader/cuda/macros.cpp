#include "reader/cuda/macros.hpp"

#include <fmt/format.h>

#include "core/error.hpp"
#include "scene/source.hpp"

namespace wf::reader {
namespace {

constexpr std::size_t max_expansion_work = 3'000'000;

/// The arguments in the parentheses at `at`, which is moved past them. None if they are never closed.
std::vector<Tokens> take_macro_arguments(Tokens tokens, std::size_t& at, std::size_t most) {
    std::vector<Tokens> arguments;
    std::size_t start = at + 1;
    for (int depth = 0; at < tokens.size(); ++at) {
        depth += (tokens[at] == "(") - (tokens[at] == ")");
        if (depth == 0 || (depth == 1 && tokens[at] == "," && arguments.size() + 1 < most)) {
            arguments.push_back(tokens.slice(start, at));
            start = at + 1;
        }
        if (depth == 0) {
            ++at;
            return arguments;
        }
    }
    return {};
}

}  // namespace

void Macros::define(Tokens definition) {
    if (!definition[0].is_name()) return;
    Macro macro{.takes_arguments = definition[1] == "(" && definition[1].begin == definition[0].end};
    std::size_t at = 1;
    if (macro.takes_arguments) {
        for (at = 2; at < definition.size() && definition[at] != ")"; ++at) {
            if (definition[at].is_name()) macro.parameters.push_back(definition[at].text);
            if (definition[at] == "..." && !definition[at - 1].is_name()) macro.parameters.emplace_back("__VA_ARGS__");
        }
        ++at;
    }
    macro.body.assign(definition.slice(at).begin(), definition.end());
    macros_[definition[0].text] = std::move(macro);
}

void Macros::define(std::string definition) { define(Tokens(tokenize(keep(std::move(definition))))); }

void Macros::spend(std::size_t tokens) {
    spent_ += tokens;
    if (spent_ > max_expansion_work) throw Error("The macros expand to millions of tokens.");
}

std::vector<Token> Macros::substitute(const Macro& macro, const std::vector<Tokens>& arguments) {
    const Tokens body(macro.body);
    std::vector<Token> result;
    for (std::size_t at = 0; at < body.size(); ++at) {
        if (body[at] == "##" || body[at] == "#") continue;
        spend(macro.parameters.size() + 1);
        const auto index =
            static_cast<std::size_t>(std::ranges::find(macro.parameters, body[at].text) - macro.parameters.begin());
        const Tokens argument = index < arguments.size() ? arguments[index] : Tokens();
        const std::size_t first = result.size();
        if (index == macro.parameters.size()) {
            result.push_back(body[at]);
        } else if (body[at - 1] == "#") {
            result.push_back({.text = "\"\"", .kind = Token::Kind::string});
        } else if (body[at - 1] == "##" || body[at + 1] == "##") {
            spend(argument.size());
            result.insert(result.end(), argument.begin(), argument.end());
        } else {
            expand(argument, result);
        }
        if (body[at - 1] == "##" && first > 0 && first < result.size() && result[first - 1] != ",") {
            spend(result[first - 1].text.size() + result[first].text.size());
            result[first - 1].text = keep(fmt::format("{}{}", result[first - 1].text, result[first].text));
            result.erase(result.begin() + static_cast<std::ptrdiff_t>(first));
        }
    }
    return result;
}

void Macros::expand(Tokens tokens, std::vector<Token>& output) {
    if (++depth_ > max_nesting) throw Error(fmt::format("Macros are nested more than {} deep.", max_nesting));
    spend(tokens.size() + 1);
    for (std::size_t at = 0; at < tokens.size();) {
        const Token& name = tokens[at++];
        const auto found = name.is_name() ? macros_.find(name.text) : macros_.end();
        if (found == macros_.end() || std::ranges::count(expanding_, name.text) > 0 ||
            (found->second.takes_arguments && tokens[at] != "(")) {
            output.push_back(name);
            continue;
        }
        const Macro& macro = found->second;
        std::vector<Tokens> arguments;
        if (macro.takes_arguments) {
            arguments = take_macro_arguments(tokens, at, macro.parameters.size());
            if (arguments.empty()) throw Error(fmt::format("The '(' after {} is never closed.", name.text));
        }
        const std::vector<Token> body = substitute(macro, arguments);
        const std::size_t first = output.size();
        expanding_.push_back(name.text);
        expand(body, output);
        expanding_.pop_back();
        for (Token& token : std::span(output).subspan(first)) {
            if (token.macro.empty() || !macro.takes_arguments) token.macro = name.text;
            token.begin = name.begin;
            token.end = tokens[at - 1].end;
            token.line = name.line;
            token.file = name.file;
        }
    }
    --depth_;
}

}  // namespace wf::reader
