#include "ptx/lexer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <optional>
#include <utility>

#include "core/error.hpp"
#include "core/text.hpp"

namespace wf::ptx {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool continues_word(char c) {
    return is_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '$';
}

std::optional<std::uint64_t> digits_value(std::string_view digits, int base) {
    std::uint64_t value = 0;
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value, base);
    if (error != std::errc{} || end != digits.data() + digits.size()) return std::nullopt;
    return value;
}

std::pair<Operand::Kind, std::optional<std::uint64_t>> number_value(std::string_view text) {
    using enum Operand::Kind;
    if (text.ends_with('U')) text.remove_suffix(1);
    const std::string prefix = lowercase(text.substr(0, 2));
    if (prefix == "0f") return {f32, digits_value(text.substr(2), 16)};
    if (prefix == "0d") return {f64, digits_value(text.substr(2), 16)};
    if (prefix == "0x") return {integer, digits_value(text.substr(2), 16)};
    if (prefix == "0b") return {integer, digits_value(text.substr(2), 2)};
    if (text.find_first_of(".eE") == std::string_view::npos) {
        return {integer, digits_value(text, text.starts_with('0') ? 8 : 10)};
    }
    const std::optional<double> value = to_number<double>(text);
    return {f64, value ? std::optional(std::bit_cast<std::uint64_t>(*value)) : std::nullopt};
}

}  // namespace

Lexer::Lexer(std::string_view text) : text_(text) { next_ = scan(); }

PtxToken Lexer::take() {
    if (at(PtxToken::Kind::end)) fail("it ends too early");
    taken_end_ = next_.extent.end;
    return std::exchange(next_, scan());
}

bool Lexer::accept(std::string_view text) {
    if (!at(text)) return false;
    take();
    return true;
}

PtxToken Lexer::expect(std::string_view text) {
    if (!at(text)) fail(fmt::format("expected `{}`, found `{}`", text, next_.text));
    return take();
}

PtxToken Lexer::expect(PtxToken::Kind kind, std::string_view description) {
    if (!at(kind)) fail(fmt::format("expected {}, found `{}`", description, next_.text));
    return take();
}

Operand Lexer::literal() {
    const bool negative = accept("-");
    const auto [kind, bits] = number_value(next_.text);
    if (!at(PtxToken::Kind::number) || !bits) fail(fmt::format("expected a number, found `{}`", next_.text));
    take();
    if (!negative) return {.kind = kind, .bits = *bits};
    if (kind == Operand::Kind::integer) return {.kind = kind, .bits = 0 - *bits};
    return {.kind = kind, .bits = *bits ^ (std::uint64_t{1} << (kind == Operand::Kind::f32 ? 31 : 63))};
}

std::int64_t Lexer::integer() {
    const Operand number = literal();
    if (number.kind != Operand::Kind::integer) fail("expected an integer");
    return static_cast<std::int64_t>(number.bits);
}

PtxToken Lexer::skip_through(std::string_view text) {
    while (!at(text)) take();
    return take();
}

void Lexer::fail(const std::string& message) const {
    const auto line = 1 + std::ranges::count(text_.substr(0, next_.extent.begin), '\n');
    throw SceneError(SceneError::Kind::unsupported,
                     {{.message = fmt::format("Warpfield cannot read line {} of the PTX: {}.", line, message)}});
}

void Lexer::skip_space() {
    const auto skip_past = [&](std::string_view closing) {
        const std::size_t found = text_.find(closing, cursor_ + 2);
        cursor_ = found == std::string_view::npos ? text_.size() : found + closing.size();
    };
    while (cursor_ < text_.size()) {
        if (static_cast<unsigned char>(text_[cursor_]) <= ' ') {
            ++cursor_;
        } else if (text_.substr(cursor_).starts_with("//")) {
            skip_past("\n");
        } else if (text_.substr(cursor_).starts_with("/*")) {
            skip_past("*/");
        } else {
            break;
        }
    }
}

PtxToken Lexer::scan() {
    skip_space();
    const std::size_t begin = cursor_;
    if (begin == text_.size()) return {.extent = {begin, begin}};
    const auto ahead = [&](std::size_t by = 0) { return cursor_ + by < text_.size() ? text_[cursor_ + by] : '\0'; };
    const char first = text_[cursor_++];
    auto kind = PtxToken::Kind::punctuation;
    if (is_digit(first)) {
        kind = PtxToken::Kind::number;
        const bool decimal = first != '0' || ahead() == '.';
        const auto at_exponent_sign = [&] {
            return decimal && (ahead() == '-' || ahead() == '+') && (text_[cursor_ - 1] | ' ') == 'e';
        };
        while (continues_word(ahead()) || ahead() == '.' || at_exponent_sign()) ++cursor_;
    } else if (first == '.' || first == '%' || continues_word(first)) {
        kind = first == '.' ? PtxToken::Kind::directive : PtxToken::Kind::word;
        while (continues_word(ahead()) || (ahead() == ':' && ahead(1) == ':')) cursor_ += ahead() == ':' ? 2 : 1;
    } else if (first == '"') {
        kind = PtxToken::Kind::string;
        while (cursor_ < text_.size() && ahead() != '"') cursor_ += ahead() == '\\' ? 2 : 1;
        cursor_ = std::min(cursor_ + 1, text_.size());
    }
    return {kind, text_.substr(begin, cursor_ - begin), {begin, cursor_}};
}

}  // namespace wf::ptx
