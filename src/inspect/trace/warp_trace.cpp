#include "inspect/trace/warp_trace.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "inspect/flow/flow_program.hpp"
#include "inspect/run/observed_run.hpp"
#include "inspect/source/line_roles.hpp"

namespace wf::inspect {
namespace {

/// `colour` of `colour.r`.
std::string_view whole_of(std::string_view name) { return name.substr(0, name.find_first_of(".[")); }

/// `-G` code often fills a struct from its last member, so the parts of one variable are put in their own order.
void insert_assignment(std::vector<Assignment>& into, const Assignment& newer) {
    const auto later_part = std::ranges::find_if(into, [&](const Assignment& any) {
        return whole_of(any.variable.name) == whole_of(newer.variable.name) &&
               any.variable.stack_offset > newer.variable.stack_offset;
    });
    into.insert(later_part, newer);
}

void merge_assignment(std::vector<Assignment>& into, const Assignment& newer) {
    const auto older = std::ranges::find(into, newer.variable.name,
                                         [](const Assignment& any) -> const std::string& { return any.variable.name; });
    if (older == into.end()) return insert_assignment(into, newer);
    older->variable = newer.variable;
    older->lanes |= newer.lanes;
    for_each_lane(newer.lanes, [&](int lane) { older->bits[lane] = newer.bits[lane]; });
}

/// `-G` code moves a struct a member at a time, in either order.
bool absorb_access(TracedAccess& into, const TracedAccess& next) {
    if (into.kind != next.kind || into.region != next.region || into.lanes != next.lanes) return false;
    const int lane = std::countr_zero(into.lanes);
    const bool below = next.offsets[lane] + next.size == into.offsets[lane];
    if (!below && into.offsets[lane] + into.size != next.offsets[lane]) return false;
    if (below) into.offsets = next.offsets;
    into.size += next.size;
    into.dropped |= next.dropped;
    return true;
}

/// Thrown to end the run once there is nothing more to record.
struct TraceComplete {};

class TraceProbe final : public Probe {
  public:
    explicit TraceProbe(WarpTrace& trace) : trace_(trace) {}

    bool watches(const ptx::Function& function, const ptx::Instruction& instruction) override {
        return active_ && !targets_of(function, instruction).empty();
    }

    void on_line(const sim::Step& step, std::uint32_t /*count*/) override {
        if (!follows(step)) return;
        const LineRole& role = roles_[watched.function(step)][index_of(step)];
        if (role.file == nullptr || role.line == 0) return;
        if (TraceStep* last = current();
            last != nullptr && last->file == role.file && last->line == role.line && last->depth == step.depth) {
            const bool new_round = !visited_.insert(step.instruction).second;
            if (in_expression_ ? !new_round : !new_round && step.lanes == last->lanes) {
                last->lanes |= step.lanes;
                return;
            }
        }
        if (trace_.steps.size() == WarpTrace::max_steps) {
            trace_.truncated = true;
            throw TraceComplete();
        }
        trace_.steps.push_back({role.file, role.line, step.depth, step.lanes, step.alive, index_of(step) == 0});
        if (index_of(step) == 0) shown_[step.depth].clear();
        visited_ = {step.instruction};
        in_expression_ = false;
    }

    void on_branch(const sim::Step& step, LaneMask taken) override {
        const LineRole& role = roles_[watched.function(step)][index_of(step)];
        if (!follows(step) || role.file == nullptr) return;
        in_expression_ = !role.chooses_statement && (in_expression_ || (taken != 0 && taken != step.lanes));
    }

    void after(const sim::Step& step) override {
        if (!follows(step) || current() == nullptr) return;
        for (const auto& [variable, operand] : targets_of(*step.function, *step.instruction)) {
            Assignment assignment{*variable, step.lanes, step.state->read(*operand)};
            if (merely_carries(step)) assignment.lanes &= changed_lanes(step.depth, assignment);
            if (assignment.lanes == 0) continue;
            merge_assignment(shown_[step.depth], assignment);
            merge_assignment(current()->assignments, assignment);
        }
    }

    void on_access(const sim::Step& step, const sim::Access& access) override {
        if (!follows(step) || current() == nullptr) return;
        const std::uint32_t region = access.region[std::countr_zero(step.lanes)];
        if (region != sim::Access::no_region && watched.regions[region].space == ptx::Space::constant) return;
        const TracedAccess traced{
            access.kind, region,       watched.touched(region), step.lanes, access.out_of_bounds | access.misaligned,
            access.size, access.offset};
        std::vector<TracedAccess>& accesses = current()->accesses;
        if (accesses.empty() || !absorb_access(accesses.back(), traced)) accesses.push_back(traced);
    }

    void on_sync(const sim::Step& step, const sim::Sync& sync) override {
        if (follows(step) && current() != nullptr && sync.kind == sim::Sync::Kind::block) current()->barrier = true;
    }

    void end_block(int /*worker*/, Dim3 block) override {
        if (active_ && block == trace_.block) throw TraceComplete();
    }

  private:
    using RunTarget = std::pair<const ptx::NamedValue*, const ptx::Operand*>;

    sim::Interest begin() override {
        active_ = watched.grid->launch == trace_.grid.launch;
        if (!active_) return {.parallel = true};
        roles_ = find_line_roles(*watched.module, *trace_.listing);
        names_ = ptx::read_debug_names(*watched.module);
        for (const ptx::Function& function : watched.module->functions) {
            std::vector<int>& counts = definitions_[&function];
            counts.resize(function.registers.size());
            for (const ptx::Instruction& instruction : function.body)
                if (instruction.opcode == "mov" && instruction.operands[0].kind == ptx::Operand::Kind::reg)
                    ++counts[instruction.operands[0].index];
        }
        return {.lines = true, .branches = true, .accesses = true, .syncs = true, .only_block = trace_.block};
    }

    bool follows(const sim::Step& step) const { return step.warp == trace_.warp; }
    TraceStep* current() { return trace_.steps.empty() ? nullptr : &trace_.steps.back(); }

    /// Where paths meet, the compiler passes a variable on through a register that each of them assigns.
    bool is_junction(const ptx::Function& function, const ptx::Operand& operand) const {
        return operand.kind == ptx::Operand::Kind::reg && definitions_.at(&function)[operand.index] > 1;
    }

    bool merely_carries(const sim::Step& step) const {
        return step.instruction->opcode == "mov" && is_junction(*step.function, step.instruction->operands[1]);
    }

    LaneMask changed_lanes(int depth, const Assignment& assignment) {
        LaneMask changed = assignment.lanes;
        for (const Assignment& shown : shown_[depth]) {
            if (shown.variable.name != assignment.variable.name) continue;
            for_each_lane(shown.lanes, [&](int lane) {
                changed &= shown.bits[lane] == assignment.bits[lane] ? ~lane_bit(lane) : changed;
            });
        }
        return changed;
    }

    /// The variables that the instruction assigns, and the operands that then hold their values.
    std::vector<RunTarget> targets_of(const ptx::Function& function, const ptx::Instruction& instruction) const {
        const ptx::FunctionNames& names =
            names_[static_cast<std::size_t>(&function - watched.module->functions.data())];
        std::vector<RunTarget> targets;
        if (instruction.operands.empty() || instruction.opcode == "call" ||
            trace_.listing->file_of(*watched.module, instruction.position) == nullptr)
            return targets;
        if (instruction.opcode != "st") {
            for (const ptx::Operand& part : parts_of(instruction.operands[0])) {
                const auto named =
                    part.kind == ptx::Operand::Kind::reg ? names.registers.find(part.index) : names.registers.end();
                if (named != names.registers.end() && !is_junction(function, part))
                    targets.emplace_back(&named->second, &part);
            }
        } else if (instruction.address()->elements[0].name == "%SP") {
            std::int64_t offset = instruction.address()->offset;
            for (const ptx::Operand& part : parts_of(instruction.operands[1])) {
                const auto named = names.stack.find(offset);
                if (named != names.stack.end() && named->second.type.bytes == size_of(instruction.type()))
                    targets.emplace_back(&named->second, &part);
                offset += size_of(instruction.type());
            }
        }
        return targets;
    }

    WarpTrace& trace_;
    bool active_ = false;
    LineRoles roles_;
    std::vector<ptx::FunctionNames> names_;
    std::map<const ptx::Function*, std::vector<int>> definitions_;
    std::map<int, std::vector<Assignment>> shown_;  ///< By depth.
    std::set<const ptx::Instruction*> visited_;     ///< Within the current step.
    bool in_expression_ = false;                    ///< Lanes have parted within `?:` or `&&`, which is no new step.
};

}  // namespace

std::optional<std::size_t> WarpTrace::next_at(int line, std::size_t from) const {
    for (std::size_t index = from + 1; index < steps.size(); ++index)
        if (steps[index].line == line && steps[index].in_main_file()) return index;
    return std::nullopt;
}

std::vector<Assignment> WarpTrace::variables_after(std::size_t step) const {
    const int depth = steps[step].depth;
    std::size_t first = step;
    while (first > 0 && !(steps[first].depth == depth && steps[first].starts_function)) --first;
    std::vector<Assignment> variables;
    for (const TraceStep& earlier : std::span(steps).subspan(first, step - first + 1))
        if (earlier.depth == depth)
            for (const Assignment& assignment : earlier.assignments) merge_assignment(variables, assignment);
    return variables;
}

WarpTrace trace_warp(std::shared_ptr<const LaunchSequence> sequence, ThreadId thread, const std::stop_token& stop) {
    const Numbering numbering(*sequence);
    const ThreadPlace place = numbering.place(thread);
    WarpTrace trace{.declarations = std::make_shared<const Declarations>(*sequence),
                    .listing = std::make_shared<const Listing>(*sequence),
                    .grid = *place.grid,
                    .block = place.block(),
                    .warp = place.warp()};
    trace.sequence = std::move(sequence);
    TraceProbe probe(trace);
    try {
        // Under a shuffle, the values must be those that made the picture.
        observe(*trace.sequence, Replay::Code::debug, {&probe}, stop, {.shuffle = trace.sequence->shuffle});
    } catch (const TraceComplete&) {
        return trace;
    }
    return trace;
}

}  // namespace wf::inspect
