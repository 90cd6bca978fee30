#include "ptx/guard/pointers.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>

#include "ptx/opcodes.hpp"

namespace wf::ptx::guard {
namespace {

/// Buffers start on a multiple of 256, and no access needs more.
constexpr int most_zero_bits = 8;

/// Whether it wraps around like plain integer arithmetic, into a single register.
bool is_plain_integer(const Instruction& instruction) {
    return instruction.operands.size() >= 2 && instruction.operands[0].kind == Operand::Kind::reg &&
           std::ranges::none_of(instruction.types, is_float) && !instruction.has("sat") && !instruction.has("hi") &&
           !instruction.has("pack");
}

int low_zeros(std::uint64_t value) { return std::min(std::countr_zero(value), most_zero_bits); }

/// Small enough that no sum or product of them overflows.
std::optional<Affine> if_modest(const Affine& form) {
    constexpr std::int64_t largest_scale = 1 << 24;
    constexpr std::int64_t largest_constant = std::int64_t{1} << 36;
    const bool modest = (!form.widener || form.scale > 0) && form.scale <= largest_scale &&
                        form.constant > -largest_constant && form.constant < largest_constant;
    return modest ? std::optional(form) : std::nullopt;
}

std::optional<Affine> plus(std::optional<Affine> a, std::optional<Affine> b) {
    if (!a || !b || (a->root && b->root) || (a->widener && b->widener)) return std::nullopt;
    Affine total = a->widener ? *a : *b;
    total.root = a->root ? a->root : b->root;
    total.generic = a->root ? a->generic : b->generic;
    total.constant = a->constant + b->constant;
    return if_modest(total);
}

std::optional<Affine> times(std::optional<Affine> form, std::uint64_t factor) {
    if (!form || form->root || factor > 1 << 24) return std::nullopt;
    form->scale *= static_cast<std::int64_t>(factor);
    form->constant *= static_cast<std::int64_t>(factor);
    return if_modest(*form);
}

}  // namespace

Pointers::Pointers(const Module& module, const Function& function)
    : module_(module), function_(function), registers_(function.registers.size()) {
    for (const Instruction& instruction : function.body) {
        for (const Operand* result : assigned_registers(instruction)) ++registers_[result->index].assignments;
        if (instruction.opcode == "cvta" && instruction.has("to") && instruction.space == Space::global &&
            instruction.operands.at(1).kind == Operand::Kind::reg) {
            registers_[instruction.operands[1].index].made_global = true;
        }
    }
    // Each register's facts cover all of its assignments, and only ever get weaker, so this ends.
    for (bool changed = true; changed;) {
        changed = false;
        for (const Instruction& instruction : function.body) {
            for (const Operand* result : assigned_registers(instruction)) {
                Facts& facts = registers_[result->index];
                const Origin merged = either(facts.origin, origin_of_result(instruction));
                const int zeros = std::min(facts.zero_bits, zero_bits_of_result(instruction));
                changed |= merged != facts.origin || zeros != facts.zero_bits;
                facts.origin = merged;
                facts.zero_bits = zeros;
            }
        }
    }
    for (const Instruction& instruction : function.body) {
        if (!is_plain_integer(instruction) || instruction.guard) continue;
        const std::uint32_t result = instruction.operands[0].index;
        if (registers_[result].assignments == 1 && size_of(function.registers[result].type) == 8) {
            registers_[result].affine = affine_result(instruction);
        }
    }
}

const Variable* Pointers::variable(const Operand& operand) const {
    if (operand.kind == Operand::Kind::global) return &module_.variables[operand.index];
    return operand.kind == Operand::Kind::variable ? &function_.variables[operand.index] : nullptr;
}

/// PTX has no pointer types. A parameter counts as a pointer if it is converted to the global space.
std::optional<Root> Pointers::loaded_argument(const Instruction& instruction) const {
    if (!function_.is_entry || instruction.opcode != "ld" || instruction.space != Space::param) return std::nullopt;
    const Operand& result = instruction.operands.at(0);
    const Operand& source = instruction.operands.at(1).elements.at(0);
    if (result.kind != Operand::Kind::reg || !registers_[result.index].made_global ||
        source.kind != Operand::Kind::variable || source.index >= function_.parameter_count ||
        size_of(variable(source)->type) != 8 || variable(source)->size != 8 || instruction.access_size() != 8) {
        return std::nullopt;
    }
    return Root{variable(source), true};
}

Pointers::Origin Pointers::either(const Origin& a, const Origin& b) {
    // A number that stands in for a pointer is null.
    if (a == b || (b.kind <= Origin::Kind::number && b.kind <= a.kind)) return a;
    return a.kind <= Origin::Kind::number ? b : Origin{Origin::Kind::many};
}

Pointers::Origin Pointers::sum(const Origin& a, const Origin& b) {
    if (a.kind == Origin::Kind::unset || b.kind == Origin::Kind::unset) return {};
    if (a.kind == Origin::Kind::root && b.kind == Origin::Kind::root) return {Origin::Kind::many};
    return a.kind > b.kind ? a : b;
}

Pointers::Origin Pointers::origin(const Operand& operand) const {
    if (operand.kind == Operand::Kind::reg) {
        const Facts& facts = registers_[operand.index];
        return facts.assignments > 0 ? facts.origin : Origin{Origin::Kind::number};
    }
    if (const Variable* named = variable(operand)) return {Origin::Kind::root, {named}};
    return {operand.kind == Operand::Kind::list ? Origin::Kind::opaque : Origin::Kind::number};
}

Pointers::Origin Pointers::origin_of_result(const Instruction& instruction) const {
    using enum Origin::Kind;
    if (const auto argument = loaded_argument(instruction)) return {Origin::Kind::root, *argument};
    if (!is_plain_integer(instruction) || instruction.address() || instruction.opcode == "shfl") return {opaque};
    const auto source = [&](std::size_t at) { return origin(instruction.operands.at(at)); };
    if (is_one_of(instruction, {"mov", "cvt", "cvta"})) return source(1);
    if (is_one_of(instruction, {"add", "or"})) return sum(source(1), source(2));
    if (is_one_of(instruction, {"selp", "min", "max"})) return either(source(1), source(2));
    if (instruction.opcode == "sub") {
        if (source(2).kind < Origin::Kind::root) return sum(source(1), source(2));
        if (source(1).kind == unset) return {};
        return {source(1) == source(2) && source(1).kind != many ? number : many};
    }
    const bool adds = instruction.opcode == "mad";
    Origin::Kind strongest = number;
    for (std::size_t i = 1; i < instruction.operands.size() - (adds ? 1 : 0); ++i) {
        strongest = std::max(strongest, source(i).kind);
    }
    if (strongest > opaque) return {many};
    if (adds) return source(3);
    return {is_one_of(instruction, {"and", "xor"}) ? strongest : number};
}

std::optional<Root> Pointers::root(const Operand& operand) const {
    const Origin found = origin(operand);
    return found.kind == Origin::Kind::root ? std::optional(found.root) : std::nullopt;
}

int Pointers::zero_bits(const Operand& operand) const {
    if (operand.kind == Operand::Kind::integer) return low_zeros(operand.bits);
    if (const Variable* named = variable(operand)) return low_zeros(named->alignment | operand.offset);
    if (operand.kind != Operand::Kind::reg || registers_[operand.index].assignments == 0) return 0;
    return std::min(registers_[operand.index].zero_bits, low_zeros(operand.offset));
}

int Pointers::zero_bits_of_result(const Instruction& instruction) const {
    if (loaded_argument(instruction)) return most_zero_bits;
    if (!is_plain_integer(instruction)) return 0;
    const auto source = [&](std::size_t at) { return zero_bits(instruction.operands.at(at)); };
    if (is_one_of(instruction, {"mov", "cvt", "cvta", "neg"})) return source(1);
    if (is_one_of(instruction, {"add", "sub", "or", "xor", "selp", "min", "max"}))
        return std::min(source(1), source(2));
    if (instruction.opcode == "and") return std::max(source(1), source(2));
    if (instruction.opcode == "mul") return source(1) + source(2);
    if (instruction.opcode == "mad") return std::min(source(1) + source(2), source(3));
    if (instruction.opcode != "shl") return 0;
    // The `bits` of a register are 0, which is the least that it shifts by.
    return source(1) + static_cast<int>(std::min<std::uint64_t>(instruction.operands.at(2).bits, most_zero_bits));
}

std::optional<Affine> Pointers::affine(const Operand& operand) const {
    if (operand.kind == Operand::Kind::integer) return if_modest({.constant = static_cast<std::int64_t>(operand.bits)});
    if (const Variable* named = variable(operand)) return if_modest({.root = Root{named}, .constant = operand.offset});
    return operand.kind == Operand::Kind::reg && operand.offset == 0 ? registers_[operand.index].affine : std::nullopt;
}

std::optional<Affine> Pointers::affine_result(const Instruction& instruction) const {
    if (const auto argument = loaded_argument(instruction)) return Affine{.root = argument};
    const auto& operands = instruction.operands;
    const bool by_literal = operands.size() > 2 && operands[2].kind == Operand::Kind::integer;
    const bool from_word = operands[1].kind == Operand::Kind::reg && !instruction.types.empty() &&
                           size_of(instruction.types.back()) == 4 &&
                           size_of(function_.registers[operands[1].index].type) == 4;
    if (from_word) {
        const Affine index{.widener = &instruction, .scale = 1, .is_signed = is_signed(instruction.types.back())};
        if (instruction.opcode == "cvt" && size_of(instruction.type()) == 8) return index;
        if (!instruction.has("wide") || !by_literal) return std::nullopt;
        const auto product = times(index, operands[2].bits);
        return instruction.opcode == "mad" ? plus(product, affine(operands.at(3))) : product;
    }
    if (size_of(instruction.type()) != 8) return std::nullopt;
    std::optional<Affine> first = affine(operands[1]);
    if (!first) return std::nullopt;
    if (instruction.opcode == "add") return plus(first, affine(operands.at(2)));
    if (instruction.opcode == "mul" && by_literal) return times(first, operands[2].bits);
    if (instruction.opcode == "shl" && by_literal && operands[2].bits < 32) {
        return times(first, std::uint64_t{1} << operands[2].bits);
    }
    // A move between registers stands for a join of paths, on some of which it may not have run.
    if (instruction.opcode == "mov" && operands[1].kind != Operand::Kind::reg) return first;
    if (instruction.opcode != "cvta" || !first->root || first->root->space() != instruction.space) return std::nullopt;
    // A global address is the same number in both forms.
    if (instruction.space == Space::global) return first;
    if (first->generic != instruction.has("to")) return std::nullopt;
    first->generic = !first->generic;
    return first;
}

}  // namespace wf::ptx::guard
