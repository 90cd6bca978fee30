#include "editor/syntax.hpp"

#include <algorithm>
#include <string>
#include <unordered_map>

#include "core/text.hpp"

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
    static const Vocabulary words =
        vocabulary({{Syntax::builtin, "x y r theta t px py width height pi π θ mouse_x mouse_y"}});
    return words.contains(lowercase(word)) ? Syntax::builtin : Syntax::plain;
}

/// Classes the bytes of one line.
class LineScanner {
  public:
    LineScanner(Language language, std::string_view line, std::vector<Syntax>& classes)
        : language_(language), line_(line), classes_(classes) {}

    /// Returns whether a block comment is open at the end.
    bool scan(bool in_comment) {
        if (in_comment && !block_comment(0)) return true;
        while (!line_.empty()) {
            if (language_ != Language::formula && line_.starts_with("//")) {
                comment(line_.size());
            } else if (language_ != Language::formula && line_.starts_with("/*")) {
                if (!block_comment(2)) return true;
            } else {
                token();
            }
        }
        return false;
    }

  private:
    char byte(std::size_t index) const { return index < line_.size() ? line_[index] : '\0'; }

    void take(std::size_t count, Syntax syntax) {
        classes_.insert(classes_.end(), count, syntax);
        line_.remove_prefix(count);
    }

    std::size_t word_end(std::size_t index) const {
        while (is_word_byte(byte(index))) ++index;
        return index;
    }

    bool block_comment(std::size_t from) {
        const std::size_t close = line_.find("*/", from);
        take(close == std::string_view::npos ? line_.size() : close + 2, Syntax::comment);
        return close != std::string_view::npos;
    }

    void comment(std::size_t count) {
        const std::size_t start = line_.find_first_not_of("/ \t");
        if (byte(start) == '@') {
            take(start, Syntax::comment);
            take(line_.size(), Syntax::directive);
        } else {
            take(count, Syntax::comment);
        }
    }

    void token() {
        const char first = line_.front();
        if (is_blank_byte(first)) {
            take(1, Syntax::plain);
            return;
        }
        const bool starts_line = std::exchange(at_start_, false);
        if (is_digit_byte(first) || (first == '.' && is_digit_byte(byte(1)))) {
            take(number_end(), Syntax::number);
        } else if (language_ != Language::formula && (first == '"' || first == '\'')) {
            take(quote_end(first), Syntax::string);
        } else if (language_ == Language::ptx && (is_word_byte(first) || first == '%' || first == '.')) {
            ptx_word(starts_line);
        } else if (first == '#' && starts_line) {
            preprocessor();
        } else if (is_word_byte(first)) {
            word();
        } else if (language_ == Language::cuda && (line_.starts_with("<<<") || line_.starts_with(">>>"))) {
            take(3, Syntax::builtin);
        } else {
            take(1, Syntax::sign);
        }
    }

    std::size_t number_end() const {
        std::size_t end = 0;
        const auto exponent_at = [&](std::size_t at) {
            const bool has_sign = byte(at + 1) == '+' || byte(at + 1) == '-';
            return (byte(at) == 'e' || byte(at) == 'E') && is_digit_byte(byte(at + (has_sign ? 2 : 1)));
        };
        // In a formula a name may follow at once, as in 2x.
        const bool takes_letters = language_ != Language::formula;
        while (true) {
            if (exponent_at(end)) {
                end += 2;
            } else if (is_digit_byte(byte(end)) || byte(end) == '.' || (takes_letters && is_word_byte(byte(end))) ||
                       (byte(end) == '\'' && is_digit_byte(byte(end + 1)))) {
                ++end;
            } else {
                return byte(end) == 'f' && !is_word_byte(byte(end + 1)) ? end + 1 : end;
            }
        }
    }

    std::size_t quote_end(char quote) const {
        std::size_t end = 1;
        while (end < line_.size() && line_[end] != quote) end += line_[end] == '\\' ? 2 : 1;
        return std::min(end + 1, line_.size());
    }

    void preprocessor() {
        const std::size_t end = word_end(std::min(line_.size(), line_.find_first_not_of(" \t", 1)));
        const bool includes = line_.substr(0, end).ends_with("include");
        take(end, Syntax::preprocessor);
        if (const std::size_t close = line_.find('>'); includes && close != std::string_view::npos) {
            take(close + 1, Syntax::string);
        }
    }

    void word() {
        const std::size_t end = word_end(0);
        const std::string_view name = line_.substr(0, end);
        const Syntax syntax = language_ == Language::cuda ? cuda_word(name) : formula_word(name);
        take(end, syntax == Syntax::plain && byte(end) == '(' ? Syntax::function : syntax);
    }

    void ptx_word(bool starts_line) {
        const std::size_t end = word_end(1);
        const std::string_view name = line_.substr(0, end);
        if (name.front() == '.') {
            take(end, starts_line ? Syntax::preprocessor : Syntax::type);
        } else if (name.front() == '%') {
            take(end, is_digit_byte(name.back()) || byte(end) == '<' ? Syntax::plain : Syntax::builtin);
        } else {
            take(end, starts_line || byte(end) == '.' || name == "bra" ? Syntax::keyword : Syntax::plain);
        }
    }

    Language language_;
    std::string_view line_;
    std::vector<Syntax>& classes_;
    bool at_start_ = true;
};

}  // namespace

void Highlighter::forget_from(const TextModel& model, std::size_t line) {
    if (line >= lines_) return;
    lines_ = line;
    classes_.resize(line == 0 ? 0 : model.line(line).begin);
}

Syntax Highlighter::at(const TextModel& model, std::size_t offset) {
    while (offset >= classes_.size() && lines_ < model.line_count()) scan_line(model);
    return offset < classes_.size() ? classes_[offset] : Syntax::plain;
}

void Highlighter::scan_line(const TextModel& model) {
    const TextSpan line = model.line(lines_++);
    const bool in_comment = !classes_.empty() && classes_.back() == Syntax::comment;
    classes_.resize(line.begin, Syntax::plain);
    const bool goes_on = LineScanner(language_, model.text(line), classes_).scan(in_comment);
    classes_.resize(model.next(line.end), goes_on ? Syntax::comment : Syntax::plain);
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
