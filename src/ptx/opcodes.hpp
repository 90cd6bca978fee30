#pragma once

#include <algorithm>
#include <initializer_list>
#include <string_view>

#include "ptx/module.hpp"

namespace wf::ptx {

inline bool is_one_of(const Instruction& instruction, std::initializer_list<std::string_view> opcodes) {
    return std::ranges::find(opcodes, instruction.opcode) != opcodes.end();
}

inline bool transfers_control(const Instruction& instruction) {
    return is_one_of(instruction, {"bra", "brx", "call", "ret", "exit", "trap", "brkpt"});
}

/// Whether threads may wait for each other there: the threads of a block, or the lanes of a warp.
inline bool synchronises(const Instruction& instruction) {
    return is_one_of(instruction, {"bar", "barrier", "shfl", "vote", "match"});
}

/// Whether its address operand is the handle of a texture or a surface, and coordinates.
inline bool takes_handle(const Instruction& instruction) {
    return is_one_of(instruction, {"tex", "tld4", "txq", "suld", "sust", "suq"});
}

// What both executors say of a bad handle, and of coordinates outside a surface.
inline constexpr const char* bad_handle_message = "It uses a texture or a surface whose handle is not a valid one.";
inline constexpr const char* outside_surface_message =
    "It goes outside a surface. Keep to its rows and columns, and give x in bytes: x * sizeof(the texel).";

// What both executors say of a `trap`, and of a `brx` whose index is past its table.
inline constexpr const char* trap_message =
    "It reached a trap: `__trap()`, or code that the compiler knows cannot work, such as an atomic on a local "
    "variable.";
inline constexpr const char* no_case_message = "A switch has no case for this value.";

}  // namespace wf::ptx
