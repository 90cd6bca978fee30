#include "ptx/guard/waits.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "ptx/guard/writer.hpp"
#include "ptx/opcodes.hpp"

namespace wf::ptx::guard {
namespace {

constexpr std::uint32_t whole_warp = 0xffffffff;
/// Before Volta, a warp's lanes cannot wait at different instructions.
constexpr int first_with_independent_lanes = 70;

bool is_barrier(const Instruction& instruction) {
    return is_one_of(instruction, {"bar", "barrier"}) && !instruction.has("warp");
}

bool is_warp_sync(const Instruction& instruction) {
    return synchronises(instruction) && !is_barrier(instruction) && instruction.has("sync") &&
           !instruction.operands.empty();
}

/// Such a barrier waits for ever if one of those threads has ended.
bool counts_threads(const Instruction& barrier) { return barrier.operands.size() != (barrier.has("red") ? 3U : 1U); }

/// What a barrier works out from its threads' predicates; empty if nothing.
std::string_view reduction_of(const Instruction& barrier) {
    for (const std::string_view name : {"popc", "and", "or"}) {
        if (barrier.has(name)) return name;
    }
    return {};
}

/// Before a wait for the whole warp, its lanes compare the ways in which they are about to wait. They do so with one
/// and the same instruction, which meets its like anywhere in the code. `members` is null for a barrier, which is way
/// 0. If they disagree, they end.
std::string compare_ways(Writer& writer, const Instruction& wait, const Operand* members, std::size_t way) {
    const bool known = members == nullptr || members->kind == Operand::Kind::integer;
    if (members != nullptr && known && static_cast<std::uint32_t>(members->bits) != whole_warp) return {};
    const std::string past = fmt::format("$wf_agreed{}", &wait - writer.function.body.data());
    std::string code;
    if (wait.guard) code += fmt::format("@{} bra {};\n", predicate_text(*wait.guard, true), past);
    if (!known) {
        code += fmt::format("mov.b32 %wf_r0, {};\nsetp.ne.u32 %wf_p, %wf_r0, {};\n@%wf_p bra {};\n", members->name,
                            whole_warp, past);
    } else if (!wait.guard) {
        // A warp that is all here has nothing to compare, which is nearly always so.
        code +=
            fmt::format("activemask.b32 %wf_r0;\nsetp.eq.u32 %wf_p, %wf_r0, {};\n@%wf_p bra {};\n", whole_warp, past);
    }
    code += fmt::format("mov.u32 %wf_r1, {};\nmatch.all.sync.b32 %wf_r0|%wf_p, %wf_r1, {};\n", way, whole_warp);
    const Fault stuck{
        .kind = Fault::Kind::deadlock,
        .line = writer.module.user_line(wait),
        .message = members != nullptr
                       ? "It waits for the lanes in the mask 0xffffffff, and some of them are waiting somewhere else."
                       : "It waits at a barrier, while other lanes of its warp wait for it somewhere else."};
    return code + writer.halt("@!%wf_p", stuck) + past + ":\n";
}

/// Barriers that wait for the whole block can all be the same one, and a count stands for every reduction. Unlike
/// `bar`, `barrier` does not let the assembler assume that a warp's lanes all arrive together.
std::string common_barrier(const Instruction& barrier, bool counts) {
    const std::string condition = condition_of(barrier);
    if (!counts) return condition + " barrier.sync 0;";
    const std::string_view reduction = reduction_of(barrier);
    if (reduction.empty())
        return fmt::format("mov.pred %wf_p, 0;\n{} barrier.red.popc.u32 %wf_r0, 0, %wf_p;", condition);
    const std::string_view finish = reduction == "popc"  ? "mov.u32 {}, %wf_r0;"
                                    : reduction == "and" ? "setp.eq.u32 {}, %wf_r0, 0;"
                                                         : "setp.ne.u32 {}, %wf_r0, 0;";
    return fmt::format("{0} barrier.red.popc.u32 %wf_r0, 0, {1};\n{0} {2}", condition,
                       predicate_text(barrier.operands[2], reduction == "and"),
                       fmt::format(fmt::runtime(finish), barrier.operands[0].name));
}

}  // namespace

Waits::Waits(const Module& module) {
    std::set<std::pair<std::string_view, std::uint64_t>> barriers;
    for (const Function& function : module.functions) {
        for (const Instruction& instruction : function.body) {
            if (is_barrier(instruction) && !counts_threads(instruction)) {
                const Operand& number = instruction.operands[instruction.has("red") ? 1 : 0];
                barriers.emplace(reduction_of(instruction), number.bits);
                barriers_differ |= number.kind != Operand::Kind::integer;
            } else if (is_warp_sync(instruction) && std::ranges::count(in_warps, instruction.spelling()) == 0) {
                in_warps.push_back(instruction.spelling());
            }
        }
    }
    barriers_differ |= barriers.size() > 1;
    warps_differ =
        module.architecture >= first_with_independent_lanes && in_warps.size() + (barriers.empty() ? 0 : 1) > 1;
}

void guard_waits(Writer& writer, const Waits& waits) {
    for (const Instruction& wait : writer.function.body) {
        if (is_barrier(wait)) {
            if (counts_threads(wait)) writer.refuse(wait, "a barrier for a number of threads");
            if (waits.warps_differ) writer.splice.insert(wait.extent.begin, compare_ways(writer, wait, nullptr, 0));
            if (waits.warps_differ || waits.barriers_differ) {
                writer.splice.replace(wait.extent, common_barrier(wait, waits.barriers_differ || wait.has("red")));
            }
        } else if (waits.warps_differ && is_warp_sync(wait)) {
            const auto way = 1 + (std::ranges::find(waits.in_warps, wait.spelling()) - waits.in_warps.begin());
            writer.splice.insert(wait.extent.begin, compare_ways(writer, wait, &wait.operands.back(), way));
        }
    }
}

}  // namespace wf::ptx::guard
