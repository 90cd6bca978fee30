#include "sim/generate/variant.hpp"

#include <algorithm>

#include "sim/generate/windows.hpp"
#include "sim/run/access.hpp"
#include "sim/run/control.hpp"
#include "sim/run/interpreter.hpp"

namespace wf::sim {

namespace {

std::uint64_t work_of(const WorkCounts& counts, const LaneSet& lanes) {
    return block_work(counts.block_ops, 1, count_bits(lanes.warps)) + counts.rounded_ops * rounding_work +
           access_work(lanes, counts.loads, counts.varying_words);
}

}  // namespace

Workspace::Workspace(const Interpreter& interpreter) {
    const Batching& batching = interpreter.job.batching;
    arguments.block_stride = batching.stride();
    if (interpreter.shared.empty()) return;
    // Lanes that belong to no block read too, so they are given the last one's memory.
    const auto used = std::span(interpreter.shared_starts).first(std::size_t{batching.blocks()} * batching.stride());
    std::fill(std::ranges::copy(used, arguments.shared_starts.begin()).out, arguments.shared_starts.end(), used.back());
}

Variant::Variant(const OpRun& run, Circumstances given, std::span<const gates::AccessHabit> seen, const Variant* before,
                 const PlannedRun& planned)
    : circumstances(given),
      habits(seen.begin(), seen.end()),
      older(before),
      run_(run),
      effects_(planned.effects),
      spare_rows_(std::ranges::count(effects_.outputs, true, &OutputRow::via_spare)),
      code_(planned.plan) {}

void Variant::prepare_outputs(Interpreter& interpreter, Workspace& workspace) const {
    workspace.spare_rows.grow(spare_rows_, interpreter.lanes);
    for (std::size_t number = workspace.noted_rows.size(); number < effects_.notes.rows; ++number) {
        workspace.noted_rows.grow(effects_.notes.rows, interpreter.lanes);
        workspace.arguments.rows[first_noted_row + number] = workspace.noted_rows[number].words;
    }
    const CallRows rows = interpreter.call_rows();
    Word** words = &workspace.arguments.rows[run_.inputs.size()];
    std::size_t spare = 0;
    for (const RowSlot* slot = run_.outputs.data(); const OutputRow& output : effects_.outputs) {
        Row& row = rows[*slot++];
        if (output.merges || (effects_.loops && !output.only_mask)) row.spread_out(interpreter.lanes);
        if (effects_.loops) row.spread = Row::full_spread;
        *words++ = output.via_spare ? workspace.spare_rows[spare++].words : row.words;
    }
}

void Variant::finish_outputs(Interpreter& interpreter, Workspace& workspace) const {
    const CallRows rows = interpreter.call_rows();
    std::size_t spare = 0;
    for (const RowSlot* slot = run_.outputs.data(); const OutputRow& output : effects_.outputs) {
        Row& row = rows[*slot++];
        if (output.via_spare && output.merges) {
            const Row made{workspace.spare_rows[spare++].words, Row::full_spread};
            interpreter.kernels.move_bits(row, made, {}, interpreter.scheduler.active(), true);
        } else if (output.via_spare) {
            std::swap(row.words, workspace.spare_rows[spare++].words);
        }
        row.spread = output.uniform ? Row::uniform_spread : Row::full_spread;
    }
}

void Variant::make_stores(Interpreter& interpreter, Arguments& arguments) const {
    const LaneSet& active = interpreter.scheduler.active();

    std::array<Word, 2> reach{};
    for (const CheckedStore& store : effects_.stores) {
        const AccessGroup& group = code_.groups()[store.group];
        const Window& window = arguments.windows[group.first_access];
        std::byte* const base = arguments.bounds[store.group].host + (store.op->immediate - group.lowest);
        const auto& [lowest, highest] = reach;
        if (store.size != 0) {
            const bool per_block = group.shared && circumstances.several_blocks;
            const NotedRow* noted = &effects_.notes.list[store.first_note];
            LaneStore lanes{.base = base,
                            .offsets = noted->in(arguments).words,
                            .starts = per_block ? arguments.shared_starts.data() : nullptr,
                            .size = store.size,
                            .stride = window.stride};
            for (Row& row : std::span(lanes.words).first(words_in(store.size))) row = (++noted)->in(arguments);
            reach = interpreter.kernels.store(lanes, active);
            if (lowest == highest && !per_block) store_first_lane(base + lowest, lanes.words, store.size, active);
            arguments.bounds[store.group].last_place = reinterpret_cast<std::intptr_t>(base + lowest);
        }
        interpreter.watchdog.charge(work_of(store.work_before, active) +
                                    access_work(active, 1, lowest == highest ? 0 : words_in(group.size)));
        interpreter.watchdog.note_store(window.region, base - window.host + lowest, base - window.host + highest);
    }
}

std::uint64_t Variant::loop_work(std::uint64_t turns, std::uint64_t warp_turns) const {
    return block_work(run_.end->cost, turns, warp_turns) + turns * effects_.last_work.rounded_ops * rounding_work;
}

/// The interpreter would have turned the loop for all lanes together, until the watchdog was due.
const Op* Variant::turn_loop(Interpreter& interpreter, Arguments& arguments) const {
    const LaneSet& active = interpreter.scheduler.active();
    const std::uint64_t turn_work = loop_work(1, count_bits(active.warps));
    arguments.most_turns =
        is_about_to_yield(interpreter) ? 1 : static_cast<Word>(divide_up(interpreter.watchdog.until_due(), turn_work));
    code_.run(arguments);

    const Word step = code_.step_lanes();
    const LaneMask step_mask = all_lanes >> (warp_lanes - step);
    Word fewest_turns = ~Word{0};
    Word turns = 0;
    std::uint64_t warp_turns = 0;
    LaneMask left_early = 0;
    for (const std::uint32_t warp : SetBits{active.warps}) {
        Word most = 0;
        for (Word lane = 0; lane < warp_lanes; lane += step) {
            if ((active.masks[warp] >> lane & step_mask) == 0) continue;
            const Word made = arguments.turns[(warp * warp_lanes + lane) / 8];
            most = std::max(most, made);
            fewest_turns = std::min(fewest_turns, made);
        }
        turns = std::max(turns, most);
        warp_turns += most;
        left_early |= active.masks[warp] & ~arguments.masks[1][warp];
    }
    interpreter.watchdog.charge(loop_work(turns, warp_turns));
    if (left_early == 0 && fewest_turns == turns) {
        for (const RowSlot* slot = run_.outputs.data(); const OutputRow& output : effects_.outputs)
            if (Row& row = interpreter.row(*slot++); output.uniform) row.set_uniform(row[active.first()]);
    }
    return take_branch(interpreter, *run_.end, arguments.masks[0], run_.loop_target.value_or(0));
}

bool Variant::can_run(const Interpreter& interpreter) const {
    if (run_.turns == 0 || !code_.exists()) return code_.exists();
    const LaneSet& active = interpreter.scheduler.active();
    std::uint64_t most_work = work_of(effects_.last_work, active);
    for (const CheckedStore& store : effects_.stores)
        most_work += work_of(store.work_before, active) + access_work(active, 1, words_in(store.op->access_size));
    return most_work < interpreter.watchdog.until_due() && !is_about_to_yield(interpreter);
}

Ending Variant::run(Interpreter& interpreter, Workspace& workspace, std::span<Window> windows, const Op*& next) const {
    for (const AccessGroup& group : code_.groups())
        if (windows[group.first_access].shared != group.shared) return Ending::failed;
    const LaneSet& active = interpreter.scheduler.active();
    Arguments& arguments = workspace.arguments;
    arguments.active = active.masks.data();
    arguments.first_lane = warp_lanes * std::countr_zero(active.warps);
    arguments.end_lane = warp_lanes * std::bit_width(active.warps);
    arguments.windows = windows.data();
    arguments.gathered_lanes = 0;
    prepare_outputs(interpreter, workspace);
    if (effects_.loops) {
        next = turn_loop(interpreter, arguments);
        return Ending::done;
    }
    if (const Ending ending = code_.run(arguments); ending != Ending::done) return ending;
    finish_outputs(interpreter, workspace);
    if (!effects_.notices.empty())
        tell_notices(interpreter, effects_.notices, effects_.notes.list, arguments, code_.groups());
    make_stores(interpreter, arguments);
    note_strides(arguments, code_.groups());
    interpreter.watchdog.charge(work_of(effects_.last_work, active));
    next = run_.end;
    if (!effects_.gives_mask) return Ending::done;
    interpreter.charge_block(*next);
    next = take_branch(interpreter, *next, arguments.masks[0], 0);
    return Ending::done;
}

}  // namespace wf::sim
