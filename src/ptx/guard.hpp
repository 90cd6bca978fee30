#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <vector>

#include "launch/executor.hpp"
#include "ptx/module.hpp"

namespace wf::ptx {

/// Loads guarded PTX on the plain executor, for one that needs to know what it was made from.
using LoadGuarded = std::function<std::unique_ptr<wf::Module>(std::string_view guarded, std::string_view original)>;

/// Runs PTX with checks written into it, so that a mistake which would lose CUDA or hang the card becomes a Fault.
///
/// - An access out of bounds or misaligned is dropped, with its neighbours through the same pointer. Each thread
///   reports its last one, so `Fault::count` counts threads.
/// - A thread ends when a loop outlasts the deadline, when its stack runs out, and at `assert` and `trap`. The
///   hardware counts it as having reached every barrier, so the rest of its block ends too.
/// - A warp ends with a `deadlock` if its lanes all wait for each other, but in different ways.
/// - A generated kernel's accesses have no guard if they are proven to be inside their buffers, for that launch.
/// - `printf` goes to `RunReport::printed`.
///
/// `plain` runs the rewritten PTX, and must outlive the result. What cannot be made safe is refused as `unsupported`.
std::unique_ptr<Executor> with_guards(Executor& plain, double deadline_seconds, LoadGuarded load = {});

/// Whether a thread's time may depend on more than the length of the code: it can loop, recurse or sleep. The few turns
/// within a precise sine do not count.
bool has_open_loop(const Module& module);

/// The stack that each thread needs, or 0 if no call can repeat: the assembler works that case out by itself.
std::size_t recursion_stack_bytes(const Module& module);

/// For each of a kernel's parameters, whether its code is seen never to store through it.
std::vector<bool> unwritten_parameters(const Module& module, const Function& kernel);

}  // namespace wf::ptx
