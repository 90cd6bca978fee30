#include "lexer/formula_tokens.hpp"

#include <algorithm>
#include <array>
#include <span>

#include "core/text.hpp"

namespace wf {
namespace {

/// Something typed or pasted, and the token that it stands for.
struct FormulaSpelling {
    std::string_view typed;
    std::string_view meant;
};

// Longer spellings come before their prefixes.
constexpr auto symbol_spellings = std::to_array<FormulaSpelling>({
    {"**", "^"}, {"<=", "<="}, {">=", ">="}, {"==", "=="}, {"!=", "!="}, {"&&", "&&"}, {"−", "-"}, {"–", "-"},
    {"—", "-"},  {"×", "*"},   {"·", "*"},   {"⋅", "*"},   {"∗", "*"},   {"÷", "/"},   {"∕", "/"}, {"≤", "<="},
    {"≥", ">="}, {"≠", "!="},  {"²", "²"},   {"³", "³"},   {"√", "√"},   {"[", "("},   {"]", ")"}, {"..", ".."},
});

constexpr auto greek_spellings = std::to_array<FormulaSpelling>({
    {"π", "pi"},
    {"𝜋", "pi"},
    {"θ", "theta"},
    {"α", "alpha"},
    {"β", "beta"},
    {"γ", "gamma"},
    {"δ", "delta"},
    {"λ", "lambda"},
    {"μ", "mu"},
    {"µ", "mu"},
    {"ρ", "rho"},
    {"σ", "sigma"},
    {"τ", "tau"},
    {"φ", "phi"},
    {"ϕ", "phi"},
    {"ψ", "psi"},
    {"ω", "omega"},
    {"ε", "epsilon"},
});

// Web pages and word processors add no-break, thin and zero-width spaces, and editors a byte-order mark.
constexpr auto blank_spellings =
    std::to_array<std::string_view>({" ", "\t", "\r", "\n", "\u00A0", "\u2009", "\u200B", "\u202F", "\uFEFF"});
constexpr auto library_prefixes = std::to_array<std::string_view>({"Math.", "math.", "np.", "numpy.", "std::"});

class FormulaScanner {
  public:
    explicit FormulaScanner(std::string_view text) : rest_(text), size_(text.size()) {}

    FormulaToken next() {
        FormulaToken token;
        while (skip_any(blank_spellings)) token.spaced = true;
        token.line = line_;
        token.column = column_;
        skip_any(library_prefixes);
        token.begin = token.end = size_ - rest_.size();
        if (rest_.empty()) return token;
        if (rest_.starts_with('#') || rest_.starts_with("//")) {
            token.kind = FormulaToken::Kind::comment;
            take(rest_.starts_with('#') ? 1 : 2);
            token.text = trim(take(rest_.find('\n')));
        } else if (digit_at(0) || (rest_[0] == '.' && digit_at(1))) {
            token.kind = FormulaToken::Kind::number;
            token.text = number();
        } else if (letter_at(0)) {
            std::size_t length = 1;
            while (letter_at(length) || digit_at(length)) ++length;
            token.kind = FormulaToken::Kind::name;
            token.text = take(length);
        } else if (token.text = spelled(greek_spellings); !token.text.empty()) {
            token.kind = FormulaToken::Kind::name;
        } else if (token.text = symbol(); !token.text.empty()) {
            token.kind = FormulaToken::Kind::symbol;
        } else {
            std::size_t length = 1;
            while (continues_character(at(length))) ++length;
            token.kind = FormulaToken::Kind::stray;
            token.column = column_;
            token.text = take(length);
        }
        token.end = size_ - rest_.size();
        return token;
    }

  private:
    char at(std::size_t i) const { return i < rest_.size() ? rest_[i] : '\0'; }
    bool digit_at(std::size_t i) const { return at(i) >= '0' && at(i) <= '9'; }
    bool letter_at(std::size_t i) const { return ((at(i) | 0x20) >= 'a' && (at(i) | 0x20) <= 'z') || at(i) == '_'; }

    std::string_view take(std::size_t bytes) {
        const std::string_view taken = rest_.substr(0, bytes);
        rest_.remove_prefix(taken.size());
        column_ += static_cast<int>(taken.size()) - static_cast<int>(std::ranges::count_if(taken, continues_character));
        if (taken == "\n") {
            ++line_;
            column_ = 1;
        }
        return taken;
    }

    bool skip_any(std::span<const std::string_view> choices) {
        const auto found =
            std::ranges::find_if(choices, [&](std::string_view text) { return rest_.starts_with(text); });
        return found != choices.end() && !take(found->size()).empty();
    }

    std::string_view spelled(std::span<const FormulaSpelling> spellings) {
        for (const auto& [typed, meant] : spellings) {
            if (!rest_.starts_with(typed)) continue;
            take(typed.size());
            return meant;
        }
        return {};
    }

    std::string_view number() {
        std::size_t length = 0;
        while (digit_at(length) || (at(length) == '.' && at(length + 1) != '.')) ++length;
        if ((at(length) | 0x20) == 'e') {
            const std::size_t digits = length + (at(length + 1) == '-' || at(length + 1) == '+' ? 2 : 1);
            if (digit_at(digits)) length = digits;
            while (digit_at(length)) ++length;
        }
        const std::string_view digits = take(length);
        // `0.5f` is C's suffix. `2f` is not legal C, so there f is a slider.
        const bool fractional = digits.find_first_of(".eE") != std::string_view::npos;
        if (fractional && (at(0) | 0x20) == 'f' && !letter_at(1) && !digit_at(1)) take(1);
        return digits;
    }

    std::string_view symbol() {
        if (const std::string_view meant = spelled(symbol_spellings); !meant.empty()) return meant;
        return std::string_view("+-*/%^(),?:<>=!|;.").find(rest_[0]) != std::string_view::npos ? take(1) : "";
    }

    std::string_view rest_;
    std::size_t size_;
    int line_ = 1;
    int column_ = 1;
};

}  // namespace

std::vector<FormulaToken> formula_tokens(std::string_view text) {
    FormulaScanner scanner(text);
    std::vector<FormulaToken> tokens{scanner.next()};
    while (tokens.back().kind != FormulaToken::Kind::end) tokens.push_back(scanner.next());
    return tokens;
}

}  // namespace wf
