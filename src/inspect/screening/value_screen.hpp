#pragma once

#include <vector>

#include "inspect/flow/flow_program.hpp"
#include "inspect/screening/screen.hpp"

namespace wf::inspect {

/// Makes sure that `FlowProbe` would have no value to follow: no NaN or infinity becomes a number, and nothing that it
/// minds is cut to fewer bits than it needs.
class ValueScreen final : public BatchProbe {
  public:
    explicit ValueScreen(FlowCode& flow) : flow_(flow) {}

    std::vector<const ptx::Operand*> wants_operands(const ptx::Function& function,
                                                    const ptx::Instruction& instruction) override;
    void on_operands(const sim::BatchStep& step, std::span<const sim::Row> words) override;

  private:
    sim::Interest begin() override;
    bool narrows_float(const ptx::Function& function, const Checkpoint& checkpoint) const;

    FlowCode& flow_;
    const std::vector<FlowFunction>* functions_ = nullptr;
    std::vector<std::vector<bool>> from_float_;
};

}  // namespace wf::inspect
