#include "sim/generate/planning.hpp"

#include <algorithm>
#include <map>
#include <ranges>
#include <utility>

#include "sim/run/handlers.hpp"

namespace wf::sim {
namespace {

using gates::Bits;

/// `mask & test`, in the order in which each of a few comparisons can act on the mask directly.
Bits both(Bits mask, Bits test) {
    const Node node = test.node();
    if (node.gate != Gate::bit_and) return mask & test;
    return mask & Bits{test.circuit, node.wires[0]} & Bits{test.circuit, node.wires[1]};
}

class Planner {
  public:
    Planner(const OpRun& run, Circumstances circumstances, std::span<const gates::AccessHabit> habits,
            PlannedRun& planned)
        : run_(run),
          circumstances_(circumstances),
          habits_(habits),
          plan_(planned.plan),
          circuit_(plan_.circuit),
          effects_(planned.effects),
          operations_(circuit_) {}

    void plan() {
        read_inputs();
        add_ops(plan_.quick, false);
        describe_outputs();
        if (effects_.loops) return plan_loop();
        add_results(plan_.quick, false);
        const auto may_be_missed = [](const AccessGroup& group) {
            return !group.uniform && group.pattern != Pattern::scattered;
        };
        if (std::ranges::none_of(plan_.groups, may_be_missed)) return;
        Pass& gathering = plan_.gathering.emplace();
        read_inputs();
        add_ops(gathering, true);
        add_results(gathering, true);
    }

  private:
    /// A row as the ops so far have left it.
    struct RowState {
        Bits value;
        bool uniform = true;
        bool merges = false;
    };

    bool starts_uniform(std::size_t input) const { return (circumstances_.uniform_inputs >> input & 1) != 0; }
    std::size_t output_number(std::size_t output) const { return run_.inputs.size() + output; }
    const RowState& predicate() const { return rows_.at(run_.end->in[0]); }
    Bits bits(Wire wire) { return {&circuit_, wire}; }

    RowState state_of(RowSlot slot) {
        const std::optional<Word> constant = run_.context.constant_in(slot);
        return constant ? RowState{bits(circuit_.constant(*constant))} : rows_.at(slot);
    }

    void read_inputs() {
        for (Word number = 0; number < run_.inputs.size(); ++number)
            rows_[run_.inputs[number]] = {bits(circuit_.input(number, starts_uniform(number))), starts_uniform(number)};
    }

    void add_ops(Pass& pass, bool gathers) {
        gates::Accesses accesses(plan_, operations_, gathers, habits_, circumstances_.several_blocks);
        NoteTaker notes(plan_, pass, effects_.notes);
        effects_.notices.clear();
        effects_.stores.clear();
        stored_.clear();
        WorkCounts& work = effects_.last_work = {};
        std::vector<Bits> in;
        for (std::size_t place = 0; const Op* const op : run_.ops) {
            const Op* const after = run_.op_after(place++);
            bool uniform = true;
            in.clear();
            if (is_event(*op) || (op->run == run_barrier && run_.context.observed))
                effects_.notices.push_back({op, notes.next()});
            for (const RowSlot slot : rows_read_by(*op)) {
                const RowState row = state_of(slot);
                in.push_back(row.value);
                if (is_event(*op)) notes.add(row.value, row.uniform);
                uniform = uniform && row.uniform;
            }
            std::array<Bits, 4> made;
            if (ends_block(*op)) {
                work.block_ops += op->cost;
                if (op->run == run_branch && op->targets[0] != op->targets[1])
                    accesses.expect_none(after == op->targets[0] ? ~in[0] : in[0]);
            } else if (is_store(*op)) {
                add_store(*op, accesses, in);
                // A byte waits, since it may be joined with the next.
                if (op->access_size > 1) note_stores(notes);
            } else if (is_access(*op)) {
                ++work.loads;
                work.varying_words += uniform ? 0 : op->outputs;
                uniform = uniform && !accesses.is_next_per_block();
                made = accesses.add_load(*op, {in[0], in[1]});
            } else if (!is_event(*op)) {
                work.rounded_ops += op->inner != nullptr ? 1 : 0;
                std::ranges::copy(operations_.apply(*op, in), made.begin());
            }
            if (is_access(*op) && run_.context.observed) {
                const auto [group, places] = accesses.latest_places();
                effects_.notices.push_back({op, notes.next(), group});
                notes.add_places(places, plan_.groups[group]);
            }
            const bool merges = op->merges && circumstances_.merging;
            for (std::size_t index = 0; index < op->outputs; ++index)
                rows_[op->out.at(index)] = {made.at(index), uniform && !merges, merges};
        }
        accesses.add_checks_to(pass);
        note_stores(notes);
    }

    void note_stores(NoteTaker& notes) {
        for (std::size_t store = 0; store < stored_.size(); ++store) {
            if (stored_[store].empty()) continue;
            effects_.stores[store].first_note = notes.next();
            for (const Bits value : std::exchange(stored_[store], {})) notes.add(value, false);
        }
    }

    void add_store(const Op& op, gates::Accesses& accesses, std::span<const Bits> in) {
        const auto [group, offsets] = accesses.add_store(op, {in[0], in[1]});
        effects_.stores.push_back({&op, group, op.access_size, std::exchange(effects_.last_work, {})});
        stored_.emplace_back(in.begin() + 1, in.end()).front() = offsets;
        if (effects_.stores.size() >= sizeof(Word)) join_bytes();
    }

    /// As in `rgba[i] = r; rgba[i + 1] = g; ...`. No lane's bytes may lie partly over another's, or the order would
    /// matter.
    void join_bytes() {
        const std::span stores = std::span(effects_.stores).last<sizeof(Word)>();
        const std::span rows = std::span(stored_).last<sizeof(Word)>();
        for (std::int64_t constant = stores[0].op->immediate; const CheckedStore& store : stores)
            if (store.size != 1 || store.group != stores[0].group || store.op->immediate != constant++) return;
        if (!plan_.groups[stores[0].group].words_apart) return;
        rows[0][1] = pack_bytes(rows[0][1], rows[1][1], rows[2][1], rows[3][1]);
        stores[0].size = sizeof(Word);
        for (std::size_t later = 1; later < stores.size(); ++later) {
            stores[later].size = 0;
            rows[later].clear();
        }
    }

    void describe_outputs() {
        effects_.gives_mask = run_.decides_branch && !predicate().uniform;
        // One turn must leave the rows as it found them, uniform or not.
        effects_.loops = effects_.gives_mask && run_.loop_target;
        for (std::size_t number = 0; number < run_.inputs.size(); ++number)
            if (rows_.at(run_.inputs[number]).uniform != starts_uniform(number)) effects_.loops = false;
        const bool may_fail_late = plan_.quick.doubt || !plan_.quick.pointers.empty();
        for (const RowSlot slot : run_.outputs) {
            const RowState& row = rows_.at(slot);
            const bool only_mask = effects_.gives_mask && slot < 0 && slot == run_.end->in[0];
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
            return bits(variable);
        };
        const Bits inside = add_carry(circuit_.add(Gate::active));
        const Bits began = add_carry(Circuit::zero);
        pass.carries[1].next = settled(inside);
        pass.masks = {inside.wire, began.wire};

        read_inputs();
        std::vector<std::pair<RowSlot, bool>> carried;
        for (std::size_t number = 0; number < run_.outputs.size(); ++number) {
            const RowSlot slot = run_.outputs[number];
            const bool is_input = holds(run_.inputs, slot);
            const bool is_kept = run_.is_read_after_loop(slot);
            if (!is_input && !is_kept) continue;
            rows_[slot].value = add_carry(is_input ? rows_[slot].value.wire : Circuit::zero);
            pass.results.push_back({rows_[slot].value.wire, output_number(number), true});
            carried.emplace_back(slot, is_kept);
        }
        add_ops(pass, false);
        for (std::size_t number = 2; const auto& [slot, is_kept] : carried) {
            Carry& carry = pass.carries[number++];
            const Bits value = rows_.at(slot).value;
            carry.next = settled(is_kept ? either(inside, value, bits(carry.variable)) : value);
        }
        pass.carries[0].next = settled(both(inside, run_.loop_target == 0 ? predicate().value : ~predicate().value));
    }

    const OpRun& run_;
    const Circumstances circumstances_;
    const std::span<const gates::AccessHabit> habits_;
    Plan& plan_;
    Circuit& circuit_;
    Effects& effects_;
    gates::Operations operations_;
    std::map<RowSlot, RowState> rows_;
    std::vector<std::vector<Bits>> stored_;  ///< For each store, its offsets and its words, until they are noted.
};

}  // namespace

PlannedRun plan_run(const OpRun& run, Circumstances circumstances, std::span<const gates::AccessHabit> habits) {
    PlannedRun planned{Plan(run.context.set), {}};
    Planner(run, circumstances, habits, planned).plan();
    return planned;
}

}  // namespace wf::sim
