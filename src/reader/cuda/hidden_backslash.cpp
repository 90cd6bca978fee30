#include "reader/cuda/hidden_backslash.hpp"

#include <algorithm>
#include <bit>

#include "core/text.hpp"
#include "reader/cuda/outline.hpp"

namespace wf::reader {
namespace {

bool ends_in_whole_utf8_character(std::string_view text) {
    const auto lead = std::find_if_not(text.rbegin(), text.rend(), continues_character);
    const auto length = lead - text.rbegin() + 1;
    return lead != text.rend() && std::countl_one(static_cast<unsigned char>(*lead)) == (length == 1 ? 0 : length);
}

}  // namespace

bool hides_code(const Token& comment) {
    if (!comment.text.starts_with("//") || comment.text.find('\n') == std::string_view::npos) return false;
    const std::vector<std::string_view> lines = split(comment.text, "\n");
    const std::string_view before = lines[lines.size() - 2];
    const std::string_view taken = trim(lines.back());
    return !taken.empty() && !taken.starts_with("//") &&
           !ends_in_whole_utf8_character(before.substr(0, before.rfind('\\')));
}

std::optional<Token> find_hidden_backslash(const std::vector<Token>& comments, Tokens code) {
    if (std::ranges::none_of(comments, hides_code)) return std::nullopt;
    const std::vector<Item> items = split_items(code);
    for (const Token& comment : comments) {
        const auto encloses = [&](const Item& item) {
            return item.kind == Item::Kind::function && !item.on_device && item.name.file == comment.file &&
                   item.name.begin < comment.begin && comment.begin < item.tokens.back().begin;
        };
        if (hides_code(comment) && std::ranges::none_of(items, encloses)) return comment;
    }
    return std::nullopt;
}

Diagnostic hidden_backslash_diagnostic() {
    return {.message =
                "This comment ends in a backslash byte, as some Shift-JIS characters do. That makes the next line "
                "of code a part of the comment.",
            .fix = "Save the file as UTF-8, or end the comment with a full stop."};
}

}  // namespace wf::reader
