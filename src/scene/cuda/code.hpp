#pragma once

#include <deque>
#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "core/error.hpp"
#include "scene/cuda/macros.hpp"
#include "scene/cuda/tokens.hpp"
#include "scene/source.hpp"

namespace wf::scene {

using Constants = std::map<std::string, std::string>;

struct CodeFile {
    std::filesystem::path path;
    std::string name;  ///< For a header: unique, and never ending in `.cu`.
    std::string text;
    std::vector<Replacement> edits;  ///< To its directives, for NVRTC. They keep the number of lines.
};

struct MissingHeader {
    std::string name;
    int line = 0;
};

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
    const Macros& macros() const { return macros_; }
    const std::vector<MissingHeader>& missing_headers() const { return missing_; }

    [[noreturn]] void fail(const Token& at, std::string message, std::string fix = {},
                           SceneError::Kind kind = SceneError::Kind::compile) const;

  private:
    /// One `#if` that is still open.
    struct Branch {
        bool active = false;
        bool settled = false;  ///< No later `#elif` or `#else` of it can be taken.
    };

    void read(std::uint16_t file);
    void expand(Tokens tokens, std::vector<Token>& output);
    bool follow_branch(Tokens directive, std::vector<Branch>& branches);
    bool holds(Tokens condition);
    void obey(Tokens directive);
    void include(Tokens directive);
    std::string header_name(const std::filesystem::path& path) const;
    void rewrite(Tokens directive, std::string text);

    Constants defines_;
    std::deque<CodeFile> files_;
    Macros macros_;
    std::vector<Token> tokens_;
    std::vector<Token> comments_;
    std::vector<MissingHeader> missing_;
};

}  // namespace wf::scene
