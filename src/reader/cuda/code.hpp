#pragma once

#include <deque>
#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "core/error.hpp"
#include "lexer/tokens.hpp"
#include "reader/cuda/macros.hpp"
#include "scene/source.hpp"

namespace wf::reader {

using Constants = std::map<std::string, std::string>;

struct CodeFile {
    std::filesystem::path path;
    std::string name;  ///< For a header: unique, and never ending in `.cu`.
    std::string text;
    std::vector<Replacement> edits;  ///< To its directives, for NVRTC. They keep the number of lines.
    int included_at = 0;             ///< For a header: the line of the scene's own `#include` that leads to it.
};

/// A `#pragma`, an `#if` or the like that is left for NVRTC.
struct LeftDirective {
    Replacement removal;  ///< For when the code around it is left out.
    std::size_t file = 0;
    std::size_t next_token = 0;  ///< Index into `Code::tokens`.
};

struct MissingHeader {
    std::string name;
    int line = 0;
    bool too_large = false;  ///< It is there, but is not read.
};

/// Moves a diagnostic in a header to `line` of the scene, which is all that the editor shows, and names its own place
/// in the message.
Diagnostic seen_from_scene(Diagnostic in_header, const std::string& scene, int line);

/// A source and its local headers after preprocessing. Its tokens point into it, so it stays where it is made.
class Code {
  public:
    /// `defines` are macros that replace the text's own of the same name. Throws SceneError.
    Code(const Source& source, std::string_view text, Constants defines = {});
    Code(const Code&) = delete;
    Code& operator=(const Code&) = delete;

    /// With macros expanded and brackets matched; without comments, directives and what `#if` rules out.
    Tokens tokens() const { return tokens_; }
    const std::vector<Token>& comments() const { return comments_; }
    /// The scene's own comes first.
    const std::deque<CodeFile>& files() const { return files_; }
    /// How many of `files` are the scene and its headers. The rest are its callers'.
    std::size_t own_files() const { return files_.size() - callers_files_; }
    bool has_file(const std::filesystem::path& path) const;
    /// Adds the tokens of another source, but for those of files that are here already. Earlier `Tokens` are then void.
    void append_caller(std::unique_ptr<Code> caller);
    const Macros& macros() const { return macros_; }
    const std::vector<MissingHeader>& missing_headers() const { return missing_; }
    /// Those of CUDA's own that it includes, such as `cuda_fp16.h`.
    const std::vector<std::string>& cuda_headers() const { return cuda_headers_; }
    /// All that it includes and that the compiler is not given, missing ones too.
    const std::vector<std::string>& left_out_headers() const { return left_out_; }
    const std::vector<LeftDirective>& pragmas() const { return pragmas_; }
    const std::vector<LeftDirective>& conditions() const { return conditions_; }

    [[noreturn]] void fail(const Token& at, std::string message, std::string fix = {},
                           SceneError::Kind kind = SceneError::Kind::compile) const;

  private:
    /// One `#if` that is still open.
    struct Branch {
        bool active = false;
        bool settled = false;  ///< No later `#elif` or `#else` of it can be taken.
    };

    Diagnostic placed(const Token& at, std::string message, std::string fix) const;
    void read(std::uint16_t file);
    void expand(Tokens tokens, std::vector<Token>& output);
    bool follow_branch(Tokens directive, std::vector<Branch>& branches);
    bool is_defined(std::string_view name) const;
    bool holds(Tokens condition);
    void obey(Tokens directive);
    /// What the `"name"` or `<name>` that starts at this token spells. Empty if it is neither.
    std::string included_name(const Token& start) const;
    /// Empty if there is no such file.
    std::filesystem::path find_header(const Token& start) const;
    void include(Tokens directive);
    void include_absent(Tokens directive, const std::string& name);
    std::string header_name(const std::filesystem::path& path) const;
    void rewrite(Tokens directive, std::string text);
    /// The line of the scene's own text that the token is on, or is included by.
    int scene_line(const Token& token) const { return token.file == 0 ? token.line : files_[token.file].included_at; }

    Constants defines_;
    std::deque<CodeFile> files_;
    std::vector<std::unique_ptr<Code>> callers_;  ///< Their tokens point into them.
    std::size_t callers_files_ = 0;
    Macros macros_;
    std::vector<Token> tokens_;
    std::vector<Token> comments_;
    std::vector<MissingHeader> missing_;
    std::vector<std::string> cuda_headers_;
    std::vector<std::string> left_out_;
    std::vector<LeftDirective> pragmas_;
    std::vector<LeftDirective> conditions_;
};

}  // namespace wf::reader
