#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "ptx/module.hpp"

namespace wf::ptx {

struct PtxToken {
    /// A `word` is a name or an opcode, up to its first dot. A `directive` starts with a dot, as modifiers do.
    enum class Kind : std::uint8_t { end, word, directive, number, string, punctuation };

    Kind kind = Kind::end;
    std::string_view text;
    Extent extent;
};

/// PTX tokens with one of look-ahead. Whatever does not fit throws a SceneError that names the line.
class Lexer {
  public:
    explicit Lexer(std::string_view text);

    const PtxToken& peek() const { return next_; }
    bool at(std::string_view text) const { return next_.text == text; }
    bool at(PtxToken::Kind kind) const { return next_.kind == kind; }
    /// Where the token taken last ends.
    std::size_t taken_end() const { return taken_end_; }

    PtxToken take();
    bool accept(std::string_view text);
    PtxToken expect(std::string_view text);
    PtxToken expect(PtxToken::Kind kind, std::string_view description);
    /// An integer or a floating-point literal, with its sign.
    Operand literal();
    std::int64_t integer();
    /// Takes everything up to and including `text`, which it returns.
    PtxToken skip_through(std::string_view text);

    [[noreturn]] void fail(const std::string& message) const;

  private:
    void skip_space();
    PtxToken scan();

    std::string_view text_;
    std::size_t cursor_ = 0;
    std::size_t taken_end_ = 0;
    PtxToken next_;
};

}  // namespace wf::ptx
