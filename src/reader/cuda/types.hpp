#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "launch/element_type.hpp"
#include "reader/cuda/outline.hpp"
#include "scene/control.hpp"

namespace wf::reader {

/// How a type lies in device memory. For a pointer, all but `pointers` describes what it points to.
struct Type {
    std::size_t bytes = 0;  ///< 0 if we cannot tell.
    std::size_t alignment = 1;
    int pointers = 0;
    bool is_const = false;
    bool holds_pointer = false;
    std::vector<Member> fields;  ///< Only the first of them, in a large type.

    /// Whether it is one scalar or vector.
    bool is_plain() const { return fields.size() == 1 && fields[0].path.empty(); }
};

/// Works out layouts from the source, since PTX keeps neither names nor members.
class Types {
  public:
    using Evaluate = std::function<std::optional<double>(Tokens)>;

    Types(const Outline& outline, Evaluate evaluate) : outline_(outline), evaluate_(std::move(evaluate)) {}

    Type of(Tokens words);
    /// With its stars, and with its extents unless it is a pointer.
    Type of(const Declarator& declarator);

    /// Template parameters, and what they stand for.
    std::map<std::string, std::string, std::less<>> aliases;

  private:
    Type of_name(std::string_view name);
    Type of_record(const Item& record);

    const Outline& outline_;
    Evaluate evaluate_;
    int depth_ = 0;
    int steps_ = 0;
};

}  // namespace wf::reader
