#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "reader/cuda/outline.hpp"
#include "reader/cuda/types.hpp"
#include "scene/expression.hpp"

namespace wf::reader {

/// The expression that starts there, up to the comma, semicolon or bracket that ends it. Of `b = 0`, it is `0`.
Tokens right_side(Tokens tokens, std::size_t from);

/// The innermost bracket that is open there; past the end if there is none nearby.
std::size_t opening_around(Tokens tokens, std::size_t at);

/// The variable's name, if the value is one variable and perhaps a conversion; else empty.
std::string only_variable(const Expression& value);

/// What expressions in the source come to, found by following names back to where they were given a value. Host code
/// is read and never run, so what depends on input or on a branch is unknown.
class Values {
  public:
    using Calls = std::vector<std::vector<Tokens>>;

    Values(const Code& code, const Outline& outline);
    Values(const Values&) = delete;
    Values& operator=(const Values&) = delete;

    Expression of(Tokens expression);
    Expression initial(const Declarator& declarator);
    /// With a variable for each thing that the host learns as it runs. After `int w = image.cols`, `3 * w` is
    /// `3 * image.cols`.
    Expression with_open_names(Tokens expression);
    Expression with_open_names(const std::function<Expression()>& read);
    /// The one such thing that the expression hands on unchanged; empty if it does anything else.
    std::string open_name(Tokens expression);
    /// What `path`, such as `threads.x`, holds at that place.
    Expression named(const std::string& path, const Token* at);
    /// The name under which a pointer was allocated, followed out through the functions that pass it on.
    std::string_view origin_of(Tokens pointer);
    /// The arguments of each call of a function, in the order of the source.
    Calls calls_of(std::string_view function);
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

    static constexpr int max_lookup_depth = 16;
    static constexpr std::size_t lookup_cost = 400;  ///< In tokens searched.

    Expression look_up(const std::string& path, const Token* at);
    Expression assigned_before(const Path& path, Tokens before);

    Expression assigned_at(const Path& path, Tokens tokens, std::size_t at);
    Expression adjusted_at(const Path& path, Tokens tokens, std::size_t at);
    Expression assigned_if(const Path& path, Tokens tokens, std::size_t at, std::size_t guard_end);

    Expression global(const Path& path);
    Expression enumerator(const Item& enumeration, std::string_view name);
    Expression call(std::string_view name, const std::vector<Expression>& arguments);
    bool afford(std::size_t tokens);
    /// The component that the rest of the path picks. A `dim3` has 1 in those that it is not given.
    static Expression component(Expression value, const Path& path);
    static Expression converted(Expression value, const Token& type);

    // In value_calls.cpp.
    bool is_passed_by_reference(Tokens tokens, std::size_t at) const;
    /// The number that one of the source's functions is sure to store first in the variable that it is handed there.
    Expression set_by_callee(Tokens tokens, std::size_t at);
    Expression passed_in(const Path& path, const Item& function);

    // In value_sizes.cpp.
    Expression size_of(Tokens words);
    Expression vector_length(std::string_view name);
    Expression pitch(std::string_view name);

    // In value_members.cpp.
    Expression member(const Path& path, const Item& type);
    std::vector<Expression> first_values(const Path& path, const Item& type, const Declarator& declarator);
    std::vector<Expression> assignments_in(const Path& path, const Item& function, bool is_method);
    std::vector<Expression> later_values(const Path& path, const Item& type);
    /// The value of a call such as `view.zoom()`, if that method only returns something.
    Expression from_getter(std::string_view name);
    /// The source's own class that an object of that name is declared with; null if there is not just one.
    const Item* class_of(std::string_view object);
    /// The arguments with which each object of the class is made.
    const Calls& constructions(const Item& type);

    Tokens all_;
    const Outline& outline_;
    Types types_;
    std::set<std::string_view> changing_names_;
    std::set<std::string_view> replaced_names_;  ///< Those of them that are not only stepped.
    std::map<std::string, const Item*, std::less<>> classes_of_objects_;
    std::map<std::string, Calls, std::less<>> calls_;
    std::map<const Item*, Calls> constructions_;
    std::size_t changing_names_met_ = 0;
    std::vector<const Declarator*> open_members_;  ///< Those that are being looked up, the innermost last.
    int depth_ = 0;
    std::size_t spent_ = 0;
    std::size_t spent_before_member_ = 0;
};

}  // namespace wf::reader
