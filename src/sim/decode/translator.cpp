#include "sim/decode/translator.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>

#include "core/error.hpp"
#include "sim/memory.hpp"
#include "sim/run/handlers.hpp"

namespace wf::sim {
namespace {

using Kind = ptx::Operand::Kind;

constexpr std::size_t max_stack_bytes = 512 << 10;

std::uint64_t literal_bits(const ptx::Operand& literal, ptx::Type type) {
    if (type == ptx::Type::pred) return literal.bits != 0 ? all_lanes : 0;
    if (literal.kind == Kind::f64 && type == ptx::Type::f32) {
        return std::bit_cast<Word>(static_cast<float>(std::bit_cast<double>(literal.bits)));
    }
    if (literal.kind == Kind::f32 && type == ptx::Type::f64) {
        return std::bit_cast<std::uint64_t>(static_cast<double>(std::bit_cast<float>(static_cast<Word>(literal.bits))));
    }
    return ptx::size_of(type) == 8 ? literal.bits : static_cast<Word>(literal.bits);
}

}  // namespace

Translator::Translator(Linkage& shared, const ptx::Function& translated, bool observed)
    : Builder(shared),
      linkage(shared),
      function(translated),
      homes(function.variables.size()),
      label_blocks(function.body.size() + 1) {
    const std::size_t interface = function.is_entry ? 0 : function.parameter_count + function.result_count;
    for (std::size_t i = 0; i < interface; ++i) {
        homes[i].first_row = variables(words_in(function.variables[i].size));
        if (i < function.parameter_count) graph.parameters = graph.variables;
    }
    graph.interface = graph.variables;
    for (const ptx::Register& declared : function.registers) {
        registers.push_back(variables(ptx::size_of(declared.type) >= 8 ? 2 : 1));
    }
    graph.pinned = observed ? graph.variables : graph.interface;
    carry = variables(1);
    place_variables();
    for (const ptx::Instruction& instruction : function.body) {
        for (const ptx::Operand& target : instruction.operands) {
            for (const ptx::Operand& label :
                 target.kind == Kind::list ? std::span(target.elements) : std::span(&target, 1)) {
                if (label.kind == Kind::label && !label_blocks[label.index])
                    label_blocks[label.index] = add_block(label.index);
            }
        }
    }
}

void Translator::place_variables() {
    std::vector<bool> address_taken(homes.size());
    for (const ptx::Instruction& instruction : function.body) {
        for (const ptx::Operand& used : instruction.operands) {
            if (used.kind == Kind::variable) address_taken[used.index] = true;
        }
    }
    std::size_t size = 0;
    for (std::size_t i = 0; i < homes.size(); ++i) {
        const ptx::Variable& declared = function.variables[i];
        const bool is_parameter = declared.space == ptx::Space::param;
        if (is_parameter && i >= function.parameter_count + function.result_count) {
            homes[i].first_row = variables(words_in(declared.size));
        } else if (declared.space == ptx::Space::local || (is_parameter && !function.is_entry && address_taken[i])) {
            const std::size_t alignment = std::max<std::size_t>(declared.alignment, sizeof(Word));
            size = divide_up(size, alignment) * alignment;
            homes[i].stack_offset = static_cast<std::uint32_t>(size);
            size += is_parameter ? words_in(declared.size) * sizeof(Word) : declared.size;
        }
    }
    if (size > max_stack_bytes) {
        throw SceneError(
            SceneError::Kind::launch,
            {{.message = fmt::format("`{}` needs {} bytes of local memory, and CUDA's limit is {} bytes a thread.",
                                     ptx::source_name(function.name), size, max_stack_bytes),
              .fix = "Keep large arrays in a buffer."}});
    }
    stack_bytes = static_cast<std::uint32_t>(size);
}

ptx::Type Translator::type(std::size_t index) const {
    if (index >= instruction().types.size() || instruction().types[index] == ptx::Type::b128) throw Unsupported{};
    return instruction().types[index];
}

const ptx::Operand& Translator::operand(std::size_t index) const {
    if (index >= instruction().operands.size()) throw Unsupported{};
    return instruction().operands[index];
}

std::optional<std::size_t> Translator::choice(std::initializer_list<std::string_view> modifiers) const {
    const auto* const found = std::ranges::find_if(modifiers, [&](std::string_view name) { return has(name); });
    return found == modifiers.end() ? std::nullopt : std::optional<std::size_t>(found - modifiers.begin());
}

Mode Translator::mode() const {
    return {
        .type = type(),
        .source = instruction().types.back(),
        .rounding = static_cast<Rounding>(choice({"rn", "rz", "rm", "rp", "rni", "rzi", "rmi", "rpi"}).value_or(0) % 4),
        .ftz = has("ftz"),
        .saturate = has("sat")};
}

Value Translator::read(const ptx::Operand& source, ptx::Type as) {
    switch (source.kind) {
    case Kind::reg: {
        const RowSlot low = registers[source.index];
        if (source.negated) return narrow(invert(low));
        return ptx::size_of(as) == 8 && ptx::size_of(function.registers[source.index].type) == 8 ? Value{low, low + 1}
                                                                                                 : narrow(low);
    }
    case Kind::integer:
    case Kind::f32:
    case Kind::f64: return constant_64(literal_bits(source, as));
    case Kind::special: return read_special(source.name);
    default: return address_of(source);
    }
}

void Translator::write(const ptx::Operand& target, Value value) {
    if (target.kind == Kind::sink) return;
    if (target.kind != Kind::reg) throw Unsupported{};
    const RowSlot low = registers[target.index];
    if (ptx::size_of(function.registers[target.index].type) < 8) return move(low, value.low);
    if (value.high == low) value.high = vector(VectorOp::move, {low});
    move(low, value.low);
    move(low + 1, value.high);
}

Value Translator::read_special(std::string_view name) {
    using Fixed = FixedRow::Kind;
    constexpr std::array<std::pair<std::string_view, FixedRow::Kind>, 4> coordinates{{{"%tid.", Fixed::thread_index},
                                                                                      {"%ctaid.", Fixed::block_index},
                                                                                      {"%ntid.", Fixed::block_size},
                                                                                      {"%nctaid.", Fixed::grid_size}}};
    for (const auto& [prefix, kind] : coordinates) {
        const auto axis = static_cast<Word>(name.back() - 'x');
        if (name.starts_with(prefix) && axis < 3) return narrow(linkage.fixed({kind, axis}));
    }
    if (name == "%dynamic_smem_size") return narrow(linkage.fixed({Fixed::dynamic_shared_size}));
    if (name == "%smid" || name == "%gridid" || name.starts_with("%envreg")) return constant_64(0);
    if (name == "%nsmid") return constant_64(1);
    if (name == "%nwarpid") return constant_64(max_batch_warps);
    if (name.starts_with("%clock") || name.starts_with("%globaltimer")) {
        const Op& clock = emit(name.starts_with("%clock") ? run_clock : run_timer, {}, 2);
        return name.ends_with("_hi") ? narrow(clock.out[1]) : Value{clock.out[0], clock.out[1]};
    }
    const RowSlot thread = linkage.fixed({Fixed::thread_number});
    if (name == "%warpid") return narrow(vector(VectorOp::shift_right_u, {thread, constant(5)}));
    const RowSlot lane = vector(VectorOp::bit_and, {thread, constant(warp_lanes - 1)});
    const auto from_lane = [&](Word bits) { return vector(VectorOp::shift_left, {constant(bits), lane}); };
    if (name == "%laneid") return narrow(lane);
    if (name == "%lanemask_eq") return narrow(from_lane(1));
    if (name == "%lanemask_ge") return narrow(from_lane(~0U));
    if (name == "%lanemask_gt") return narrow(from_lane(~1U));
    if (name == "%lanemask_lt") return narrow(invert(from_lane(~0U)));
    if (name == "%lanemask_le") return narrow(invert(from_lane(~1U)));
    throw Unsupported{};
}

const ptx::Variable& Translator::variable(const ptx::Operand& symbol) const {
    if (symbol.kind == Kind::variable) return function.variables[symbol.index];
    if (symbol.kind != Kind::global) throw Unsupported{};
    return linkage.program.module->variables[symbol.index];
}

Value Translator::address_of(const ptx::Operand& symbol) {
    if (symbol.kind == Kind::function) return constant_64(address::of_function(symbol.name));
    const ptx::Variable& named = variable(symbol);
    const auto offset = static_cast<Word>(symbol.offset);
    if (named.space == ptx::Space::shared) return constant_64(linkage.shared_address(named) + offset);
    if (symbol.kind == Kind::global) return constant_64(linkage.addresses[symbol.index] + symbol.offset);
    if (const auto on_stack = homes[symbol.index].stack_offset) return stack_address(*on_stack + offset);
    if (!function.is_entry || symbol.index >= function.parameter_count) throw Unsupported{};
    return constant_64(address::start_of(address::parameter_zone) + linkage.program.parameter_offsets[symbol.index] +
                       symbol.offset);
}

Value Translator::stack_address(std::uint32_t offset) {
    if (function.is_entry && !linkage.inlined) return constant_64(address::stack_start + offset);
    Op& op = emit(run_stack_address, {}, 1);
    op.immediate = offset;
    op.pure = true;
    return narrow(op.out[0]);
}

RowSlot Translator::argument(std::size_t index) {
    while (graph.arguments.size() <= index) graph.arguments.push_back(variables(1));
    return graph.arguments[index];
}

std::uint32_t Translator::block_at(const ptx::Operand& label) const {
    if (label.kind != Kind::label) throw Unsupported{};
    return *label_blocks[label.index];
}

}  // namespace wf::sim
