#include "inspect/flow/controlling_branches.hpp"

#include <limits>
#include <ranges>
#include <set>
#include <utility>

#include "ptx/opcodes.hpp"

namespace wf::inspect {
namespace {

using RunList = std::vector<std::uint32_t>;
constexpr std::uint32_t no_run = std::numeric_limits<std::uint32_t>::max();

bool ends_run(const ptx::Instruction& instruction) {
    return transfers_control(instruction) && instruction.opcode != "call";
}

/// The instructions that may come next. The body's size stands for leaving the function.
RunList instructions_after(const ptx::Function& function, std::uint32_t index) {
    const ptx::Instruction& instruction = function.body[index];
    RunList next;
    if (instruction.guard || !ends_run(instruction)) next.push_back(index + 1);
    if (is_one_of(instruction, {"bra", "brx"})) {
        const ptx::Operand& target = instruction.operands.back();
        if (target.kind == ptx::Operand::Kind::label) next.push_back(target.index);
        for (const ptx::Operand& label : target.elements) next.push_back(label.index);
    } else if (ends_run(instruction)) {
        next.push_back(static_cast<std::uint32_t>(function.body.size()));
    }
    return next;
}

/// The runs from which the exit, which is the last, can be reached. Each comes before the one it was found from.
RunList order_from_exit(const std::vector<RunList>& successors) {
    std::vector<RunList> predecessors(successors.size());
    for (std::uint32_t run = 0; run < successors.size(); ++run)
        for (const std::uint32_t next : successors[run]) predecessors[next].push_back(run);
    RunList order;
    std::vector<bool> seen(successors.size());
    for (RunList path{static_cast<std::uint32_t>(successors.size() - 1)}; !path.empty();) {
        RunList& waiting = predecessors[path.back()];
        if (waiting.empty()) {
            order.push_back(path.back());
            path.pop_back();
            continue;
        }
        if (!seen[waiting.back()]) path.push_back(waiting.back());
        seen[waiting.back()] = true;
        waiting.pop_back();
    }
    return order;
}

/// For each run, the first that every path from it to the exit passes: where the two sides of its branch meet again.
RunList meeting_points(const std::vector<RunList>& successors) {
    const RunList order = order_from_exit(successors);
    RunList rank(successors.size());
    for (std::uint32_t place = 0; place < order.size(); ++place) rank[order[place]] = place;
    RunList meets(successors.size(), no_run);
    meets.back() = order.back();
    const auto common = [&](std::uint32_t one, std::uint32_t other) {
        while (one != other) {
            std::uint32_t& earlier = rank[one] < rank[other] ? one : other;
            earlier = meets[earlier];
        }
        return one;
    };
    for (bool changed = true; std::exchange(changed, false);) {
        for (const std::uint32_t run : order | std::views::reverse | std::views::drop(1)) {
            std::uint32_t point = no_run;
            for (const std::uint32_t next : successors[run])
                if (meets[next] != no_run) point = point == no_run ? next : common(point, next);
            changed = std::exchange(meets[run], point) != point || changed;
        }
    }
    return meets;
}

}  // namespace

ControllingBranches find_controlling_branches(const ptx::Function& function) {
    const auto size = static_cast<std::uint32_t>(function.body.size());
    std::set<std::uint32_t> ends{size};
    for (const auto& [label, index] : function.labels) ends.insert(index);
    for (std::uint32_t index = 0; index < size; ++index)
        if (ends_run(function.body[index])) ends.insert(index + 1);
    ends.erase(0);

    ControllingBranches branches;
    RunList lasts;
    for (const std::uint32_t end : ends) {
        branches.run_of.resize(end, static_cast<std::uint32_t>(lasts.size()));
        lasts.push_back(end - 1);
    }
    const auto exit = static_cast<std::uint32_t>(lasts.size());
    std::vector<RunList> successors(exit + 1);
    for (std::uint32_t run = 0; run < exit; ++run)
        for (const std::uint32_t next : instructions_after(function, lasts[run]))
            successors[run].push_back(next < size ? branches.run_of[next] : exit);

    const RunList meets = meeting_points(successors);
    branches.of_run.resize(exit);
    for (std::uint32_t run = 0; run < exit; ++run)
        for (std::uint32_t side : successors[run])
            for (; side != meets[run] && side < exit; side = meets[side]) branches.of_run[side].push_back(lasts[run]);
    for (std::uint32_t run = 0; run < exit; ++run)
        branches.meeting_after.push_back(meets[run] >= exit ? size : meets[run] == 0 ? 0 : lasts[meets[run] - 1] + 1);
    return branches;
}

}  // namespace wf::inspect
