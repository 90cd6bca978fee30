#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "lexer/tokens.hpp"
#include "reader/model.hpp"

namespace wf::reader {

/// One name of a declaration: a variable, a parameter, a member or a typedef.
struct Declarator {
    Tokens type;  ///< What comes before the first name, its stars aside.
    Token name;   ///< Empty for an unnamed parameter, but with a place.
    int pointers = 0;
    bool reference = false;
    std::vector<Tokens> extents;
    Tokens initializer;  ///< After `=`; or with its own parentheses or braces, in which case `constructed` is set.
    bool constructed = false;

    bool is_const() const { return type.mentions("const") || type.mentions("constexpr"); }
};

/// Reads a declaration without its semicolon.
std::vector<Declarator> parse_declarators(Tokens declaration);

/// The type, if the name there is declared after a comma, as `b` is in `float a[2] = {1, 2}, *b;`. Else empty.
Tokens type_before_list(Tokens tokens, std::size_t at);

/// A declaration at the top level of a file, a namespace or a struct.
struct Item {
    enum class Kind { function, variable, type, other };

    Kind kind = Kind::other;
    Tokens tokens;
    std::string scope;                    ///< Its namespaces, as in `a::b::`.
    Token name;                           ///< Of a function, struct or enum.
    std::vector<std::string_view> names;  ///< Every name whose use needs this item.
    Tokens template_parameters;
    Tokens parameters;  ///< Of a function.
    Tokens body;        ///< Of a function, struct or enum.
    std::vector<Declarator> declarators;
    bool has_body = false;
    bool is_kernel = false;
    bool on_device = false;  ///< It is marked `__global__`, `__device__`, `__constant__` or the like.
    bool is_constant = false;
    bool is_member = false;  ///< Defined outside its class.

    std::string full_name() const { return scope + std::string(name.text); }
    std::vector<Declarator> parameter_list() const;
    /// Whether a function can be called with so many.
    bool accepts(std::size_t arguments) const;
};

/// Splits tokens whose brackets are matched, looking into namespaces and `extern "C"` blocks.
std::vector<Item> split_items(Tokens tokens);

/// The items of a whole source, by name.
class Outline {
  public:
    /// Files from `own_files` on are callers'. Of those only host code is kept, and no second type or constant of a
    /// name.
    explicit Outline(Tokens tokens, std::size_t own_files = SIZE_MAX);

    const std::vector<Item>& items() const { return items_; }
    const std::vector<const Item*>& named(std::string_view name) const;
    /// The `__global__` functions that have a body.
    std::vector<const Item*> kernels() const;
    /// The item that the token lies in, if any.
    const Item* around(const Token* token) const;
    /// What a struct or a class declares.
    const std::vector<Item>& members(const Item& type) const;
    /// The functions that have a body, those within classes too.
    const std::vector<const Item*>& functions() const { return functions_; }
    /// The one of those that the token lies in, if any.
    const Item* function_around(const Token* token) const;
    /// The class of a member function, wherever that is defined; null for any other function.
    const Item* owner(const Item& function) const;

  private:
    std::vector<Item> items_;
    std::map<std::string_view, std::vector<const Item*>> by_name_;
    std::map<const Item*, std::vector<Item>> members_;
    std::vector<const Item*> functions_;
    std::vector<const Item*> none_;
    std::vector<Item> no_members_;
};

/// Whether it is a built-in type's name, so that a name after it is being declared.
bool is_type_word(const Token& token);
/// Whether it is `struct`, `class`, `union` or `enum`.
bool is_record_word(const Token& token);

}  // namespace wf::reader
