#pragma once

#include <deque>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "lexer/tokens.hpp"
#include "reader/model.hpp"

namespace wf::reader {

/// The preprocessor's macros. We expand them ourselves because `__device__`, a launch or a whole kernel may hide in
/// one.
class Macros {
  public:
    struct Macro {
        bool takes_arguments = false;
        std::vector<std::string_view> parameters;
        std::vector<Token> body;
    };

    /// `definition` is what follows `#define`.
    void define(Tokens definition);
    void define(std::string definition);
    void undefine(std::string_view name) { macros_.erase(name); }
    const std::map<std::string_view, Macro>& all() const { return macros_; }

    /// Appends the expansion, which lives as long as this object. Throws Error if it is absurdly large or deep.
    void expand(Tokens tokens, std::vector<Token>& output);

  private:
    std::vector<Token> substitute(const Macro& macro, const std::vector<Tokens>& arguments);
    void spend(std::size_t tokens);
    std::string_view keep(std::string text) { return made_.emplace_back(std::move(text)); }

    std::map<std::string_view, Macro> macros_;
    std::vector<std::string_view> expanding_;
    std::deque<std::string> made_;
    std::size_t spent_ = 0;
    int depth_ = 0;
};

}  // namespace wf::reader
