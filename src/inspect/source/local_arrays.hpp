#pragma once

#include <unordered_map>

#include "ptx/debug/names.hpp"

namespace wf::inspect {

/// The array that a load or a store means to stay within. A thread's arrays lie side by side on its stack, so the
/// address alone cannot tell a step past one from a step into the next.
struct ArrayAccess {
    ptx::LocalArray array;
    const ptx::Operand* stack_pointer = nullptr;
    std::int64_t start = 0;  ///< From the stack pointer.
};

using ArrayAccesses = std::unordered_map<const ptx::Instruction*, ArrayAccess>;

/// The loads and stores of a `-G` module whose address is a local array's plus something. A pointer that is passed to a
/// function, or assigned more than once, is not followed.
ArrayAccesses find_array_accesses(const ptx::Module& module);

}  // namespace wf::inspect
