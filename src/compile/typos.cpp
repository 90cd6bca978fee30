#include "compile/typos.hpp"

#include <algorithm>
#include <set>
#include <string>

#include "core/text.hpp"
#include "nvrtc/nvrtc.hpp"

namespace wf::compile {
namespace {

/// Any two shorter names are nearly the same.
constexpr std::size_t shortest_misspelt = 5;

std::string bare_letters(std::string_view name) {
    std::string letters = lowercase(name);
    std::erase(letters, '_');
    return letters;
}

/// Whether one letter was added, dropped or changed, or two neighbours exchanged.
bool one_typo_apart(std::string_view a, std::string_view b) {
    while (!a.empty() && !b.empty() && a.front() == b.front()) {
        a.remove_prefix(1);
        b.remove_prefix(1);
    }
    while (!a.empty() && !b.empty() && a.back() == b.back()) {
        a.remove_suffix(1);
        b.remove_suffix(1);
    }
    return std::max(a.size(), b.size()) <= 1 || (a.size() == 2 && b.size() == 2 && a[0] == b[1] && a[1] == b[0]);
}

/// The column of a byte, from 1.
int column_of(std::string_view text, std::size_t offset) {
    return static_cast<int>(offset - (text.substr(0, offset).rfind('\n') + 1)) + 1;
}

}  // namespace

void place_missing_semicolons(std::vector<Diagnostic>& diagnostics, std::string_view text, Tokens code) {
    using Cause = Diagnostic::Cause;
    std::set<std::string_view> skipped;
    std::set<int> skipped_lines;
    for (Diagnostic& diagnostic : diagnostics) {
        if (diagnostic.file != nvrtc::user_file) continue;
        const auto* next = std::ranges::lower_bound(code, diagnostic.line, {}, &Token::line);
        if (next == code.begin() || next == code.end() || column_of(text, next->begin) != diagnostic.column) continue;
        const Token& last = next[-1];
        // After a bare `return`, the next statement is taken for its value.
        if (diagnostic.cause != Cause::missing_semicolon &&
            (last != "return" || diagnostic.cause != Cause::misplaced_type))
            continue;
        if (*std::ranges::lower_bound(code, last.line, {}, &Token::line) == "#") continue;
        for (; next != code.end() && *next != ";"; ++next) skipped.insert(next->text);
        skipped_lines.insert(diagnostic.line);
        diagnostic.cause = Cause::missing_semicolon;
        diagnostic.message = "expected a \";\"";
        diagnostic.line = last.line;
        diagnostic.column = column_of(text, last.end);
        diagnostic.fix = "End the line with a semicolon.";
    }
    std::erase_if(diagnostics, [&](const Diagnostic& it) {
        const bool echo = it.file == nvrtc::user_file && it.fix.empty() && skipped_lines.contains(it.line);
        return echo || (it.cause == Cause::undefined_name && skipped.contains(it.subject));
    });
}

std::string_view likely_meant(std::string_view name, Tokens code) {
    std::vector<std::string_view> known{"threadIdx",     "blockIdx",    "blockDim",    "gridDim",   "warpSize",
                                        "__syncthreads", "__shared__",  "atomicAdd",   "atomicMax", "atomicMin",
                                        "uchar4",        "make_uchar4", "make_float3", "float",     "unsigned"};
    for (const Token& token : code) {
        if (token.is_name() && token != name) known.push_back(token.text);
    }
    const std::string typed = bare_letters(name);
    const auto same = std::ranges::find(known, typed, bare_letters);
    if (same != known.end()) return *same;
    const auto near = std::ranges::find_if(known, [&](std::string_view other) {
        return std::max(name.size(), other.size()) >= shortest_misspelt && one_typo_apart(typed, bare_letters(other));
    });
    return near == known.end() ? "" : *near;
}

}  // namespace wf::compile
