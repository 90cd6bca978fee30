#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "inspect/flow/controlling_branches.hpp"
#include "inspect/flow/flow_program.hpp"

namespace wf::inspect {

/// What following sources takes at an instruction, beyond its `FlowStep`s.
enum class SourceRole : std::uint8_t {
    plain,
    load,  ///< A fetch from a texture too.
    store,
    atomic,
    select,  ///< Only the operand that it chooses counts.
    shuffle,
    warp_vote,
    block_vote,
};

/// What a branch's condition decides.
struct BranchEffects {
    std::uint32_t meeting = 0;    ///< The instruction where its sides meet again.
    std::vector<FlagSlot> slots;  ///< Those that one of its sides may write, for use after that.
    /// The stores that it guards whose address is also loaded from before it, as in `if (b > s[i]) s[i] = b;`.
    std::vector<const ptx::Instruction*> replacements;
};

/// One function, ready for following the sources of its values.
class SourceFunction {
  public:
    SourceFunction(const ptx::Function& code, FlowFunction flow);

    const ptx::Function& code() const { return *code_; }
    const FlowFunction& flow() const { return flow_; }
    SourceRole role(std::size_t instruction) const { return roles_[instruction]; }
    /// Worked out at the first call, since few branches depend on memory. The result never moves.
    const BranchEffects& effects_of(std::uint32_t branch);

  private:
    /// For each instruction, whether it runs on only some of the branch's sides.
    std::vector<bool> sides_of(std::uint32_t branch) const;

    const ptx::Function* code_;
    FlowFunction flow_;
    std::vector<SourceRole> roles_;
    ControllingBranches branches_;
    std::map<std::uint32_t, BranchEffects> effects_;
};

/// One for each function of the module.
std::vector<SourceFunction> translate_sources(const ptx::Module& module, const Listing& listing);

}  // namespace wf::inspect
