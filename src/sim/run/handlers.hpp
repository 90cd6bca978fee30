#pragma once

#include <cstdint>

#include "sim/program.hpp"

namespace wf::sim {

// Everything that an op can do, besides the SIMD operations. Each comment lists the op's inputs; one of 64 bits is two.

// Arithmetic.
const Op* run_scalar(Machine& machine, const Op& op);   ///< Four of 64 bits.
const Op* run_rounded(Machine& machine, const Op& op);  ///< Runs `inner` in the mode's rounding.
const Op* run_clock(Machine& machine, const Op& op);    ///< Counts work, so it is repeatable.
const Op* run_timer(Machine& machine, const Op& op);    ///< Real nanoseconds.
const Op* run_active_mask(Machine& machine, const Op& op);

// Memory. The address is generic, and `immediate` is added to it.
enum class Atomic : std::uint8_t { add, min, max, inc, dec, bit_and, bit_or, bit_xor, exch, cas };
enum class Ordering : std::uint8_t { weak, polled };  ///< `polled` is volatile or stronger: threads may signal by it.

const Op* run_load(Machine& machine, const Op& op);           ///< Address.
const Op* run_store(Machine& machine, const Op& op);          ///< Address, words.
const Op* run_atomic(Machine& machine, const Op& op);         ///< Address, two of 64 bits.
const Op* run_stack_address(Machine& machine, const Op& op);  ///< Of byte `immediate` of this call's stack.
const Op* run_fence(Machine& machine, const Op& op);
const Op* run_print(Machine& machine, const Op& op);  ///< The format's address and the values' address.

// Control. These end a block of ops.
const Op* run_jump(Machine& machine, const Op& op);
const Op* run_branch(Machine& machine, const Op& op);  ///< A predicate; the first target is for true.
const Op* run_switch(Machine& machine, const Op& op);  ///< An index among `immediate` targets.
const Op* run_call(Machine& machine, const Op& op);    ///< The function's address.
const Op* run_return(Machine& machine, const Op& op);
const Op* run_exit(Machine& machine, const Op& op);
const Op* run_trap(Machine& machine, const Op& op);
const Op* run_failed_assertion(Machine& machine, const Op& op);  ///< The address of the condition's text.
const Op* run_unsupported(Machine& machine, const Op& op);

// Synchronisation. These end a block of ops too.
enum class Barrier : std::uint8_t { sync, arrive, count, all, any };
// clang-format off
enum class Exchange : std::uint8_t {
    sync, shuffle_up, shuffle_down, shuffle_butterfly, shuffle_index, vote_all, vote_any, vote_uniform, ballot,
    match_any, match_all
};
// clang-format on

const Op* run_barrier(Machine& machine, const Op& op);  ///< Its number, a thread count or 0, a predicate.
/// The mask of members, a value of 64 bits, and a shuffle's lane and clamp.
const Op* run_exchange(Machine& machine, const Op& op);

// Events, which only an observed program has.
const Op* run_line_event(Machine& machine, const Op& op);  ///< For `immediate` instructions.
const Op* run_before_event(Machine& machine, const Op& op);
const Op* run_after_event(Machine& machine, const Op& op);
const Op* run_branch_event(Machine& machine, const Op& op);  ///< A predicate or, if `immediate` is 1, an index.
const Op* run_return_event(Machine& machine, const Op& op);

}  // namespace wf::sim
