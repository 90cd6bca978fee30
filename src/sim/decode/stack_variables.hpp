#pragma once

#include <cstdint>

#include "sim/decode/builder.hpp"

namespace wf::sim {

/// Keeps a function's whole stack in variables, in place of loads and stores. It does so only if every address on that
/// stack is a constant that goes nowhere else, and no path reads a byte before it is written. Returns whether it did.
/// The blocks must be as `simplify_flow` leaves them.
bool keep_stack_in_variables(Builder& builder, std::uint32_t stack_bytes);

}  // namespace wf::sim
