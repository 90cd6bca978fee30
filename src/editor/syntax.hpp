#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "editor/text_model.hpp"

namespace wf::ui {

enum class Language { cuda, ptx, formula };

enum class Syntax : std::uint8_t {
    plain,
    keyword,
    type,
    builtin,  ///< What CUDA adds to C++, PTX's special registers, and a formula's given names.
    function,
    number,
    string,
    comment,
    directive,  ///< `@launch` and the like, within a comment.
    preprocessor,
    sign,
};

/// The class of each byte of a text. It works only as far down as it is asked, so an edit costs a screenful.
class Highlighter {
  public:
    explicit Highlighter(Language language) : language_(language) {}

    Language language() const { return language_; }
    void forget_from(const TextModel& model, std::size_t line);
    Syntax at(const TextModel& model, std::size_t offset);

    /// The run of bytes of one class around that byte.
    TextSpan token_at(const TextModel& model, std::size_t offset);
    /// The partner of the bracket at that byte, leaving out comments and strings.
    std::optional<std::size_t> matching_bracket(const TextModel& model, std::size_t offset);

  private:
    void scan_line(const TextModel& model);
    void scan_formula(const TextModel& model);

    Language language_;
    std::vector<Syntax> classes_;
    /// Where the lexer can start afresh: the first token of each line that no comment or string runs into.
    std::vector<std::size_t> restarts_;
};

}  // namespace wf::ui
