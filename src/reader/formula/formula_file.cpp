#include "reader/formula/formula_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <iomanip>
#include <map>
#include <set>
#include <sstream>
#include <utility>
#include <vector>

#include "core/text.hpp"
#include "reader/formula/formula.hpp"
#include "scene/directives.hpp"

namespace wf::reader {
namespace {

constexpr std::string_view unfinished_start = "// @unfinished ";

/// The code of a formula's file, apart from its controls' values.
std::vector<std::string_view> formula_skeleton(Tokens tokens) {
    std::vector<std::string_view> words;
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        if (tokens[at] == "=" && tokens[at - 3] == "__constant__") at = tokens.find(";", at);
        if (tokens[at].kind != Token::Kind::comment) words.push_back(tokens[at].text);
    }
    return words;
}

/// A file's text, and its tokens, which point into it.
struct FormulaFile {
    explicit FormulaFile(std::string_view file) : text(normalized(file)), tokens(tokenize(text)) {
        std::ranges::copy_if(tokens, std::back_inserter(comments),
                             [](const Token& token) { return token.kind == Token::Kind::comment; });
    }
    FormulaFile(const FormulaFile&) = delete;
    FormulaFile& operator=(const FormulaFile&) = delete;

    /// Each `__constant__` declaration with the comment beside it, by its type and name.
    std::map<std::pair<std::string_view, std::string_view>, Replacement> declarations() const {
        std::map<std::pair<std::string_view, std::string_view>, Replacement> found;
        const Tokens all(tokens);
        for (std::size_t at = 0; at < all.size(); ++at) {
            if (all[at] != "__constant__") continue;
            std::size_t last = all.find(";", at);
            if (last == all.size()) break;
            if (all[last + 1].kind == Token::Kind::comment && !all[last + 1].starts_line) ++last;
            const std::string_view line = trim(std::string_view(text).substr(0, all[last].end).substr(all[at].begin));
            found[{all[at + 1].text, all[at + 2].text}] = {all[at].begin, all[at].begin + line.size(),
                                                           std::string(line)};
            at = last;
        }
        return found;
    }

    std::string text;
    std::vector<Token> tokens;
    std::vector<Token> comments;
};

bool is_formula_comment(const Token& comment) {
    const std::vector<Directive> directives = find_directives({comment});
    return !directives.empty() && directives[0].name == "formula";
}

/// What the file was when it was made from its formula; empty if that has a mistake.
std::string as_generated(const FormulaFile& file) {
    try {
        return formula_scene_text(stated_formula(file.comments));
    } catch (const SceneError&) {
        return {};
    }
}

}  // namespace

std::string stated_formula(const std::vector<Token>& comments) {
    std::vector<std::string_view> lines;
    for (const Directive& directive : find_directives(comments)) {
        if (directive.name != "formula") continue;
        // A line keeps its indent, after the one space that follows the directive's name.
        const char* const indent = directive.name.data() + directive.name.size() + 1;
        lines.push_back(
            directive.rest.empty() ? "" : std::string_view(indent, directive.rest.data() + directive.rest.size()));
    }
    return std::string(trim(fmt::format("{}", fmt::join(lines, "\n"))));
}

bool is_saved_formula(Tokens code, const std::string& formula) {
    try {
        return !formula.empty() && formula_skeleton(code) == formula_skeleton(tokenize(formula_scene_text(formula)));
    } catch (const SceneError&) {
        return false;
    }
}

std::string with_formula(std::string_view file, std::string_view formula) {
    const FormulaFile fresh(formula_scene_text(formula));
    const FormulaFile old(file);
    const FormulaFile generated(as_generated(old));

    // The file's own comments go first, with the new `@formula` lines where the old ones were.
    std::multiset<std::string_view> ours;
    for (const Token& comment : generated.comments) ours.insert(trim(comment.text));
    const std::string directives = formula_directives(formula);
    std::string unplaced = directives;
    std::string heading;
    for (const Token& comment : old.comments) {
        const bool indented = &comment != old.comments.data() && old.text[comment.begin - 1] != '\n';
        if (is_formula_comment(comment)) {
            heading += std::exchange(unplaced, "");
        } else if (const auto own = ours.find(trim(comment.text)); own != ours.end()) {
            ours.erase(own);
        } else if (comment.starts_line && !indented) {
            std::string text(file.substr(comment.begin, comment.end - comment.begin));
            std::erase(text, '\r');
            heading += text + "\n";
        }
    }
    std::vector<Replacement> changes{{0, directives.size(), heading + unplaced}};

    // Where the file has a slider as it was generated, the new formula's guess at its range is the better one.
    const std::vector<SheetLine> lines = sheet_lines(formula);
    const auto old_sliders = old.declarations();
    auto generated_sliders = generated.declarations();
    for (const auto& [key, slider] : fresh.declarations()) {
        const std::string_view name = key.second.substr(0, key.second.size() - (key.second.ends_with('_') ? 1 : 0));
        const auto kept = old_sliders.find(key);
        if (kept != old_sliders.end() && kept->second.text != generated_sliders[key].text &&
            std::ranges::count(lines, name, &SheetLine::name) == 0)
            changes.push_back({slider.begin, slider.end, kept->second.text});
    }
    return (file.starts_with("\uFEFF") ? "\uFEFF" : "") +
           with_line_ends_of(file, replaced(fresh.text, std::move(changes)));
}

std::string with_formula_directives(std::string_view file, std::string_view formula) {
    const FormulaFile old(file);
    if (stated_formula(old.comments) == trim(formula)) return std::string(file);
    std::string unplaced = with_line_ends_of(file, formula_directives(formula));
    std::vector<Replacement> changes;
    for (const Token& comment : old.comments) {
        if (!is_formula_comment(comment) || !comment.text.starts_with("//")) continue;
        const std::size_t end = std::min(file.find('\n', comment.begin), file.size() - 1) + 1;
        changes.push_back({comment.begin, end, std::exchange(unplaced, "")});
    }
    return replaced(file, std::move(changes));
}

std::string with_unfinished_sheet(std::string_view file, std::string_view sheet) {
    std::vector<std::string_view> lines = split(file, "\n");
    std::erase_if(lines, [](std::string_view line) { return line.starts_with(unfinished_start); });
    std::string rest = fmt::format("{}", fmt::join(lines, "\n"));
    if (trim(sheet).empty()) return rest;
    std::ostringstream added;
    if (!rest.ends_with('\n')) added << '\n';
    // In quotes, a line that ends in a backslash does not run on.
    for (const std::string_view line : split(trim(sheet), "\n")) added << unfinished_start << std::quoted(line) << '\n';
    return rest + with_line_ends_of(file, added.str());
}

std::string unfinished_sheet(std::string_view file) {
    std::vector<std::string> lines;
    for (const std::string_view line : split(file, "\n")) {
        if (!line.starts_with(unfinished_start)) continue;
        std::istringstream(std::string(line.substr(unfinished_start.size()))) >> std::quoted(lines.emplace_back());
    }
    return fmt::format("{}", fmt::join(lines, "\n"));
}

}  // namespace wf::reader
