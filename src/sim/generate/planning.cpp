#include "sim/generate/planning.hpp"

#include <map>

namespace wf::sim {
namespace {

using gates::Bits;

class Planner {
  public:
    Planner(const OpRun& run, Circumstances circumstances, std::span<const gates::LoadHabit> habits,
            PlannedRun& planned)
        : run_(run),
          circumstances_(circumstances),
          habits_(habits),
          plan_(planned.plan),
          circuit_(plan_.circuit),
          effects_(planned.effects),
          operations_(circuit_) {}

    void plan() {
        trace(plan_.quick, false);
        describe_outputs();
        if (effects_.loops) return plan_loop();
        add_results(plan_.quick, false);
        const auto may_be_missed = [](const LoadGroup& group) {
            return !group.uniform && group.pattern != Pattern::scattered;
        };
        if (std::ranges::none_of(plan_.groups, may_be_missed)) return;
        Pass& gathering = plan_.gathering.emplace();
        trace(gathering, true);
        add_results(gathering, true);
    }

  private:
    struct TracedRow {
        Bits value;
        bool uniform = true;
        bool merges = false;
    };

    bool starts_uniform(std::size_t input) const { return (circumstances_.uniform_inputs >> input & 1) != 0; }
    Bits input(std::size_t number) {
        return {&circuit_, circuit_.input(static_cast<Word>(number), starts_uniform(number))};
    }
    std::size_t output_number(std::size_t output) const { return run_.inputs.size() + output; }
    const TracedRow& predicate() const { return rows_.at(run_.end()->in[0]); }

    void trace(Pass& pass, bool gathers) {
        for (std::size_t number = 0; number < run_.inputs.size(); ++number)
            rows_[run_.inputs[number]] = {input(number), starts_uniform(number)};
        gates::Loads loads(plan_, operations_, gathers);
        trace_ops(loads);
        loads.add_checks_to(pass);
    }

    void trace_ops(gates::Loads& loads) {
        std::size_t load = 0;
        effects_.varying_load_words = 0;
        std::vector<Bits> in;
        for (const Op& op : run_.ops) {
            bool uniform = true;
            in.clear();
            for (const RowSlot slot : rows_read_by(op)) {
                const std::optional<Word> constant = run_.constant_in(slot);
                const TracedRow row = constant ? TracedRow{{&circuit_, circuit_.constant(*constant)}} : rows_.at(slot);
                in.push_back(row.value);
                uniform = uniform && row.uniform;
            }
            std::array<Bits, 4> made;
            if (op.vector != VectorOp::none) {
                std::ranges::copy(operations_.apply(op, in), made.begin());
            } else {
                made = loads.add(op, load, {in[0], in[1]}, habits_[load], circumstances_.several_blocks);
                effects_.varying_load_words += uniform ? 0 : op.outputs;
                uniform = uniform && !(habits_[load].shared && circumstances_.several_blocks);
                ++load;
            }
            const bool merges = op.merges && circumstances_.merging;
            for (std::size_t index = 0; index < op.outputs; ++index)
                rows_[op.out.at(index)] = {made.at(index), uniform && !merges, merges};
        }
    }

    void describe_outputs() {
        effects_.gives_mask = run_.decides_branch && !predicate().uniform;
        // One turn must leave the rows as it found them, uniform or not.
        effects_.loops = effects_.gives_mask && run_.loop_target;
        for (std::size_t number = 0; number < run_.inputs.size(); ++number)
            if (rows_.at(run_.inputs[number]).uniform != starts_uniform(number)) effects_.loops = false;
        const bool may_fail_late = !std::ranges::all_of(plan_.groups, &LoadGroup::uniform);
        for (const RowSlot slot : run_.outputs) {
            const TracedRow& row = rows_.at(slot);
            const bool only_mask = effects_.gives_mask && slot < 0 && slot == run_.end()->in[0];
            effects_.outputs.push_back({row.uniform, row.merges, only_mask,
                                        may_fail_late && !row.uniform && !only_mask && holds(run_.inputs, slot)});
        }
    }

    /// Every input and variable must have been read before the first is overwritten.
    Wire settled(Bits value) {
        const Node node = value.node();
        const bool may_change = node.gate == Gate::carried || (node.gate == Gate::input && !node.uniform);
        return may_change ? circuit_.add(Gate::copy, {value.wire}) : value.wire;
    }

    void add_results(Pass& pass, bool is_second) {
        if (effects_.gives_mask) pass.masks.push_back(predicate().value.wire);
        for (std::size_t number = 0; number < run_.outputs.size(); ++number) {
            const OutputRow& output = effects_.outputs[number];
            if (output.only_mask || (output.uniform && is_second)) continue;
            (output.uniform ? plan_.uniform_results : pass.results)
                .push_back({settled(rows_.at(run_.outputs[number]).value), output_number(number),
                            output.merges && !output.via_spare});
        }
    }

    /// Lanes that have left go on computing, but keep the values that are read after the loop.
    void plan_loop() {
        Pass& pass = plan_.quick;
        const auto add_carry = [&](Wire first) {
            const Wire variable = circuit_.add(Gate::carried, {}, static_cast<Word>(pass.carries.size()));
            pass.carries.push_back({variable, first});
            return Bits{&circuit_, variable};
        };
        const Bits inside = add_carry(circuit_.add(Gate::active));
        const Bits began = add_carry(circuit_.constant(0));
        pass.carries[1].next = settled(inside);
        pass.masks = {inside.wire, began.wire};

        for (std::size_t number = 0; number < run_.inputs.size(); ++number)
            rows_[run_.inputs[number]] = {input(number)};
        std::vector<std::pair<RowSlot, bool>> carried;
        for (std::size_t number = 0; number < run_.outputs.size(); ++number) {
            const RowSlot slot = run_.outputs[number];
            const bool is_input = holds(run_.inputs, slot);
            const bool is_kept = run_.is_read_after_loop(slot);
            if (!is_input && !is_kept) continue;
            rows_[slot].value = add_carry(is_input ? rows_[slot].value.wire : circuit_.constant(0));
            pass.results.push_back({rows_[slot].value.wire, output_number(number), true});
            carried.emplace_back(slot, is_kept);
        }
        gates::Loads no_loads(plan_, operations_, false);
        trace_ops(no_loads);
        for (std::size_t number = 2; const auto& [slot, is_kept] : carried) {
            Carry& carry = pass.carries[number++];
            const Bits value = rows_.at(slot).value;
            carry.next = settled(is_kept ? either(inside, value, {&circuit_, carry.variable}) : value);
        }
        const Bits goes_on = run_.loop_target == 0 ? predicate().value : predicate().value ^ inside.word(~Word{0});
        pass.carries[0].next = settled(inside & goes_on);
    }

    const OpRun& run_;
    const Circumstances circumstances_;
    const std::span<const gates::LoadHabit> habits_;
    Plan& plan_;
    Circuit& circuit_;
    Effects& effects_;
    gates::Operations operations_;
    std::map<RowSlot, TracedRow> rows_;
};

}  // namespace

PlannedRun plan_run(const OpRun& run, Circumstances circumstances, std::span<const gates::LoadHabit> habits) {
    PlannedRun planned{Plan(run.set), {}};
    Planner(run, circumstances, habits, planned).plan();
    return planned;
}

}  // namespace wf::sim
