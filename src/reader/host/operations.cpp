#include "reader/host/operations.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <string>

#include "reader/host/arithmetic.hpp"

namespace wf::reader {
namespace {

std::int64_t as_bits(double value) {
    if (!(std::abs(value) < 0x1p53)) throw NotArithmetic();
    return static_cast<std::int64_t>(value);
}

constexpr BinaryOperator binary_operators[] = {
    {"||", 1, false, [](double a, double b) -> double { return a != 0 || b != 0; }},
    {"&&", 2, false, [](double a, double b) -> double { return a != 0 && b != 0; }},
    {"|", 3, false, [](double a, double b) { return static_cast<double>(as_bits(a) | as_bits(b)); }},
    {"^", 4, false, [](double a, double b) { return static_cast<double>(as_bits(a) ^ as_bits(b)); }},
    {"&", 5, false, [](double a, double b) { return static_cast<double>(as_bits(a) & as_bits(b)); }},
    {"==", 6, false, [](double a, double b) -> double { return a == b; }},
    {"!=", 6, false, [](double a, double b) -> double { return a != b; }},
    {"<", 7, false, [](double a, double b) -> double { return a < b; }},
    {">", 7, false, [](double a, double b) -> double { return a > b; }},
    {"<=", 7, false, [](double a, double b) -> double { return a <= b; }},
    {">=", 7, false, [](double a, double b) -> double { return a >= b; }},
    {"<<", 8, false, [](double a, double b) { return a * std::exp2(b); }},
    {">>", 8, false, [](double a, double b) { return std::floor(a / std::exp2(b)); }},
    {"+", 9, true, [](double a, double b) { return a + b; }},
    {"-", 9, true, [](double a, double b) { return a - b; }},
    {"*", 10, true, [](double a, double b) { return a * b; }},
    {"/", 10, true, [](double a, double b) { return a / b; }},
    {"%", 10, false, [](double a, double b) { return std::fmod(a, b); }}};

constexpr MathsFunction maths_functions[] = {
    {"sin", 1, [](double a, double) { return std::sin(a); }},
    {"cos", 1, [](double a, double) { return std::cos(a); }},
    {"tan", 1, [](double a, double) { return std::tan(a); }},
    {"tanh", 1, [](double a, double) { return std::tanh(a); }},
    {"exp", 1, [](double a, double) { return std::exp(a); }},
    {"atan", 1, [](double a, double) { return std::atan(a); }},
    {"acos", 1, [](double a, double) { return std::acos(a); }},
    {"asin", 1, [](double a, double) { return std::asin(a); }},
    {"rsqrt", 1, [](double a, double) { return 1 / std::sqrt(a); }},
    {"radians", 1, [](double a, double) { return a * std::numbers::pi / 180; }},
    {"log", 1, [](double a, double) { return std::log(a); }},
    {"log2", 1, [](double a, double) { return std::log2(a); }},
    {"sqrt", 1, [](double a, double) { return std::sqrt(a); }},
    {"abs", 1, [](double a, double) { return std::abs(a); }},
    {"floor", 1, [](double a, double) { return std::floor(a); }},
    {"ceil", 1, [](double a, double) { return std::ceil(a); }},
    {"round", 1, [](double a, double) { return std::round(a); }},
    {"pow", 2, [](double a, double b) { return std::pow(a, b); }},
    {"mod", 2, [](double a, double b) { return std::fmod(a, b); }},
    {"atan2", 2, [](double a, double b) { return std::atan2(a, b); }},
    {"hypot", 2, [](double a, double b) { return std::hypot(a, b); }},
    {"min", 2, [](double a, double b) { return std::min(a, b); }},
    {"max", 2, [](double a, double b) { return std::max(a, b); }}};

}  // namespace

const BinaryOperator* binary_operator(std::string_view symbol) {
    const auto* found = std::ranges::find(binary_operators, symbol, &BinaryOperator::symbol);
    return found == std::end(binary_operators) ? nullptr : found;
}

const MathsFunction* maths_function(std::string_view name) {
    const auto* found = std::ranges::find_if(maths_functions, [&](const MathsFunction& it) {
        const std::string plain(it.name);
        return name == plain || name == plain + 'f' || name == 'f' + plain || name == 'f' + plain + 'f';
    });
    return found == std::end(maths_functions) ? nullptr : found;
}

std::optional<bool> casts_to_integer(Tokens type) {
    const auto is_arithmetic = [](const Token& word) {
        const bool is_sized = word.text.ends_with("_t") && (word.text.find("int") <= 1 || word == "size_t");
        return is_type_word(word) || is_sized || word.is_any({"uchar", "uint", "const", "std", "::"});
    };
    if (type.empty() || !std::ranges::all_of(type, is_arithmetic)) return std::nullopt;
    return !type.mentions("float") && !type.mentions("double");
}

}  // namespace wf::reader
