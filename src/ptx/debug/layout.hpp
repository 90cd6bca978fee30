#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "launch/array.hpp"
#include "ptx/debug/dwarf.hpp"

namespace wf::ptx {

/// A pointer within a struct.
struct HeldPointer {
    std::string path;  ///< As `Member::path`.
    std::size_t offset = 0;
};

/// How the compiler laid a type out.
struct Layout {
    /// Arrays within it are flattened, as `.corners[2]`. Pointers and bit-fields take up room, but are no members.
    ElementType element{.bytes = 0};
    bool holds_pointer = false;
    std::string bit_field;              ///< The name of its first, if it has any.
    std::vector<HeldPointer> pointers;  ///< Of a large type, only the first.
};

/// Of the type with that entry. Its size is 0 if it has none, as for `void` or a struct that is only declared.
Layout layout_of(const dwarf::Entries& entries, const dwarf::Entry* type);

/// A variable of that type: the extents of an array are its shape, and what is left is its element.
Array array_of(const dwarf::Entries& entries, std::string name, const dwarf::Entry* type);

}  // namespace wf::ptx
