#include "sim/decode/builder.hpp"

#include <algorithm>
#include <utility>

#include "ptx/link.hpp"
#include "sim/memory.hpp"
#include "sim/run/handlers.hpp"

namespace wf::sim {

RowSlot Linkage::fixed(FixedRow row) {
    const auto [place, is_new] = slots_.try_emplace(row, ~static_cast<RowSlot>(program.fixed.size()));
    if (is_new) program.fixed.push_back(row);
    return place->second;
}

Word Linkage::shared_address(const ptx::Variable& variable) {
    std::vector<const ptx::Variable*>& shared = program.shared;
    if (variable.external && variable.size == 0) {
        if (shared[0] == nullptr) shared[0] = &variable;
        return address::shared_start(0);
    }
    const auto index = static_cast<std::uint32_t>(std::ranges::find(shared, &variable) - shared.begin());
    if (index == address::max_shared_variables) throw Unsupported{};
    if (index == shared.size()) shared.push_back(&variable);
    return address::shared_start(index);
}

void Linkage::reach(std::uint32_t function) {
    if (std::ranges::find(reached, function) == reached.end()) reached.push_back(function);
}

void Linkage::reach_all_pointed_to() {
    if (std::exchange(reached_pointed_to_, true)) return;
    for (const std::uint32_t index : ptx::pointed_to_functions(*program.module)) reach(index);
}

RowSlot Builder::variables(std::size_t count) {
    return std::exchange(graph.variables, graph.variables + static_cast<RowSlot>(count));
}

std::optional<Word> Builder::known(RowSlot slot) const {
    if (slot >= 0) return std::nullopt;
    const FixedRow& row = linkage_.program.fixed[~slot];
    return row.kind == FixedRow::Kind::constant ? std::optional(row.value) : std::nullopt;
}

Op& Builder::emit(Handler run, std::span<const RowSlot> inputs, std::size_t outputs) {
    Op op{.run = run,
          .outputs = static_cast<std::uint8_t>(outputs),
          .inputs = static_cast<std::uint8_t>(inputs.size()),
          .site = site};
    std::ranges::copy(inputs, op.in.begin());
    for (std::size_t i = 0; i < outputs; ++i) op.out.at(i) = variables(1);
    return graph.blocks[current_].ops.emplace_back(op);
}

Op& Builder::emit_vector(VectorOp operation, std::initializer_list<RowSlot> inputs, std::size_t outputs,
                         Rounding rounding) {
    Op& op = emit(linkage_.kernels.handler(operation), inputs, outputs);
    op.vector = operation;
    op.pure = true;
    op.mode.rounding = rounding;
    if (rounding != Rounding::nearest) op.inner = std::exchange(op.run, run_rounded);
    return op;
}

bool Builder::can_round(Rounding rounding) const {
    return rounding == Rounding::nearest || linkage_.kernels.has_rounding_modes;
}

RowSlot Builder::vector(VectorOp operation, std::initializer_list<RowSlot> inputs, Rounding rounding) {
    return emit_vector(operation, inputs, 1, rounding).out[0];
}

Value Builder::vector_64(VectorOp operation, std::initializer_list<RowSlot> inputs, Rounding rounding) {
    const Op& op = emit_vector(operation, inputs, 2, rounding);
    return {op.out[0], op.out[1]};
}

Value Builder::scalar(Scalar function, Mode mode, std::initializer_list<Value> inputs, bool wide) {
    std::vector<RowSlot> words;
    for (const Value& input : inputs) words.insert(words.end(), {input.low, input.high});
    words.resize(Op().in.size(), constant(0));
    Op& op = emit(run_scalar, words, wide ? 2 : 1);
    op.scalar = function;
    op.mode = mode;
    op.pure = true;
    return wide ? Value{op.out[0], op.out[1]} : narrow(op.out[0]);
}

void Builder::move(RowSlot to, RowSlot from) { emit_vector(VectorOp::move, {from}, 1, Rounding::nearest).out[0] = to; }

Value Builder::extend(Value value, ptx::Type type) {
    const std::uint32_t bits = 8 * ptx::size_of(type);
    if (bits == 0 || bits >= 32) return value;
    if (const std::optional<Word> word = known(value.low))
        return narrow(constant(static_cast<Word>(extended(*word, type))));
    return narrow(ptx::is_signed(type) ? vector(VectorOp::sign_extend, {value.low, constant(1U << (bits - 1))})
                                       : vector(VectorOp::bit_and, {value.low, constant((1U << bits) - 1)}));
}

Value Builder::extend_64(Value value, ptx::Type type) {
    if (ptx::size_of(type) == 8) return value;
    const RowSlot low = extend(value, type).low;
    return {low, ptx::is_signed(type) ? vector(VectorOp::shift_right_s, {low, constant(31)}) : constant(0)};
}

Value Builder::select(Value yes, Value no, RowSlot choice, bool wide) {
    const RowSlot low = vector(VectorOp::select, {yes.low, no.low, choice});
    return {low, wide ? vector(VectorOp::select, {yes.high, no.high, choice}) : constant(0)};
}

std::uint32_t Builder::add_block(std::uint32_t origin) {
    graph.blocks.push_back({.origin = origin});
    return static_cast<std::uint32_t>(graph.blocks.size() - 1);
}

void Builder::lead_to(std::vector<std::uint32_t> successors) {
    graph.blocks[current_].successors = std::move(successors);
    current_ = add_block(position);
}

void Builder::lead_on() { lead_to({static_cast<std::uint32_t>(graph.blocks.size())}); }

}  // namespace wf::sim
