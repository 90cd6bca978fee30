#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "sim/generate/plan.hpp"

namespace wf::sim {

/// Nothing if no code is generated for this processor.
std::optional<InstructionSet> generated_instruction_set();

class Instructions;

/// A plan as a loop over the vectors that have an active lane.
class MachineCode {
  public:
    explicit MachineCode(const Plan& plan);
    MachineCode(MachineCode&&) = delete;
    ~MachineCode();

    /// False if the system allows no new code.
    bool exists() const { return function_ != nullptr; }
    Ending run(Arguments& arguments) const { return function_(&arguments); }
    std::span<const AccessGroup> groups() const { return groups_; }
    /// How many lanes it takes at a time.
    Word step_lanes() const { return step_lanes_; }

  private:
    class Assembler;

    InstructionSet set_;
    std::vector<AccessGroup> groups_;
    Word step_lanes_ = 0;
    std::unique_ptr<Instructions> code_;
    Ending (*function_)(Arguments*) = nullptr;
};

}  // namespace wf::sim
