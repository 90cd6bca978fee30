#pragma once

#include <functional>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "launch/element_type.hpp"
#include "ptx/debug/layout.hpp"
#include "reader/cuda/code.hpp"
#include "reader/cuda/outline.hpp"

namespace wf::reader {

/// How a type lies in device memory. For a pointer, all but `pointers` describes what it points to.
struct Type {
    std::size_t bytes = 0;  ///< 0 if we cannot tell.
    int pointers = 0;
    bool is_const = false;
    bool holds_pointer = false;
    std::string bit_field;       ///< The name of its first. A type that has one has no `fields`.
    std::vector<Member> fields;  ///< Only the first of them, in a large type.
    std::vector<ptx::HeldPointer> held;

    /// Whether it is one scalar or vector.
    bool is_plain() const { return fields.size() == 1 && fields[0].path.empty(); }
};

/// The types that a source names, as the compiler lays them out. One that does not compile has no size, and the
/// compile of the scene itself then says why.
class Types {
  public:
    Types(const Code& code, const Outline& outline) : code_(code), outline_(outline) {}

    Type of(Tokens words);
    /// With its stars, and with its extents unless it is a pointer.
    Type of(const Declarator& declarator);
    /// Of the member with that path, such as `.data`, in a variable so declared.
    Type of_member(const Declarator& declarator, const std::string& path);

    /// Template parameters, and what they stand for.
    std::map<std::string, std::string, std::less<>> aliases;
    /// Values that replace the source's own for its `const` variables. Set them before asking for any type.
    Constants constants;

  private:
    /// The namespaces that a type is named in, as in `a::b::`, and its spelling.
    using Name = std::pair<std::string, std::string>;

    Name name_of(const Declarator& declarator) const;
    std::vector<Name> likely_names() const;
    Type ask_compiler(const Name& name);

    const Code& code_;
    const Outline& outline_;
    std::map<Name, Type> known_;
    std::size_t spent_ = 0;
};

}  // namespace wf::reader
