#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "reader/cuda/outline.hpp"
#include "reader/cuda/types.hpp"
#include "scene/expression.hpp"

namespace wf::reader {

/// What expressions in the source come to, found by following names back to where they were given a value. Host code
/// is read and never run, so what depends on input or on a branch is unknown.
class Values {
  public:
    Values(const Code& code, const Outline& outline);
    Values(const Values&) = delete;
    Values& operator=(const Values&) = delete;

    Expression of(Tokens expression);
    Expression initial(const Declarator& declarator);
    /// What `path`, such as `threads.x`, holds at that place.
    Expression named(const std::string& path, const Token* at);
    /// The name under which a pointer was allocated, followed out through the functions that pass it on.
    std::string_view origin_of(Tokens pointer);
    /// The arguments of each call of a function, in the order of the source.
    std::vector<std::vector<Tokens>> calls_of(std::string_view function);
    /// The type that a variable was declared with, without its stars.
    Tokens declared_type(std::string_view name);

    /// Grows with each look at a name that the host may change after giving it its first value.
    std::size_t changing_names_met() const { return changing_names_met_; }

    Types& types() { return types_; }

    /// Values that take the place of the source's own.
    std::map<std::string, Expression> bound;
    /// If it is set, it gives a value to a name that the source leaves open.
    std::function<Expression(const std::string& path)> stand_in;

  private:
    using Path = std::vector<std::string_view>;

    Expression look_up(const std::string& path, const Token* at);
    Expression assigned_before(const Path& path, Tokens before);
    bool is_passed_by_reference(Tokens tokens, std::size_t at) const;
    Expression assigned_at(const Path& path, Tokens tokens, std::size_t at);
    Expression adjusted_at(const Path& path, Tokens tokens, std::size_t at);
    Expression assigned_if(const Path& path, Tokens tokens, std::size_t at, std::size_t guard_end);
    Expression passed_in(const Path& path, const Item& function);
    Expression global(const Path& path);
    Expression enumerator(const Item& enumeration, std::string_view name);
    Expression call(std::string_view name, const std::vector<Expression>& arguments);
    Expression size_of(Tokens words);
    Expression vector_length(std::string_view name);
    Expression pitch(std::string_view name);
    bool afford(std::size_t tokens);

    Tokens all_;
    const Outline& outline_;
    Types types_;
    std::set<std::string_view> changing_names_;
    std::set<std::string_view> replaced_names_;  ///< Those of them that are not only stepped.
    std::size_t changing_names_met_ = 0;
    int depth_ = 0;
    std::size_t spent_ = 0;
};

}  // namespace wf::reader
