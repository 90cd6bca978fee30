#include "editor/number_drag.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "core/text.hpp"
#include "editor/text_commands.hpp"

namespace wf::ui {
namespace {

/// In a directive, `0.5..2` and `16x16` each hold two numbers.
TextSpan directive_number(const std::string& text, std::size_t offset) {
    const auto belongs = [&](std::size_t at) {
        return is_digit_byte(text[at]) || (text[at] == '.' && is_digit_byte(text[at + 1]) && text[at - 1] != '.');
    };
    if (!belongs(offset)) return {};
    TextSpan span{offset, offset};
    while (belongs(span.begin - 1)) --span.begin;
    while (belongs(span.end)) ++span.end;
    const char before = text[span.begin - 1];
    const bool in_name = is_word_byte(before) && !(before == 'x' && is_digit_byte(text[span.begin - 2]));
    return in_name || (is_word_byte(text[span.end]) && text[span.end] != 'x') ? TextSpan{} : span;
}

/// Whether a minus sign at that place starts a number rather than subtracting one.
bool minus_is_unary(const TextModel& model, std::size_t minus) {
    const std::string_view before = trim(model.text({model.line(0).begin, minus}));
    if (before.empty() || before.ends_with("return") || before.ends_with("@range")) return true;
    return !is_word_byte(before.back()) && before.back() != ')' && before.back() != ']' && before.back() != '-' &&
           (before.back() != '.' || before.ends_with(".."));
}

}  // namespace

std::optional<DraggedNumber> DraggedNumber::at(const TextModel& model, Highlighter& highlighter, std::size_t offset) {
    DraggedNumber number;
    const Syntax syntax = highlighter.at(model, offset);
    number.in_directive_ = syntax == Syntax::directive;
    if (syntax == Syntax::number) number.span_ = highlighter.token_at(model, offset);
    if (number.in_directive_) number.span_ = directive_number(model.text(), offset);
    if (number.span_.empty() || !number.read(model.text(number.span_), highlighter.language() == Language::formula)) {
        return std::nullopt;
    }
    if (number.span_.begin > 0 && model.text()[number.span_.begin - 1] == '-') {
        number.follows_minus_ = number.hex_digits_ > 0 || !minus_is_unary(model, number.span_.begin - 1);
        if (!number.follows_minus_) {
            --number.span_.begin;
            number.value_ = -number.value_;
        }
    }
    number.original_ = model.text(number.span_);
    return number;
}

bool DraggedNumber::read(std::string_view text, bool is_float) {
    std::string digits(text);
    std::erase(digits, '\'');
    if (digits.starts_with("0x") || digits.starts_with("0X")) {
        std::uint32_t bits = 0;
        const auto [end, error] = std::from_chars(digits.data() + 2, digits.data() + digits.size(), bits, 16);
        value_ = bits;
        hex_digits_ = static_cast<int>(end - digits.data()) - 2;
        suffix_ = end;
        return error == std::errc{} && suffix_.find_first_not_of("uUlL") == std::string::npos;
    }
    const std::size_t end = std::min(digits.size(), digits.find_first_not_of("0123456789."));
    suffix_ = digits.substr(end);
    digits.resize(end);
    const std::optional<double> value = to_number<double>(digits);
    if (!value || end > 15 || suffix_.find_first_not_of("eE+-0123456789fFuUlL") != std::string::npos) return false;
    value_ = *value;
    const std::size_t point = digits.find('.');
    if (point == std::string::npos && !is_float && suffix_.find_first_of("eE") == std::string::npos) {
        return digits.size() == 1 || digits.front() != '0';  // Not octal.
    }
    decimals_ = point == std::string::npos ? 0 : static_cast<int>(end - point - 1);
    // Two significant digits at least, and three at most, make a drag both smooth and far-reaching.
    const int magnitude = value_ == 0 ? -1 : static_cast<int>(std::floor(std::log10(value_)));
    const int last_digit = std::clamp(-decimals_, magnitude - 2, magnitude - 1);
    const int step_digit = value_ >= 10 ? magnitude - (value_ >= 100 ? 2 : 1) : last_digit;
    step_ = std::pow(10.0, step_digit);
    decimals_ = std::max({decimals_, -step_digit, point == std::string::npos ? 0 : 1});
    return true;
}

std::string DraggedNumber::stepped(int steps) const {
    if (steps == 0) return original_;
    double value = value_ + steps * step_;
    if (std::abs(value) < std::pow(10.0, -decimals_) / 2) value = 0;
    if (hex_digits_ > 0 || suffix_.find_first_of("uU") != std::string::npos) value = std::max(value, 0.0);
    if (hex_digits_ > 0) {
        return fmt::format("0x{:0{}X}{}", static_cast<std::uint64_t>(value), hex_digits_, suffix_);
    }
    // Two minus signs side by side would be the decrement operator.
    return fmt::format("{}{:.{}f}{}", follows_minus_ && value < 0 ? " " : "", value, decimals_, suffix_);
}

float DraggedNumber::ems_per_step() const { return decimals_ == 0 && std::abs(value_) < 40 ? 0.7F : 0.25F; }

}  // namespace wf::ui
