#pragma once

#include <cstdint>

#include "sim/program.hpp"

namespace wf::sim {

// Everything that an op can do, besides the SIMD operations. Each comment lists the op's inputs; one of 64 bits is two.

// Arithmetic.
const Op* run_scalar(Interpreter& interpreter, const Op& op);   ///< Four of 64 bits.
const Op* run_rounded(Interpreter& interpreter, const Op& op);  ///< Runs `inner` in the mode's rounding.
const Op* run_clock(Interpreter& interpreter, const Op& op);    ///< Counts work, so it is repeatable.
const Op* run_timer(Interpreter& interpreter, const Op& op);    ///< Real nanoseconds.
const Op* run_active_mask(Interpreter& interpreter, const Op& op);

// Memory. The address is generic, and `immediate` is added to it.
enum class Atomic : std::uint8_t { add, min, max, inc, dec, bit_and, bit_or, bit_xor, exch, cas };
enum class Ordering : std::uint8_t { weak, polled };  ///< `polled` is volatile or stronger: threads may signal by it.

const Op* run_load(Interpreter& interpreter, const Op& op);           ///< Address.
const Op* run_store(Interpreter& interpreter, const Op& op);          ///< Address, words.
const Op* run_atomic(Interpreter& interpreter, const Op& op);         ///< Address, two of 64 bits.
const Op* run_stack_address(Interpreter& interpreter, const Op& op);  ///< Of byte `immediate` of this call's stack.
const Op* run_fence(Interpreter& interpreter, const Op& op);
const Op* run_print(Interpreter& interpreter, const Op& op);  ///< The format's address and the values' address.

const Op* run_allocate(Interpreter& interpreter, const Op& op);  ///< `malloc`: a size of 64 bits.
const Op* run_free(Interpreter& interpreter, const Op& op);      ///< Address.

// Textures and surfaces. The first input is a handle of 64 bits, and `Mode::variant` is the geometry.
enum class Geometry : std::uint8_t { line, plane, volume, layered_line, layered_plane, cube, layered_cube };
enum class SurfaceEdge : std::uint8_t { trap, clamp, zero };
/// x, y, z and the layer, of the type `Mode::source`. `immediate` is the channel to gather, or -1.
const Op* run_sample(Interpreter& interpreter, const Op& op);
/// x in bytes, y and z. Gives an address, and whether to use it. `immediate` is the `SurfaceEdge`.
const Op* run_surface_address(Interpreter& interpreter, const Op& op);
const Op* run_texture_size(Interpreter& interpreter, const Op& op);  ///< `immediate` is the axis.

// Control. These end a block of ops.
const Op* run_jump(Interpreter& interpreter, const Op& op);
/// A predicate; the first target is for true. `immediate` has a bit for each `BatchObserver` that watches it.
const Op* run_branch(Interpreter& interpreter, const Op& op);
const Op* run_switch(Interpreter& interpreter, const Op& op);  ///< An index among `immediate` targets.
const Op* run_call(Interpreter& interpreter, const Op& op);    ///< Its address, unless `immediate` is its index.
const Op* run_return(Interpreter& interpreter, const Op& op);
const Op* run_exit(Interpreter& interpreter, const Op& op);
const Op* run_trap(Interpreter& interpreter, const Op& op);
const Op* run_failed_assertion(Interpreter& interpreter, const Op& op);  ///< The address of the condition's text.
const Op* run_unsupported(Interpreter& interpreter, const Op& op);

// Synchronisation. These end a block of ops too.
enum class Barrier : std::uint8_t { sync, arrive, count, all, any };
// clang-format off
enum class Exchange : std::uint8_t {
    sync, shuffle_up, shuffle_down, shuffle_butterfly, shuffle_index, vote_all, vote_any, vote_uniform, ballot,
    match_any, match_all
};
// clang-format on

const Op* run_barrier(Interpreter& interpreter, const Op& op);  ///< Its number, a thread count or 0, a predicate.
/// The mask of members, a value of 64 bits, and a shuffle's lane and clamp.
const Op* run_exchange(Interpreter& interpreter, const Op& op);

// Events, which only an observed program has.
const Op* run_line_event(Interpreter& interpreter, const Op& op);  ///< For `immediate` instructions.
const Op* run_before_event(Interpreter& interpreter, const Op& op);
const Op* run_after_event(Interpreter& interpreter, const Op& op);
const Op* run_branch_event(Interpreter& interpreter, const Op& op);  ///< A predicate or, if `immediate` is 1, an index.
const Op* run_return_event(Interpreter& interpreter, const Op& op);

}  // namespace wf::sim
