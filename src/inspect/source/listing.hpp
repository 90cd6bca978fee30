#pragma once

#include <deque>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "launch/sequence.hpp"
#include "lexer/tokens.hpp"
#include "ptx/module.hpp"

namespace wf::inspect {

/// One of the texts that a program was compiled from. Its tokens point into it, so it never moves.
class SourceFile {
  public:
    explicit SourceFile(const SourceText& source);
    SourceFile(const SourceFile&) = delete;
    SourceFile& operator=(const SourceFile&) = delete;

    const std::string& name() const { return name_; }
    SourceText::Kind kind() const { return kind_; }
    /// It has the offsets of the source as it was written.
    std::string_view text() const { return text_; }
    /// Without comments and preprocessor lines.
    Tokens tokens() const { return tokens_; }
    Tokens line(int number) const;
    /// The line, and as much of its neighbours as completes its statement or its `if (...)`.
    Tokens statement(int number) const;
    /// What the outermost function braces that hold the line enclose, or else the next such braces.
    Tokens function_body(int line) const;
    /// Names that `#define` or `const` give a plain number.
    const std::map<std::string, std::string, std::less<>>& constants() const { return constants_; }

  private:
    std::string name_;
    SourceText::Kind kind_;
    std::string text_;
    std::vector<Token> tokens_;
    std::map<std::string, std::string, std::less<>> constants_;
};

/// The source behind a launch sequence's PTX.
class Listing {
  public:
    explicit Listing(const LaunchSequence& sequence);

    const SourceFile& main_file() const { return files_.front(); }
    /// Null for CUDA's own code and the device header.
    const SourceFile* file_of(const ptx::Module& module, ptx::Position position) const;
    /// Whether the user wrote the instruction's line.
    bool is_users(const ptx::Module& module, ptx::Position position) const;

  private:
    std::deque<SourceFile> files_;
};

/// Whether the tokens choose between statements: `if`, a loop or a `switch`.
bool has_control_keyword(Tokens tokens);
/// The tokens on one line, spaced as their author spaced them.
std::string spell(Tokens tokens);

}  // namespace wf::inspect
