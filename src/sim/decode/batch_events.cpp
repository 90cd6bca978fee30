#include "sim/decode/batch_events.hpp"

#include <algorithm>
#include <vector>

#include <utility>
#include "ptx/opcodes.hpp"
#include "sim/memory.hpp"
#include "sim/run/batch_events.hpp"

namespace wf::sim {
namespace {

void emit_for(Builder& builder, std::size_t observer, Handler event, std::span<const RowSlot> inputs = {}) {
    builder.emit(event, inputs).mode.variant = static_cast<std::uint8_t>(observer);
}

bool leaves_function(const ptx::Instruction& instruction) {
    return is_one_of(instruction, {"ret", "exit", "trap", "brkpt"}) ||
           (instruction.opcode == "call" && instruction.operands[1].name == "__assertfail");
}

}  // namespace

BatchEvents::BatchEvents(Translator& translator, std::span<BatchObserver* const> observers)
    : t_(translator), observers_(observers) {
    // A variable that is read before it is written starts as zero.
    if (std::ranges::any_of(observers, &BatchObserver::wants_counts)) counter_ = t_.variables(1);
}

void BatchEvents::begin_run(std::uint32_t count) {
    for (std::size_t index = 0; index < observers_.size(); ++index)
        if (observers_[index]->wants_run(t_.function, std::span(t_.function.body).subspan(t_.position, count)))
            emit_for(t_, index, run_run_event);
    if (counter_) t_.move(*counter_, t_.vector(VectorOp::add, {*counter_, t_.constant(count)}));
}

void BatchEvents::before_instruction() {
    if (observers_.empty()) return;
    const ptx::Instruction& instruction = t_.instruction();
    if (leaves_function(instruction)) before_leaving();
    if (instruction.opcode == "brx")
        for (const std::uint32_t index : SetBits{branch_watchers()})
            emit_for(t_, index, run_switch_event, std::array{t_.word(0)});
    for (std::size_t index = 0; index < observers_.size(); ++index) {
        std::vector<RowSlot> words;
        for (const ptx::Operand* operand : observers_[index]->wants_operands(t_.function, instruction)) {
            const Value value = t_.read(*operand, ptx::Type::b64);
            words.insert(words.end(), {value.low, value.high});
        }
        if (!words.empty()) emit_for(t_, index, run_operands_event, words);
    }
}

void BatchEvents::before_leaving() {
    for (std::size_t index = 0; index < observers_.size(); ++index)
        if (counter_ && observers_[index]->wants_counts()) emit_for(t_, index, run_counts_event, std::array{*counter_});
}

std::uint32_t BatchEvents::branch_watchers() const {
    std::uint32_t watchers = 0;
    for (std::size_t index = 0; index < observers_.size(); ++index)
        if (observers_[index]->wants_branch(t_.function, t_.instruction())) watchers |= 1U << index;
    return watchers;
}

void tell_loads_apart(Builder& builder) {
    const auto is_plain_load = [&](const Op& op) {
        return op.run == run_load && static_cast<Ordering>(op.mode.variant) == Ordering::weak &&
               builder.known(op.in[1]) != address::high_word(address::stack_zone);
    };
    for (Block& block : builder.graph.blocks) {
        std::vector<Op> events;
        for (Op op : std::exchange(block.ops, {})) {
            const bool told_apart = is_plain_load(op);
            if (told_apart) {
                events.push_back({.run = run_load_event,
                                  .inputs = 2,
                                  .in = op.in,
                                  .immediate = op.immediate,
                                  .access_size = op.access_size,
                                  .site = op.site});
                op.told_apart = true;
            }
            const auto changes_address = [&](const Op& event) {
                return std::ranges::any_of(std::span(op.out).first(op.outputs),
                                           [&](RowSlot slot) { return slot == event.in[0] || slot == event.in[1]; });
            };
            // Each event keeps a row in use until it comes.
            constexpr std::size_t most_waiting = 64;
            if ((!op.pure && !told_apart) || events.size() == most_waiting ||
                std::ranges::any_of(events, changes_address)) {
                block.ops.insert(block.ops.end(), events.begin(), events.end());
                events.clear();
            }
            block.ops.push_back(op);
        }
    }
}

void watch_unset_registers(Translator& t, std::span<BatchObserver* const> observers) {
    const auto is_register = [&](RowSlot variable) { return variable >= t.graph.interface && variable < t.carry; };
    for (std::size_t index = 0; index < observers.size(); ++index) {
        if (!observers[index]->wants_unset(t.function) || std::ranges::none_of(unset_variables(t.graph), is_register))
            continue;
        t.continue_in(0);
        emit_for(t, index, run_unset_event);
        std::ranges::rotate(t.graph.blocks[0].ops, t.graph.blocks[0].ops.end() - 1);
    }
}

}  // namespace wf::sim
