#include "inspect/memory/warp_values.hpp"

#include <algorithm>

namespace wf::inspect {

void LaneValues::assign(const LaneValues& from, LaneMask among) {
    if ((lanes & ~among) == 0 && (from.lanes & among) != 0)
        values = from.values;
    else
        for_each_lane(from.lanes & among, [&](int lane) { values[lane] = from.values[lane]; });
    lanes = (lanes & ~among) | (from.lanes & among);
}

void LaneValues::join(const LaneValues& more, LaneMask among, ValueGraph& graph) {
    const LaneMask adding = more.lanes & among;
    if (adding == 0) return;
    if (lanes == 0) return assign(more, adding);
    // Neighbouring lanes often join the same two values, and then share the result.
    ValueId first = 0;
    ValueId second = 0;
    ValueId both = 0;
    for_each_lane(adding, [&](int lane) {
        if ((*this)[lane] != first || more.values[lane] != second) {
            first = (*this)[lane];
            second = more.values[lane];
            both = graph.join(first, second);
        }
        values[lane] = both;
    });
    lanes |= adding;
}

void WarpValues::start(SourceFunction& kernel) {
    function_ = &kernel;
    next_ = end_ = 0;
    for_each_lane(std::exchange(controlled_, 0), [&](int lane) { open_[lane].clear(); });
    enter(0, kernel, ~LaneMask{0});
}

void WarpValues::enter(int depth, const SourceFunction& function, LaneMask lanes) {
    if (std::cmp_greater_equal(depth, frames_.size())) frames_.resize(depth + 1);
    std::vector<LaneValues>& frame = frames_[depth];
    const std::size_t count = function.flow().slot_count;
    if (frame.size() < count) {
        bytes_ += (count - frame.size()) * sizeof(LaneValues);
        frame.resize(count);
    }
    for (LaneValues& values : std::span(frame).first(count)) values.lanes &= ~lanes;
}

void WarpValues::begin_run(SourceFunction& function, const sim::Step& step, std::uint32_t count) {
    advance(end_);
    function_ = &function;
    next_ = index_of(step);
    end_ = next_ + count;
    lanes_ = step.lanes;
    depth_ = step.depth;
    for_each_lane(controlled_ & lanes_, [&](int lane) {
        const std::vector<OpenBranch>& open = open_[lane];
        while (!open.empty() && open.back().depth == depth_ && open.back().effects->meeting == next_)
            close_branch(lane);
    });
}

void WarpValues::advance(std::size_t end) {
    for (; next_ < end; ++next_) {
        const ptx::Instruction& instruction = function_->code().body[next_];
        if (!instruction.guard) {
            follow(next_, lanes_);
        } else if (writes_first_operand(instruction)) {
            // The lanes that passed the guard have been followed. It chose the value of the others too.
            const LaneValues guard = read(*instruction.guard, lanes_);
            for (const ptx::Operand& result : parts_of(instruction.operands[0]))
                slot(slot_of(result)).join(guard, lanes_, *graph_);
        }
    }
}

void WarpValues::follow(std::size_t instruction, LaneMask lanes) {
    const FlowFunction& flow = function_->flow();
    if (const SourceRole role = function_->role(instruction); role == SourceRole::load || role == SourceRole::atomic) {
        // What is loaded is joined to this once the address is known.
        const ptx::Instruction& load = function_->code().body[instruction];
        if (!writes_first_operand(load)) return;
        const LaneValues address = read(*load.address(), lanes);
        for (const ptx::Operand& result : parts_of(load.operands[0])) {
            slot(slot_of(result)).assign(address, lanes);
            if (const FlagSlot bundle = flow.bundle_of(result); bundle != slots::clean)
                for (FlagSlot byte = 0; byte < size_of(load.type()); ++byte) slot(bundle + byte).assign(address, lanes);
        }
        return;
    }
    LaneValues* const frame = frames_[depth_].data();
    for (std::uint32_t index = flow.first_step[instruction]; index < flow.first_step[instruction + 1]; ++index) {
        const FlowStep& step = flow.steps[index];
        const std::span results(frame + step.to, step.width);
        if (((frame[step.a].lanes | frame[step.b].lanes | frame[step.c].lanes) & lanes) == 0) {
            for (LaneValues& result : results) result.lanes &= ~lanes;
            continue;
        }
        LaneValues all;
        for (const FlagSlot source : {step.a, step.b, step.c}) all.join(frame[source], lanes, *graph_);
        for (LaneValues& result : results) result.assign(all, lanes);
    }
}

LaneValues WarpValues::read(const ptx::Operand& operand, LaneMask lanes) {
    LaneValues all;
    all.assign(frames_[depth_][slot_of(operand)], lanes);
    for (const ptx::Operand& element : operand.elements) {
        if (element.elements.empty())
            all.join(frames_[depth_][slot_of(element)], lanes, *graph_);
        else
            all.join(read(element, lanes), lanes, *graph_);
    }
    return all;
}

LaneValues WarpValues::control(const ptx::Instruction& instruction, LaneMask lanes) {
    LaneValues all;
    for_each_lane(controlled_ & lanes, [&](int lane) { all.set(lane, open_[lane].back().control); });
    if (instruction.guard) all.join(read(*instruction.guard, lanes), lanes, *graph_);
    return all;
}

void WarpValues::branch(std::uint32_t instruction, const LaneValues& condition, LaneMask lanes) {
    const BranchEffects& effects = function_->effects_of(instruction);
    for_each_lane(condition.lanes & lanes, [&](int lane) {
        std::vector<OpenBranch>& open = open_[lane];
        const ValueId control = graph_->join(open.empty() ? 0 : open.back().control, condition[lane]);
        // A loop comes back to its branch while that is still open.
        for (auto other = open.rbegin();
             other != open.rend() && other->depth == depth_ && other->effects->meeting == effects.meeting; ++other) {
            if (other->effects != &effects) continue;
            other->condition =
                other->condition == open.back().control ? control : graph_->join(other->condition, condition[lane]);
            open.back().control = control;
            return;
        }
        open.push_back({&effects, depth_, condition[lane], control});
        controlled_ |= lane_bit(lane);
    });
}

void WarpValues::close_branch(int lane) {
    const OpenBranch closed = open_[lane].back();
    open_[lane].pop_back();
    if (open_[lane].empty()) controlled_ &= ~lane_bit(lane);
    for (const FlagSlot index : closed.effects->slots)
        slot(index).set(lane, graph_->join(slot(index)[lane], closed.condition));
}

void WarpValues::call(const sim::Step& step, SourceFunction& callee) {
    advance(index_of(step));
    const ptx::Function& code = callee.code();
    if (!code.defined) {
        for (FlagSlot byte = 0; byte < slots::returned_bytes; ++byte) slot(slots::returned + byte).lanes &= ~step.lanes;
        return;
    }
    enter(depth_ + 1, callee, step.lanes);
    const std::vector<ptx::Operand>& arguments = step.instruction->operands[2].elements;
    for (std::size_t index = 0; index < std::min<std::size_t>(arguments.size(), code.parameter_count); ++index) {
        if (arguments[index].kind != ptx::Operand::Kind::variable) continue;
        const LaneValues* const from = &frames_[depth_][function_->flow().variables[arguments[index].index]];
        LaneValues* const to = &frames_[depth_ + 1][callee.flow().variables[index]];
        const std::size_t size =
            std::min(code.variables[index].size, step.function->variables[arguments[index].index].size);
        for (std::size_t byte = 0; byte < size; ++byte) to[byte].assign(from[byte], step.lanes);
    }
}

void WarpValues::leave(const sim::Step& step) {
    advance(index_of(step));
    if (depth_ == 0) return;
    for_each_lane(controlled_ & step.lanes, [&](int lane) {
        while (!open_[lane].empty() && open_[lane].back().depth == depth_) close_branch(lane);
    });
    const ptx::Function& code = function_->code();
    if (code.result_count == 0) return;
    const LaneValues* const from = &frames_[depth_][function_->flow().variables[code.parameter_count]];
    const std::size_t size = std::min<std::size_t>(code.variables[code.parameter_count].size, slots::returned_bytes);
    for (std::size_t byte = 0; byte < size; ++byte)
        frames_[depth_ - 1][slots::returned + byte].assign(from[byte], step.lanes);
}

}  // namespace wf::inspect
