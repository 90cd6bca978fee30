#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "core/scalar.hpp"

namespace wf {

/// A scalar or a short vector within a type.
struct Member {
    std::string path;  ///< Such as `.centre`; empty if it is the whole type.
    Scalar scalar = Scalar::i32;
    int components = 1;
    std::size_t offset = 0;

    bool operator==(const Member&) const = default;
};

/// What one element of an array is: a number, a short vector such as `float4`, or a plain struct of those.
struct ElementType {
    std::size_t bytes = 1;
    std::vector<Member> members;  ///< Empty if only the size is known. Of a large struct, only the first.

    static ElementType of(Scalar scalar, int components = 1) {
        return {bytes_of(scalar) * static_cast<std::size_t>(components),
                {{.scalar = scalar, .components = components}}};
    }

    /// What the byte at that offset into an element belongs to; null for padding.
    const Member* member_at(std::size_t offset) const;
    /// Each component of each member of the element that starts there.
    std::vector<double> numbers(const std::byte* element) const;

    bool operator==(const ElementType&) const = default;
};

/// As CUDA spells it, such as `float4`; `struct` for any struct.
std::string to_string(const ElementType& type);

}  // namespace wf
