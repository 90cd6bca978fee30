#include "scene/directives.hpp"

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/text.hpp"

namespace wf::scene {
namespace {

constexpr std::string_view key_bytes = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.[]";

/// The length of the `key=` that the text starts with, or 0.
std::size_t key_length(std::string_view text) {
    const auto end = text.find_first_not_of(key_bytes);
    const auto equals = text.find_first_not_of(" \t", end);
    if (end == 0 || equals == std::string_view::npos || text[equals] != '=') return 0;
    return text.substr(equals).starts_with("==") ? 0 : equals + 1;
}

bool starts_with_word(std::string_view text, std::string_view word) {
    if (word.empty() || !text.starts_with(word)) return false;
    return text.size() == word.size() || text[word.size()] == ' ' || text[word.size()] == '\t' ||
           text.substr(word.size()).starts_with("//");
}

/// In a comment of several lines, a word after @ is more often documentation than a directive.
bool is_plainly_meant(const Directive& directive) {
    const std::string_view rest = directive.rest;
    if (directive.name == "title" || directive.name == "goal" || rest.find('=') != std::string_view::npos) return true;
    if (directive.name != "buffer") return false;
    const std::string_view after = trim(rest.substr(std::min(rest.find_first_of(" \t["), rest.size())));
    const std::string_view tail = trim(after.substr(after.rfind(']') + 1));
    return after == "output" || (after.starts_with('[') && (tail.empty() || starts_with_word(tail, "output")));
}

std::size_t value_length(std::string_view text, std::string_view word) {
    if (text.starts_with('"')) return tokenize(text).front().text.size();
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (text[at] != ' ' && text[at] != '\t') continue;
        if (key_length(text.substr(at + 1, 100)) > 0 || starts_with_word(text.substr(at + 1), word)) return at;
    }
    return text.size();
}

/// Each line's number, and its text without the stars that decorate a block comment.
std::vector<std::pair<int, std::string_view>> comment_lines(const Token& comment) {
    const std::string_view text = comment_text(comment);
    if (text.empty()) return {{comment.line, text}};
    const auto opening = comment.text.substr(0, static_cast<std::size_t>(text.data() - comment.text.data()));
    int number = comment.line + static_cast<int>(std::ranges::count(opening, '\n'));
    std::vector<std::pair<int, std::string_view>> lines;
    for (const std::string_view line : split(text, "\n")) {
        lines.emplace_back(number++, trim(line.substr(std::min(line.find_first_not_of(" \t*"), line.size()))));
    }
    return lines;
}

}  // namespace

std::string DirectiveOption::value() const {
    if (written.size() < 2 || !written.starts_with('"')) return std::string(written);
    std::string plain;
    for (std::size_t at = 1; at + 1 < written.size(); ++at) plain += written[at] == '\\' ? written[++at] : written[at];
    return plain;
}

std::string quoted_if_needed(std::string_view value) {
    if (value.find_first_of("\"=\\") == std::string_view::npos && value.find("//") == std::string_view::npos) {
        return std::string(value);
    }
    std::string quoted = "\"";
    for (const char byte : value) quoted.append(byte == '"' || byte == '\\' ? "\\" : "").push_back(byte);
    return quoted + '"';
}

std::string_view Directive::uncommented() const { return trim(rest.substr(0, rest.find("//"))); }

std::vector<DirectiveOption> Directive::options(std::size_t skipped, std::string_view word) const {
    constexpr std::size_t most = 1000;
    std::vector<DirectiveOption> list;
    std::string_view text = trim(rest.substr(skipped));
    while (!text.empty() && !text.starts_with("//")) {
        const std::size_t length = key_length(text);
        if (list.size() == most) throw Error(fmt::format("@{} has more than {} settings.", name, most));
        if (length == 0 && starts_with_word(text, word)) {
            list.push_back({text.substr(0, word.size())});
            text = trim(text.substr(word.size()));
            continue;
        }
        if (length == 0) {
            throw Error(fmt::format("@{} takes settings written key=value{}{}, not '{}'.", name,
                                    word.empty() ? "" : " and the word ", word, text));
        }
        const std::string_view key = trim(text.substr(0, length - 1));
        text = trim(text.substr(length));
        std::string_view value = text.substr(0, value_length(text, word));
        if (!value.starts_with('"')) value = value.substr(0, value.find("//"));
        if (trim(value).empty()) throw Error(fmt::format("'{}=' has no value.", key));
        list.push_back({key, trim(value)});
        text = trim(text.substr(value.size()));
    }
    return list;
}

std::string_view comment_text(const Token& comment) {
    std::string_view text = comment.text.substr(2);
    if (comment.text.starts_with("/*") && text.ends_with("*/")) text.remove_suffix(2);
    return trim(text.substr(std::min(text.find_first_not_of("/*!<"), text.size())));
}

std::vector<Directive> find_directives(const std::vector<Token>& comments) {
    std::vector<Directive> directives;
    for (const Token& comment : comments) {
        if (comment.file != 0) continue;
        const bool one_line = comment.text.find('\n') == std::string_view::npos;
        for (const auto& [line, text] : comment_lines(comment)) {
            if (!text.starts_with('@')) continue;
            const std::size_t end = std::min(text.find_first_of(" \t"), text.size());
            Directive directive{comment, text.substr(1, end - 1), trim(text.substr(end)), !one_line};
            if (one_line) {
                directives.push_back(directive);
            } else if (is_plainly_meant(directive)) {
                directive.comment.begin += static_cast<std::uint32_t>(text.data() - comment.text.data());
                directive.comment.line = line;
                directives.push_back(directive);
            }
        }
    }
    return directives;
}

BufferHead buffer_head(std::string_view text) {
    BufferHead head{.name = text.substr(0, text.find_first_of(" \t["))};
    if (head.name.empty() || head.name.find('=') != std::string_view::npos)
        throw Error("@buffer starts with a parameter's name, as in @buffer a[20][12] init=random.");
    head.length = head.name.size();
    for (;;) {
        const std::size_t open = text.find_first_not_of(" \t", head.length);
        if (open == std::string_view::npos || text[open] != '[') return head;
        const std::size_t close = text.find_first_of("[]", open + 1);
        if (close == std::string_view::npos || text[close] != ']')
            throw Error(fmt::format("A [ in the shape of {} is never closed.", head.name));
        head.extents.push_back(trim(text.substr(open + 1, close - open - 1)));
        head.length = close + 1;
    }
}

std::string leading_description(std::string_view text) {
    constexpr std::size_t searched = 4096;
    std::string description;
    int last_line = 0;
    for (const Token& token : tokenize(text.substr(0, searched))) {
        if (token.kind != Token::Kind::comment || (!description.empty() && token.line > last_line + 1)) break;
        last_line = token.line;
        for (const auto& [number, line] : comment_lines(token)) {
            if (line.empty() && !description.empty()) return description;
            if (!line.empty() && !line.starts_with('@'))
                description.append(description.empty() ? "" : " ").append(line);
        }
    }
    return description;
}

}  // namespace wf::scene
