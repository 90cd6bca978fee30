#include "nvrtc/type_markers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "lexer/tokens.hpp"
#include "ptx/debug/declared_arrays.hpp"

namespace wf::nvrtc {
namespace {

/// Whether a brace after these tokens opens a function's body, rather than a namespace or a struct.
bool is_function_head(Tokens head) { return head.back().is_any({")", "const", "noexcept"}) || head.mentions("->"); }

bool lasts_beyond_a_call(Tokens statement) {
    const auto says = [&](std::string_view word) { return statement.find(word) < statement.size(); };
    // The debug information has the `extern` ones already.
    return (says("__shared__") || says("static")) && !says("extern");
}

/// `a` and `b` of `__shared__ Pair<int, float> a[2], *b = nullptr;`.
std::vector<std::string_view> declared_names(Tokens statement) {
    std::vector<std::string_view> names;
    for (Tokens part : statement.list(Tokens::Angles::enclose)) {
        part = part.slice(0, part.find("="));
        std::string_view name;
        for (std::size_t at = 0; at < part.size(); at = std::max(part.after(at), part.after_angles(at)))
            if (part[at].is_name() && part[at + 1] != "(") name = part[at].text;
        if (!name.empty()) names.push_back(name);
    }
    return names;
}

}  // namespace

std::string with_type_markers(std::string_view text) {
    if (text.find("__shared__") == std::string_view::npos && text.find("static") == std::string_view::npos)
        return std::string(text);
    std::vector<Token> tokens = without_directives(tokenize(text));
    // The two branches of an `#if` may each open the same brace. The brackets before that are matched all the same.
    match_brackets(tokens);
    const Tokens code(tokens);
    std::vector<Replacement> markers;
    std::vector<bool> in_function{false};
    std::size_t start = 0;
    for (std::size_t at = 0; at < code.size(); ++at) {
        const Tokens head = code.slice(start, at);
        if (in_function.back() && code[at].is_any({"{", ";"}) && lasts_beyond_a_call(head)) {
            at = code.find(";", at);
            for (const std::string_view name : declared_names(code.slice(start, at)))
                markers.push_back({code[at].end, code[at].end,
                                   fmt::format(" [[maybe_unused]] decltype({0})* {1}{2}_{0};", name,
                                               ptx::type_marker_prefix, markers.size())});
        } else if (code[at] == "{") {
            const bool local_struct = head[0].is_any({"struct", "class", "union"}) && head.back() != ")";
            in_function.push_back(!local_struct && (in_function.back() || is_function_head(head)));
        } else if (code[at] == "}" && in_function.size() > 1) {
            in_function.pop_back();
        }
        if (code[at].is_any({"{", "}", ";"})) start = at + 1;
    }
    return replaced(text, std::move(markers));
}

}  // namespace wf::nvrtc
