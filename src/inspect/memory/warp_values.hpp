#pragma once

#include <cstdint>
#include <vector>

#include "inspect/memory/source_code.hpp"
#include "inspect/memory/value_graph.hpp"
#include "inspect/run/probe.hpp"

namespace wf::inspect {

/// A value for each lane of a warp. Most registers hold indices, which no cell has a part in, and those cost nothing.
struct LaneValues {
    LaneMask lanes = 0;  ///< Those whose value is not 0. The other entries mean nothing.
    PerLane<ValueId> values{};

    ValueId operator[](int lane) const { return (lanes & lane_bit(lane)) != 0 ? values[lane] : 0; }
    void set(int lane, ValueId value) {
        values[lane] = value;
        lanes = value != 0 ? lanes | lane_bit(lane) : lanes & ~lane_bit(lane);
    }
    void assign(const LaneValues& from, LaneMask among);
    void join(const LaneValues& more, LaneMask among, ValueGraph& graph);
};

/// What the registers of one warp were computed from, and the conditions under which its lanes are running.
class WarpValues {
  public:
    explicit WarpValues(ValueGraph& graph) : graph_(&graph) {}

    /// A block begins.
    void start(SourceFunction& kernel);
    /// As `Observer::on_line`. The instructions are followed late, just before something needs their results.
    void begin_run(SourceFunction& function, const sim::Step& step, std::uint32_t count);
    /// Follows the run up to that instruction.
    void advance(std::size_t end);
    /// Follows the instruction that was reached, for those lanes, as if it had no guard.
    void follow(std::size_t instruction, LaneMask lanes);
    /// The caller sets the results of the instruction that was reached.
    void skip() { ++next_; }

    void branch(std::uint32_t instruction, const LaneValues& condition, LaneMask lanes);
    void call(const sim::Step& step, SourceFunction& callee);
    void leave(const sim::Step& step);

    SourceFunction& function() const { return *function_; }
    LaneValues& slot(FlagSlot index) { return frames_[depth_][index == slots::clean ? slots::discarded : index]; }
    /// For lanes that have waited, while others of the warp may have run elsewhere.
    LaneValues& slot_at(const sim::Step& step, const ptx::Operand& operand) {
        return frames_[step.depth][operand.kind == ptx::Operand::Kind::reg ? slot_of(operand) : slots::discarded];
    }
    /// What the registers in an operand hold, together.
    LaneValues read(const ptx::Operand& operand, LaneMask lanes);
    /// What decided that the lanes run the instruction.
    LaneValues control(const ptx::Instruction& instruction, LaneMask lanes);
    std::size_t bytes() const { return bytes_; }

  private:
    /// A branch on a value from memory, whose sides have not met again.
    struct OpenBranch {
        const BranchEffects* effects = nullptr;
        int depth = 0;
        ValueId condition = 0;
        ValueId control = 0;  ///< With the conditions of the branches around it.
    };

    void enter(int depth, const SourceFunction& function, LaneMask lanes);
    void close_branch(int lane);

    ValueGraph* graph_;
    std::vector<std::vector<LaneValues>> frames_;  ///< For each depth of calls. Each lane has its own part of them.
    PerLane<std::vector<OpenBranch>> open_;
    LaneMask controlled_ = 0;  ///< The lanes that have an open branch.
    std::size_t bytes_ = 0;

    // The run of instructions that has begun.
    SourceFunction* function_ = nullptr;
    std::size_t next_ = 0;
    std::size_t end_ = 0;
    LaneMask lanes_ = 0;
    int depth_ = 0;
};

}  // namespace wf::inspect
