#pragma once

#include <charconv>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace wf {

std::string_view trim(std::string_view text);
/// ASCII letters only; other bytes pass through.
std::string lowercase(std::string_view text);
/// With its first letter in upper case.
std::string capitalised(std::string text);

/// Keeps empty parts, so the result is never empty.
std::vector<std::string_view> split(std::string_view text, std::string_view separator);
/// The text with `value` wherever it has `mark`.
std::string with_replaced(std::string_view text, std::string_view mark, std::string_view value);
/// The text, whose lines end in `\n`, with the file's own kind of line end.
std::string with_line_ends_of(std::string_view file, std::string_view text);
/// `1 pixel`, `2,352 pixels`.
std::string counted(std::uint64_t count, std::string_view noun);

/// Whether the byte is the second or a later one of a UTF-8 character.
constexpr bool continues_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U; }

/// As `std::from_chars`, which Emscripten's library has only for whole numbers.
template <typename Number>
std::from_chars_result read_number(std::string_view text, Number& value) {
    if constexpr (requires(const char* place) { std::from_chars(place, place, value); }) {
        return std::from_chars(text.data(), text.data() + text.size(), value);
    } else {
        const std::string ended(text);
        char* end = nullptr;
        value = static_cast<Number>(std::strtod(ended.c_str(), &end));
        return {text.data() + (end - ended.data()), text.empty() ? std::errc::invalid_argument : std::errc{}};
    }
}

/// The finite number that all of `text` spells, if it does.
template <typename Number>
std::optional<Number> to_number(std::string_view text) {
    text = trim(text);
    if (text.starts_with('+')) text.remove_prefix(1);
    Number value{};
    const auto [end, error] = read_number(text, value);
    if (error != std::errc{} || end != text.data() + text.size() || !std::isfinite(value)) return std::nullopt;
    return value;
}

}  // namespace wf
