#include "sim/generate/fused_run.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "sim/generate/path.hpp"
#include "sim/run/interpreter.hpp"

namespace wf::sim {
namespace {

GeneratedState& state_of(Interpreter& interpreter) {
    if (!interpreter.generated) interpreter.generated = std::make_shared<GeneratedState>(interpreter);
    return *interpreter.generated;
}

std::vector<std::span<const Op>> sections_of(const RunContext& context) {
    std::vector<std::span<const Op>> sections;
    const std::vector<Op>& ops = context.routine.ops;
    for (const Op* op = ops.data(); op != ops.data() + ops.size();) {
        const Op* const end = end_of_section(context, op);
        if (end != op) sections.emplace_back(op, end);
        op = std::max(end, op + 1);
    }
    return sections;
}

/// Those between its accesses.
std::vector<OpRun> arithmetic_runs_in(const RunContext& context, std::span<const Op> section) {
    std::vector<OpRun> runs;
    std::vector<const Op*> ops;
    for (const Op& op : section) {
        if (!is_access(op)) ops.push_back(&op);
        if (ops.empty() || (!is_access(op) && &op != &section.back())) continue;
        const Op* const end = ops.back() + 1;
        if (!std::ranges::all_of(ops, [](const Op* it) { return is_event(*it); })) runs.emplace_back(context, ops, end);
        ops.clear();
    }
    return runs;
}

std::set<const Op*> loop_starts_in(const Routine& routine) {
    std::set<const Op*> starts;
    for (const Op& op : routine.ops)
        for (const Op* const target : std::span(op.targets, op.target_count))
            if (target <= &op) starts.insert(target);
    return starts;
}

/// Generated accesses fill in no `KnownAddresses`, so none after their section may rely on them.
void forget_addresses(std::span<const Op> section, std::span<Op> later) {
    std::array<bool, address_slots> unknown{};
    for (const Op& op : section) unknown.at(op.address_slot) |= is_access(op);
    for (Op& op : later) {
        if (is_access(op) && std::exchange(unknown.at(op.address_slot), false)) op.repeats_address = false;
        if (ends_block(op) || std::ranges::count(unknown, true) == 0) return;
    }
}

}  // namespace

FusedRun::FusedRun(const Op& first) : first_(first), interpret_(first.run) {}
FusedRun::~FusedRun() = default;

const Op* FusedRun::run(Interpreter& interpreter) {
    const Op* next = nullptr;
    if (path_start_ && path_start_->run(interpreter, state_of(interpreter), next)) return next;
    return run_arithmetic(interpreter);
}

const Op* FusedRun::run_for_path(Interpreter& interpreter) {
    if (arithmetic_) arithmetic_->demand.forget();
    return run_arithmetic(interpreter);
}

const Op* FusedRun::run_arithmetic(Interpreter& interpreter) {
    if (!arithmetic_) return interpret_(interpreter, first_);
    Workspace& workspace = state_of(interpreter).workspace;
    const Circumstances circumstances = arithmetic_->read_inputs(interpreter, workspace.arguments);
    const Variant* variant = arithmetic_->find(circumstances);
    if (variant == nullptr && !arithmetic_->is_full() && arithmetic_->demand.is_high(interpreter))
        variant = arithmetic_->generate(circumstances, {});
    const Op* next = nullptr;
    if (variant != nullptr && variant->can_run(interpreter) &&
        variant->run(interpreter, workspace, {}, next) == Ending::done)
        return next;
    return interpret_(interpreter, first_);
}

void fuse_routine(DecodedKernel& program, Routine& routine, InstructionSet set, bool observed) {
    const RunContext context{program, routine, set, observed};
    const auto index_of = [&](const Op* op) { return static_cast<std::size_t>(op - routine.ops.data()); };
    const auto fused_at = [&](const Op* first) -> FusedRun& {
        Op& op = routine.ops[index_of(first)];
        if (op.fused == nullptr) op.fused = program.fused_runs.emplace_back(std::make_shared<FusedRun>(op)).get();
        return *op.fused;
    };
    const std::set<const Op*> loop_starts = loop_starts_in(routine);
    for (const std::span<const Op> section : sections_of(context)) {
        const std::size_t number = program.fused_runs.size();
        fused_at(section.data()).path_start_ =
            std::make_unique<PathStart>(context, section, number, loop_starts.contains(section.data()));
        forget_addresses(section, std::span(routine.ops).subspan(index_of(section.data()) + section.size()));
        for (OpRun& run : arithmetic_runs_in(context, section)) {
            FusedRun& fused = fused_at(run.ops.front());
            fused.arithmetic_ = std::make_unique<Variants>(std::move(run));
        }
    }
    for (Op& op : routine.ops)
        if (op.fused != nullptr)
            op.run = [](Interpreter& running, const Op& first) { return first.fused->run(running); };
}

void fuse_runs(DecodedKernel& program, bool observed) {
    // Asking the processor is slow in a virtual machine.
    if (const std::optional<InstructionSet> set = generated_instruction_set())
        for (Routine& routine : program.routines) fuse_routine(program, routine, *set, observed);
}

}  // namespace wf::sim
