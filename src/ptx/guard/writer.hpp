#pragma once

#include <cstdint>
#include <set>
#include <string>

#include "ptx/guard/counted_loops.hpp"
#include "ptx/guard/pointers.hpp"
#include "ptx/guard/sites.hpp"
#include "ptx/guard/waits.hpp"
#include "ptx/splice.hpp"

namespace wf::ptx::guard {

/// Which of the helper functions a module turns out to need.
struct Helpers {
    bool reach = false;
    bool callable = false;
    bool print = false;
};

/// What the parts of one function's rewrite share. The code that they write uses these registers:
///
/// - `%wf_site`: twice the number of the last site whose access was dropped, plus 1 if its evidence is the 64-bit
///   `%wf_offset` rather than `%wf_index`. Two guarded moves cost less than a branch, so it is reported on return.
/// - `%wf_halt`: the site that ends the thread, on a jump to `$wf_halt`.
/// - `%wf_report`, `%wf_area`, `%wf_launch`: see `Guarded`.
/// - `%wf_shared_low` and `_high`, `%wf_local_low` and `_high`: where those spaces have variables.
/// - `%wf_p`, `%wf_q`, `%wf_r0..`, `%wf_d0..`: scratch.
struct Writer {
    const Module& module;
    const Function& function;
    Pointers pointers;
    CountedLoops counted_loops;
    Splice& splice;
    Guarded& guarded;
    Helpers& helpers;
    double deadline_seconds = 0;
    bool recursive = false;

    std::set<const Instruction*> proven;  ///< The accesses of `Guarded::proof`.
    std::string declarations;
    std::string on_entry;
    bool drops = false;
    bool halts = false;
    bool uses_windows = false;

    std::size_t add(Site site);
    /// Ends the thread with that fault, where `condition` (such as `@%p`, or nothing) holds.
    std::string halt(std::string_view condition, Fault fault);
    [[noreturn]] void refuse(const Instruction& instruction, std::string_view what) const;
};

/// `%p` or `!%p`.
std::string predicate_text(const Operand& predicate, bool inverted = false);
/// `@%p`, `@!%p` or nothing.
std::string condition_of(const Instruction& instruction);

void guard_accesses(Writer& writer);
void guard_handles(Writer& writer);
void guard_loops(Writer& writer);
/// Barriers, and the instructions at which lanes of a warp wait for each other.
void guard_waits(Writer& writer, const Waits& waits);
/// Calls, returns, jump tables and traps.
void guard_calls(Writer& writer);

/// Sets `%wf_r0` to whether the launch may use `width` bytes at the generic address in `%wf_d1`.
std::string call_reach(Writer& writer, std::uint32_t width, bool may_be_constant);

/// Looks at the clock, and ends the thread if the deadline has passed.
std::string check_deadline(Writer& writer, int line);

/// Whether calls can nest without a bound.
bool can_recurse(const Module& module);
/// How far below the kernel's frame a function may start.
inline constexpr std::size_t stack_allowance = 8 * 1024;

/// Every function takes these after its own: the address of `__wf_context`, and the caller's local window.
inline constexpr std::string_view hidden_parameters =
    ".param .b64 __wf_context_at, .param .b64 __wf_callers_low, .param .b64 __wf_callers_high";
/// The registers that a kernel keeps in its local `__wf_context`, for the functions that it calls.
inline constexpr std::array<std::string_view, 5> context_registers{"%wf_report", "%wf_area", "%wf_launch",
                                                                   "%wf_shared_low", "%wf_shared_high"};

/// Declares the helpers after the module's header, and defines them at its end, where every name is known.
void write_helpers(const Module& module, const Helpers& helpers, Splice& splice, Guarded& guarded);
/// The characters of a string literal; empty if the variable is none.
std::string literal_text(const Variable& variable);

}  // namespace wf::ptx::guard
