#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "ptx/module.hpp"

namespace wf::ptx {

/// As indices into the function's body; none unless it is a jump.
std::vector<std::size_t> jump_targets(const Instruction& instruction);

/// The registers that the instruction may assign.
std::vector<const Operand*> assigned_registers(const Instruction& instruction);

/// For each register, the one instruction that assigns it. Null if several do, or none, or if that one has a guard.
std::vector<const Instruction*> only_assignments(const Function& function);

/// One of the two ways on from an instruction with a guard.
struct Way {
    std::size_t from = 0;
    bool guard_holds = true;
};

/// Which instructions of a function can follow which.
class Flow {
  public:
    explicit Flow(const Function& function);

    /// For each instruction, whether a thread can get there without ever going that way.
    std::vector<bool> reached_without(Way closed) const;

  private:
    struct Successors {
        std::vector<std::size_t> if_run;
        std::optional<std::size_t> if_skipped;
    };

    std::vector<Successors> successors_;
};

}  // namespace wf::ptx
