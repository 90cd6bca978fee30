#pragma once

#include <cstddef>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "reader/cuda/types.hpp"

namespace wf::reader {

/// A few lines of CUDA that name one type. Their debug information says how it is laid out.
struct TypeProbe {
    /// They sort into the order in which they must be compiled.
    struct Declaration {
        enum class Kind { header, host_name, source };

        Kind kind = Kind::source;
        std::size_t token = 0;  ///< Where in the source it comes.
        std::size_t turn = 0;   ///< Among those at one token.
        std::string text;

        auto operator<=>(const Declaration&) const = default;
    };

    std::set<Declaration> declarations;
    std::string scope;  ///< As in `a::b::`.
    std::string type;
    /// It uses a texture or a surface. To the compiler that is an integer, but no number that we could pass is valid.
    bool names_handle = false;

    /// All that the layout depends on.
    std::string text() const;
};

// A compile takes about as long as half of a small scene's. So its answers are remembered, by the probe's text, for
// every reading in the process. These functions are thread-safe.

std::optional<Type> remembered_type(const TypeProbe& probe);
/// `others`, which are of the same source, go into the same compile and are remembered, unless they fail it.
Type compile_type(const TypeProbe& wanted, std::vector<TypeProbe> others);
/// How many compiles there have been so far.
std::size_t type_compiles();

/// The text within those namespaces.
std::string in_scope(const std::string& scope, const std::string& text);

}  // namespace wf::reader
