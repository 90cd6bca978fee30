#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "ptx/guard/pointers.hpp"

namespace wf::ptx::guard {

/// Finds the loops without a branch inside that provably take just a few turns. Every precise `sinf` and `cosf` holds
/// one, and guarding it would be half of what the guards add to the assembler's time.
class CountedLoops {
  public:
    explicit CountedLoops(const Function& function);

    /// Whether this is the backward jump of such a loop.
    bool closes_one(const Instruction& jump) const;
    /// Whether this access is in such a loop, and stays inside the variable `root` on every turn.
    bool stays_inside(const Instruction& access, const Root& root, const Pointers& pointers) const;

  private:
    struct Loop {
        const Instruction* head = nullptr;
        const Instruction* jump = nullptr;
        std::int64_t turns = 0;
    };

    /// A register that grows by the same amount in each turn.
    struct Stride {
        const Instruction* start = nullptr;  ///< What last assigns it before the loop.
        const Instruction* add = nullptr;
        std::int64_t step = 0;
    };

    std::optional<Stride> stride(const Loop& loop, const Operand& reg) const;
    std::optional<std::int64_t> count_turns(const Loop& loop) const;

    const std::vector<Instruction>& body_;
    std::vector<int> jumps_to_;  ///< For each instruction.
    std::vector<Loop> loops_;
};

}  // namespace wf::ptx::guard
