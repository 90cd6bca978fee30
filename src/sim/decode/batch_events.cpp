#include "sim/decode/batch_events.hpp"

#include <algorithm>
#include <vector>

#include <utility>
#include "ptx/opcodes.hpp"
#include "sim/memory.hpp"
#include "sim/run/batch_events.hpp"

namespace wf::sim {
namespace {

void emit_for(Builder& builder, std::size_t observer, Event event, std::span<const RowSlot> inputs = {}) {
    Op& op = builder.emit(run_batch_event, inputs);
    op.event = event;
    op.mode.variant = static_cast<std::uint8_t>(observer);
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
            emit_for(t_, index, tell_run);
    if (counter_) t_.move(*counter_, t_.vector(VectorOp::add, {*counter_, t_.constant(count)}));
}

void BatchEvents::before_instruction() {
    if (observers_.empty()) return;
    const ptx::Instruction& instruction = t_.instruction();
    if (leaves_function(instruction)) before_leaving();
    if (instruction.opcode == "brx")
        for (const std::uint32_t index : SetBits{branch_watchers()})
            emit_for(t_, index, tell_switch, std::array{t_.word(0)});
    for (std::size_t index = 0; index < observers_.size(); ++index) {
        std::vector<RowSlot> words;
        for (const ptx::Operand* operand : observers_[index]->wants_operands(t_.function, instruction)) {
            const Value value = t_.read(*operand, ptx::Type::b64);
            words.insert(words.end(), {value.low, value.high});
        }
        if (!words.empty()) emit_for(t_, index, tell_operands, words);
    }
}

void BatchEvents::before_leaving() {
    for (std::size_t index = 0; index < observers_.size(); ++index)
        if (counter_ && observers_[index]->wants_counts()) emit_for(t_, index, tell_counts, std::array{*counter_});
}

std::uint32_t BatchEvents::branch_watchers() const {
    std::uint32_t watchers = 0;
    for (std::size_t index = 0; index < observers_.size(); ++index)
        if (observers_[index]->wants_branch(t_.function, t_.instruction())) watchers |= 1U << index;
    return watchers;
}

void watch_unset_registers(Translator& t, std::span<BatchObserver* const> observers) {
    const auto is_register = [&](RowSlot variable) { return variable >= t.graph.interface && variable < t.carry; };
    for (std::size_t index = 0; index < observers.size(); ++index) {
        if (!observers[index]->wants_unset(t.function) || std::ranges::none_of(unset_variables(t.graph), is_register))
            continue;
        t.continue_in(0);
        emit_for(t, index, tell_unset);
        std::ranges::rotate(t.graph.blocks[0].ops, t.graph.blocks[0].ops.end() - 1);
    }
}

}  // namespace wf::sim
