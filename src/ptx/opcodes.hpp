#pragma once

#include <algorithm>
#include <initializer_list>
#include <string_view>

#include "ptx/module.hpp"

namespace wf::ptx {

inline bool is_one_of(const Instruction& instruction, std::initializer_list<std::string_view> opcodes) {
    return std::ranges::find(opcodes, instruction.opcode) != opcodes.end();
}

}  // namespace wf::ptx
