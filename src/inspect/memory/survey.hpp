#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <stop_token>
#include <vector>

#include "inspect/run/numbering.hpp"
#include "launch/sequence.hpp"
#include "ptx/module.hpp"

namespace wf::inspect {

/// One element of one of a survey's arrays.
struct Cell {
    std::uint32_t array = 0;
    std::uint32_t element = 0;

    auto operator<=>(const Cell&) const = default;
};

/// How one launch uses an array that it is given, or a variable that its kernel touches.
struct ArrayUse {
    std::uint32_t array = 0;
    bool read = false;
    bool written = false;  ///< By a store or an atomic.
};

/// A buffer, or a `__device__`, `__constant__` or `__shared__` variable, in the source's own name, type and shape.
struct SurveyedArray : Array {
    ptx::Space space = ptx::Space::global;
    std::size_t shared_offset = 0;  ///< Where it starts in a block's shared memory, which decides its banks.
    /// The element at which a program's kernel gets its pointer. Indices count from the array's start all the same.
    std::size_t passed_from = 0;
};

class Rerunner;
struct SurveyedLaunch;

/// What one run of a launch sequence shows of its memory, and enough to run any one of its blocks again quickly. It
/// never changes, so threads share it freely.
class Survey {
  public:
    /// Runs the optimised code once, on every core. Throws SceneError and Cancelled.
    explicit Survey(std::shared_ptr<const LaunchSequence> sequence, const std::stop_token& stop = {});
    ~Survey();

    const LaunchSequence& sequence() const;
    const Numbering& numbering() const;
    const RunReport& report() const;

    /// The sequence's own arrays come first, with the same indices. No two have the same name.
    std::span<const SurveyedArray> arrays() const;
    /// The kernel's pointers in the order of its parameters, and then its variables in the order of their declarations.
    std::span<const ArrayUse> uses(std::size_t launch) const;

    /// The bytes of a global or constant array when that launch starts. One past the last launch gives them at the end.
    std::span<const std::byte> before(std::size_t launch, std::uint32_t array) const;
    /// For each element of a global array, the last thread of that launch to write it, or `no_thread`. Empty if the
    /// launch wrote none.
    std::span<const ThreadId> writers(std::size_t launch, std::uint32_t array) const;
    /// Whether the thread read or wrote any global or shared memory, or tried to.
    bool touches_memory(ThreadId thread) const;

    /// For `trace`.
    const SurveyedLaunch& launch(std::size_t index) const;
    Rerunner& rerunner() const;

  private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace wf::inspect
