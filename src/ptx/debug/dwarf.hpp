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
    member = 0x0d,
    pointer = 0x0f,
    reference = 0x10,
    structure = 0x13,
    subrange = 0x21,
    base_type = 0x24,
    subprogram = 0x2e,
    variable = 0x34,
};

/// One "debugging information entry". References are offsets into `.debug_info`, and keys of `Entries`.
struct Entry {
    Tag tag{};
    std::string name;
    std::string start_label;
    std::optional<std::uint64_t> type;
    std::optional<std::uint64_t> origin;  ///< What an inlined copy is a copy of.
    std::uint64_t byte_size = 0;
    std::uint64_t encoding = 0;
    std::uint64_t count = 0;  ///< Of a subrange.
    std::uint64_t member_offset = 0;
    std::vector<std::string> registers;  ///< That hold the variable at one time or another.
    bool moves = false;                  ///< It has a list of locations rather than one.
    std::optional<std::int64_t> stack_offset;
    std::vector<std::uint64_t> children;
};

using Entries = std::map<std::uint64_t, Entry>;

/// Stops, keeping what it has, at anything that it does not know.
Entries read_entries(const Module& module);

}  // namespace wf::ptx::dwarf
