#pragma once

#include <bit>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "launch/array.hpp"
#include "ptx/module.hpp"

namespace wf::ptx {

/// How to read a value's bits.
struct ValueType {
    enum class Kind : std::uint8_t { signed_integer, unsigned_integer, boolean, real, pointer };

    Kind kind = Kind::signed_integer;
    std::uint32_t bytes = 4;
};

/// The float or the double that has those bits.
inline double to_real(std::uint64_t bits, std::uint32_t bytes) {
    return bytes == 8 ? std::bit_cast<double>(bits) : std::bit_cast<float>(static_cast<std::uint32_t>(bits));
}

/// As a learner would write it; empty for a pointer, whose address would mean nothing to them.
std::string format_value(ValueType type, std::uint64_t bits);

struct NamedValue {
    std::string name;  ///< `x`, `colour.r` or `weights[2]`.
    ValueType type;
    bool is_parameter = false;
    std::int64_t stack_offset = 0;  ///< Orders the parts of one struct or array.
};

/// An array on a thread's stack.
struct LocalArray {
    Array array;
};

/// The source's variables within one function of a `-G` program.
struct FunctionNames {
    std::map<std::uint32_t, NamedValue> registers;  ///< By index into `Function::registers`.
    std::map<std::int64_t, NamedValue> stack;       ///< By offset from `%SP`.
    std::map<std::int64_t, LocalArray> arrays;      ///< Likewise.
};

/// Reads the module's DWARF sections. The result is in the order of its functions; what cannot be read has no name.
std::vector<FunctionNames> read_debug_names(const Module& module);

}  // namespace wf::ptx
