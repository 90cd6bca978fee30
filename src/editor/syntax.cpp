#include "editor/syntax.hpp"

#include <algorithm>
#include <string>
#include <unordered_map>
#include <utility>

#include "core/text.hpp"
#include "lexer/formula_tokens.hpp"
#include "lexer/tokens.hpp"

namespace wf::ui {
namespace {

using Vocabulary = std::unordered_map<std::string_view, Syntax>;

Vocabulary vocabulary(std::initializer_list<std::pair<Syntax, std::string_view>> groups) {
    Vocabulary words;
    for (const auto& [syntax, list] : groups) {
        for (const std::string_view word : split(list, " ")) words.emplace(word, syntax);
    }
    return words;
}

Syntax cuda_word(std::string_view word) {
    static const Vocabulary words = vocabulary({
        {Syntax::keyword,
         "alignas alignof asm auto break case class const const_cast constexpr continue decltype default delete do "
         "else enum explicit extern false for friend goto if inline namespace new noexcept nullptr operator private "
         "protected public register reinterpret_cast return sizeof static static_assert static_cast struct switch "
         "template this true typedef typename union using virtual volatile while"},
        {Syntax::type,
         "bool char double float half int long short signed unsigned void uchar ushort uint ulong longlong ulonglong "
         "dim3 cuComplex cuFloatComplex cuDoubleComplex __half"},
        {Syntax::builtin, "threadIdx blockIdx blockDim gridDim warpSize"},
    });
    if (const auto found = words.find(word); found != words.end()) return found->second;
    const auto scalar = words.find(word.substr(0, word.size() - 1));
    const bool is_vector = word.back() >= '1' && word.back() <= '4' && scalar != words.end();
    if ((is_vector && scalar->second == Syntax::type) || word.ends_with("_t")) return Syntax::type;
    return word.starts_with("__") ? Syntax::builtin : Syntax::plain;
}

Syntax formula_word(std::string_view word) {
    static const Vocabulary words = vocabulary(
        {{Syntax::builtin, "x y r theta t px py width height pi mouse_x mouse_y threadidx blockidx blockdim griddim"}});
    return words.contains(lowercase(word)) ? Syntax::builtin : Syntax::plain;
}

/// Gives classes to the tokens of one line of CUDA or PTX, which the same lexer cuts well enough.
class LineColourer {
  public:
    LineColourer(Language language, std::string_view text, std::vector<Syntax>& classes)
        : language_(language), text_(text), classes_(classes) {}

    void add(const Token& token) {
        if (token.begin < classes_.size()) return;  // It is a part of a header's name.
        classes_.resize(token.begin, gap_class(token));
        if (token.kind == Token::Kind::comment) return add_comment(token);
        const std::size_t close = token == "<" && in_header_name() ? text_.find_first_of(">\n", token.end) : 0;
        if (close > 0 && byte(close) == '>') {
            classes_.resize(close + 1, Syntax::string);
        } else {
            classes_.resize(token.end, class_of(token));
        }
        before_last_ = std::exchange(last_, token);
    }

  private:
    char byte(std::size_t index) const { return index < text_.size() ? text_[index] : '\0'; }
    static bool starts_directive(const Token& token) { return token == "#" && token.starts_line; }
    bool in_directive_name() const { return starts_directive(last_); }
    bool in_header_name() const { return starts_directive(before_last_) && last_ == "include"; }

    /// Of the blanks before the token.
    Syntax gap_class(const Token& token) const {
        if (in_directive_name()) return Syntax::preprocessor;
        return in_header_name() && token == "<" ? Syntax::string : Syntax::plain;
    }

    void add_comment(const Token& token) {
        const std::size_t start = token.text.find_first_not_of("/ \t");
        const bool is_directive = token.text.starts_with("//") && start < token.text.size() && token.text[start] == '@';
        if (is_directive) classes_.resize(token.begin + start, Syntax::comment);
        classes_.resize(token.end, is_directive ? Syntax::directive : Syntax::comment);
    }

    Syntax class_of(const Token& token) const {
        if (token.kind == Token::Kind::number) return Syntax::number;
        if (token.kind == Token::Kind::string) return Syntax::string;
        if (language_ == Language::ptx) return ptx_class(token);
        if (starts_directive(token) || (in_directive_name() && token.is_name())) return Syntax::preprocessor;
        if (!token.is_name()) return token.is_any({"<<<", ">>>"}) ? Syntax::builtin : Syntax::sign;
        const Syntax syntax = cuda_word(token.text);
        return syntax == Syntax::plain && byte(token.end) == '(' ? Syntax::function : syntax;
    }

    /// In PTX a dot or a percent sign is a part of the name after it.
    Syntax ptx_class(const Token& token) const {
        if (token == ".") return token.starts_line ? Syntax::preprocessor : Syntax::type;
        if (token == "%") {
            const Token name = Lexer(text_, token.end).next();
            const bool numbered = name.is_name() && (is_digit_byte(name.text.back()) || byte(name.end) == '<');
            return numbered ? Syntax::plain : Syntax::builtin;
        }
        if (!token.is_name()) return Syntax::sign;
        if (last_.is_any({".", "%"}) && last_.end == token.begin) return classes_.back();
        const bool is_label = token.text.starts_with('$');
        return !is_label && (token.starts_line || byte(token.end) == '.' || token == "bra") ? Syntax::keyword
                                                                                            : Syntax::plain;
    }

    Language language_;
    std::string_view text_;
    std::vector<Syntax>& classes_;
    Token last_;
    Token before_last_;
};

}  // namespace

void Highlighter::forget_from(const TextModel& model, std::size_t line) {
    const std::size_t changed = model.line(std::min(line, model.line_count() - 1)).begin;
    restarts_.erase(std::ranges::lower_bound(restarts_, changed), restarts_.end());
    classes_.resize(restarts_.empty() ? 0 : restarts_.back());
}

Syntax Highlighter::at(const TextModel& model, std::size_t offset) {
    if (offset >= model.text().size()) return Syntax::plain;
    if (language_ == Language::formula && classes_.size() != model.text().size()) scan_formula(model);
    while (offset >= classes_.size()) scan_line(model);
    return classes_[offset];
}

/// As far as the next place in `restarts_`.
void Highlighter::scan_line(const TextModel& model) {
    const std::string_view text = model.text();
    Lexer lexer(text, std::max(classes_.size(), model.line(0).begin));
    LineColourer colourer(language_, text, classes_);
    Token token = lexer.next();
    for (bool line_ends = false; token.kind != Token::Kind::none && !line_ends;) {
        colourer.add(token);
        const std::size_t gap = token.end;
        token = lexer.next();
        line_ends = token.starts_line && text.substr(gap, token.begin - gap).find('\n') != std::string_view::npos;
    }
    classes_.resize(token.begin, Syntax::plain);
    if (token.kind != Token::Kind::none) restarts_.push_back(token.begin);
}

void Highlighter::scan_formula(const TextModel& model) {
    using Kind = FormulaToken::Kind;
    classes_.clear();
    for (const FormulaToken& token : formula_tokens(model.text())) {
        Syntax syntax = token.kind == Kind::number ? Syntax::number : Syntax::sign;
        if (token.kind == Kind::comment) syntax = Syntax::comment;
        if (token.kind == Kind::name) syntax = formula_word(token.text);
        if (syntax == Syntax::plain && model.text()[token.end] == '(') syntax = Syntax::function;
        classes_.resize(token.begin, Syntax::plain);
        classes_.resize(token.end, syntax);
    }
}

TextSpan Highlighter::token_at(const TextModel& model, std::size_t offset) {
    const TextSpan line = model.line_at(offset);
    const Syntax syntax = at(model, offset);
    TextSpan token{offset, offset};
    while (token.begin > line.begin && at(model, token.begin - 1) == syntax) --token.begin;
    while (token.end < line.end && at(model, token.end) == syntax) ++token.end;
    return token;
}

std::optional<std::size_t> Highlighter::matching_bracket(const TextModel& model, std::size_t offset) {
    constexpr std::string_view brackets = "()[]{}";
    constexpr std::size_t farthest = 20'000;  // It is asked every frame, and a partner farther off is out of sight.
    const std::string& text = model.text();
    const std::size_t kind = offset < text.size() ? brackets.find(text[offset]) : std::string_view::npos;
    if (kind == std::string_view::npos || at(model, offset) != Syntax::sign) return std::nullopt;
    int depth = 0;
    for (std::size_t distance = 0; distance < farthest; ++distance) {
        const std::size_t place = kind % 2 == 0 ? offset + distance : offset - distance;
        if (place >= text.size()) break;
        if (text[place] == brackets[kind] && at(model, place) == Syntax::sign) ++depth;
        if (text[place] == brackets[kind ^ 1] && at(model, place) == Syntax::sign && --depth == 0) return place;
    }
    return std::nullopt;
}

}  // namespace wf::ui
