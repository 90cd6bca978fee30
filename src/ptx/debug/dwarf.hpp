#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "ptx/module.hpp"

/// As much of DWARF 2 as NVRTC writes into PTX, where sections are text and addresses are labels.
namespace wf::ptx::dwarf {

enum class Tag : std::uint64_t {
    none = 0x00,
    array = 0x01,
    class_type = 0x02,
    enumeration = 0x04,
    parameter = 0x05,
    block = 0x0b,
    member = 0x0d,
    pointer = 0x0f,
    reference = 0x10,
    structure = 0x13,
    alias = 0x16,
    inheritance = 0x1c,
    subrange = 0x21,
    base_type = 0x24,
    const_type = 0x26,
    subprogram = 0x2e,
    variable = 0x34,
    volatile_type = 0x35,
    restrict_type = 0x37,
};

/// The unsigned ones come last.
enum class Encoding : std::uint64_t { boolean = 2, real = 4, signed_integer = 5, unsigned_integer = 7 };

/// One "debugging information entry". References are offsets into `.debug_info`, and keys of `Entries`.
struct Entry {
    Tag tag{};
    std::string name;
    std::string linkage_name;
    std::string symbol;  ///< The PTX variable that it is, unless it lives in registers or on the stack.
    std::string start_label;
    std::optional<std::uint64_t> type;
    std::optional<std::uint64_t> origin;  ///< What an inlined copy is a copy of, or the declaration of a definition.
    std::uint64_t byte_size = 0;
    Encoding encoding = Encoding::signed_integer;
    std::uint64_t count = 0;  ///< Of a subrange.
    std::uint64_t member_offset = 0;
    bool is_bit_field = false;
    std::vector<std::string> registers;  ///< That hold the variable at one time or another.
    bool moves = false;                  ///< It has a list of locations rather than one.
    std::optional<std::int64_t> stack_offset;
    std::vector<std::uint64_t> children;
};

using Entries = std::map<std::uint64_t, Entry>;

/// Stops, keeping what it has, at anything that it does not know.
Entries read_entries(const Module& module);

/// Null if there is none.
const Entry* entry_at(const Entries& entries, std::optional<std::uint64_t> offset);
/// The type of a variable or a member, or what a pointer or an array is of. It looks through `typedef`, `const` and
/// the like. Null if there is none.
const Entry* type_of(const Entries& entries, const Entry& entry);
inline bool is_pointer(const Entry& type) { return type.tag == Tag::pointer || type.tag == Tag::reference; }

}  // namespace wf::ptx::dwarf
