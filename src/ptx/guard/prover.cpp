#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "ptx/flow.hpp"
#include "ptx/guard/proof.hpp"
#include "ptx/opcodes.hpp"

namespace wf::ptx::guard {
namespace {

using ProofInput = BoundsProof::Input;

/// Longer chains of instructions count as unknown, which keeps a field's own arithmetic from filling the stack.
constexpr int deepest_term = 64;

/// Turns registers into terms. Like `Pointers::affine`, it relies on the compiler's rule that a register which is
/// assigned once is assigned before each use.
class TermReader {
  public:
    TermReader(const Function& kernel, const Pointers& pointers, BoundsProof& proof)
        : kernel_(kernel), pointers_(pointers), proof_(proof), assignments_(only_assignments(kernel)) {}

    /// How many bytes the address is past the start of the argument; nothing unless it is exactly that plus a number.
    std::optional<std::size_t> offset_from(const Root& argument, const Operand& address) {
        const std::optional<std::size_t> base = base_offset(argument, address.elements.front(), 0);
        if (!base) return std::nullopt;
        return combine(Term::Kind::sum, *base, constant(address.offset, true));
    }

    /// Adds what follows from the predicate having that value.
    void learn(const Operand& predicate, bool value, std::vector<Relation>& known, int depth = 0) {
        const Instruction* source = assignment(predicate);
        if (source == nullptr || depth > 4) return;
        value = value != predicate.negated;
        if (source->opcode == "not") learn(source->operands.at(1), !value, known, depth + 1);
        if (source->opcode == (value ? "and" : "or")) {
            learn(source->operands.at(1), value, known, depth + 1);
            learn(source->operands.at(2), value, known, depth + 1);
        }
        if (source->opcode == "setp" && source->modifiers.size() == 2) learn_comparison(*source, value, known);
    }

  private:
    static bool is_word(Type type) { return !is_float(type) && (size_of(type) == 4 || size_of(type) == 8); }

    /// Null unless one instruction assigns the register, and nothing else.
    const Instruction* assignment(const Operand& operand) const {
        if (operand.kind != Operand::Kind::reg || operand.offset != 0) return nullptr;
        const Instruction* source = assignments_[operand.index];
        return source && source->operands[0].kind == Operand::Kind::reg ? source : nullptr;
    }

    void learn_comparison(const Instruction& test, bool value, std::vector<Relation>& known) {
        struct Meaning {
            Relation::Kind if_true;
            Relation::Kind if_false;
            bool swapped;  ///< If it is true. If it is false, it is the other way round.
        };
        using enum Relation::Kind;
        static const std::map<std::string_view, Meaning> meanings{
            {"lt", {less, at_most, false}}, {"le", {at_most, less, false}},  {"gt", {less, at_most, true}},
            {"ge", {at_most, less, true}},  {"eq", {equal, unequal, false}}, {"ne", {unequal, equal, false}}};
        const auto meaning = meanings.find(test.modifiers[0]);
        if (meaning == meanings.end() || !is_word(test.type())) return;
        const bool wide = size_of(test.type()) == 8;
        Relation relation{value ? meaning->second.if_true : meaning->second.if_false, is_signed(test.type()),
                          term(test.operands.at(1), wide, 0), term(test.operands.at(2), wide, 0)};
        if (meaning->second.swapped == value) std::swap(relation.left, relation.right);
        // In a loop, any other value may have moved on since it was tested.
        if (unchanging_[relation.left] && unchanging_[relation.right]) known.push_back(relation);
    }

    std::optional<std::size_t> base_offset(const Root& argument, const Operand& base, int depth) {
        const Instruction* source = assignment(base);
        if (source == nullptr || depth > deepest_term || pointers_.root(base) != argument) return std::nullopt;
        const auto& operands = source->operands;
        const std::string spelling = source->spelling();
        if (const auto loaded = parameter_of(*source))
            return &kernel_.variables[*loaded] == argument.variable ? std::optional(constant(0, true)) : std::nullopt;
        if (spelling == "cvta.to.global.u64") return base_offset(argument, operands.at(1), depth + 1);
        if (spelling == "mad.wide.s32" || spelling == "mad.wide.u32") {
            const auto start = base_offset(argument, operands.at(3), depth + 1);
            return start ? std::optional(combine(Term::Kind::sum, *start, product(*source, depth))) : std::nullopt;
        }
        for (std::size_t side = 1; spelling == "add.s64" && side <= 2; ++side) {
            if (const auto start = base_offset(argument, operands.at(side), depth + 1))
                return combine(Term::Kind::sum, *start, term(operands.at(3 - side), true, depth + 1));
        }
        return std::nullopt;
    }

    /// Which of the kernel's parameters it loads, whole.
    std::optional<std::uint32_t> parameter_of(const Instruction& load) const {
        if (load.opcode != "ld" || load.space != Space::param || !is_word(load.type())) return std::nullopt;
        const Operand& name = load.address()->elements.front();
        const bool whole = name.kind == Operand::Kind::variable && name.index < kernel_.parameter_count &&
                           load.address()->offset == 0 && load.access_size() == kernel_.variables[name.index].size;
        return whole ? std::optional(name.index) : std::nullopt;
    }

    std::size_t add(Term term, bool unchanging) {
        proof_.terms.push_back(term);
        unchanging_.push_back(unchanging);
        return proof_.terms.size() - 1;
    }
    std::size_t unknown(bool wide) { return add({.wide = wide}, false); }
    std::size_t constant(std::int64_t number, bool wide) {
        return add({Term::Kind::constant, wide, 0, 0, wide ? number : static_cast<std::int32_t>(number)}, true);
    }
    std::size_t combine(Term::Kind kind, std::size_t first, std::size_t second) {
        return add({kind, proof_.terms[first].wide, first, second}, unchanging_[first] && unchanging_[second]);
    }
    std::size_t apply(Term::Kind kind, std::size_t first, bool wide, std::int64_t number = 0) {
        return add({kind, wide, first, first, number}, unchanging_[first]);
    }
    std::size_t widened(const Operand& operand, Type from, int depth) {
        return apply(is_signed(from) ? Term::Kind::sign_extended : Term::Kind::zero_extended,
                     term(operand, false, depth + 1), true);
    }

    std::size_t input(ProofInput wanted) {
        const auto index = static_cast<std::size_t>(std::ranges::find(proof_.inputs, wanted) - proof_.inputs.begin());
        if (index == proof_.inputs.size()) {
            proof_.inputs.push_back(wanted);
            const bool wide = wanted.kind == ProofInput::Kind::pointer;
            input_terms_.push_back(add({Term::Kind::input, wide, 0, 0, static_cast<std::int64_t>(index)}, true));
        }
        return input_terms_[index];
    }

    std::size_t special(const std::string& name) {
        using enum ProofInput::Kind;
        constexpr std::array<std::pair<std::string_view, ProofInput::Kind>, 4> stems{
            {{"%tid.", thread}, {"%ctaid.", block}, {"%ntid.", block_side}, {"%nctaid.", grid_side}}};
        const auto axis = static_cast<std::uint32_t>(name.back() - 'x');
        for (const auto& [stem, kind] : stems) {
            if (name.starts_with(stem) && axis < 3) return input({kind, axis});
        }
        return unknown(false);
    }

    std::size_t term(const Operand& operand, bool wide, int depth) {
        if (operand.kind == Operand::Kind::integer) return constant(static_cast<std::int64_t>(operand.bits), wide);
        if (operand.kind == Operand::Kind::special && !wide) return special(operand.name);
        const Instruction* source = assignment(operand);
        if (source == nullptr || depth > deepest_term ||
            size_of(kernel_.registers[operand.index].type) != (wide ? 8U : 4U)) {
            return unknown(wide);
        }
        if (const auto found = terms_.find(operand.index); found != terms_.end()) return found->second;
        return terms_[operand.index] = result(*source, wide, depth);
    }

    /// Of the first two operands of a `mul` or a `mad`.
    std::size_t product(const Instruction& source, int depth) {
        const auto factor = [&](std::size_t at) {
            return source.has("wide") ? widened(source.operands.at(at), source.type(), depth)
                                      : term(source.operands.at(at), size_of(source.type()) == 8, depth + 1);
        };
        const std::size_t first = factor(1);
        return combine(Term::Kind::product, first, factor(2));
    }

    std::size_t result(const Instruction& source, bool wide, int depth) {
        const auto& operands = source.operands;
        if (source.types.empty() || !std::ranges::all_of(source.types, is_word)) return unknown(wide);
        const auto operand = [&](std::size_t at) { return term(operands.at(at), wide, depth + 1); };
        const bool same_width = size_of(source.type()) == (wide ? 8U : 4U);
        if (is_one_of(source, {"mul", "mad"}) && source.modifiers.size() == 2 &&
            (source.has("lo") ? same_width : source.has("wide") && wide && !same_width)) {
            const std::size_t multiplied = product(source, depth);
            return source.opcode == "mul" ? multiplied : combine(Term::Kind::sum, multiplied, operand(3));
        }
        if (!same_width) return unknown(wide);
        if (const auto parameter = parameter_of(source))
            return input({wide ? ProofInput::Kind::pointer : ProofInput::Kind::whole_number, *parameter});
        if (source.opcode == "cvt" && source.modifiers.size() == 2 && wide && size_of(source.types.back()) == 4)
            return widened(operands.at(1), source.types.back(), depth);
        if (source.modifiers.size() != 1) return unknown(wide);
        // A move between registers stands for a join of paths, on some of which it may not have run.
        if (source.opcode == "mov" && operands.at(1).kind != Operand::Kind::reg) return operand(1);
        if (is_one_of(source, {"add", "sub"})) {
            const std::size_t first = operand(1);
            return combine(source.opcode == "add" ? Term::Kind::sum : Term::Kind::difference, first, operand(2));
        }
        const bool by_literal = operands.size() == 3 && operands[2].kind == Operand::Kind::integer;
        return by_literal && operands[2].bits < 1U << 30 ? with_literal(source, wide, depth) : unknown(wide);
    }

    std::size_t with_literal(const Instruction& source, bool wide, int depth) {
        const auto number = static_cast<std::int64_t>(source.operands[2].bits);
        // The compiler writes `first + 3` as an `or` where the low bits are zeros.
        const bool adds = source.opcode == "or" && number < pointers_.alignment(source.operands[1]);
        const bool shifts = is_one_of(source, {"shl", "shr"}) && number < 31;
        if (!adds && !shifts && source.opcode != "and") return unknown(wide);
        const std::size_t first = term(source.operands[1], wide, depth + 1);
        if (adds) return combine(Term::Kind::sum, first, constant(number, wide));
        if (source.opcode == "shl") return combine(Term::Kind::product, first, constant(1 << number, wide));
        return apply(shifts ? Term::Kind::shifted_right : Term::Kind::masked, first, wide, number);
    }

    const Function& kernel_;
    const Pointers& pointers_;
    BoundsProof& proof_;
    std::vector<const Instruction*> assignments_;
    std::map<std::uint32_t, std::size_t> terms_;  ///< By register.
    std::vector<std::size_t> input_terms_;
    std::vector<bool> unchanging_;  ///< For each term: whether a thread gets the same value whenever it works it out.
};

/// A square picture, with a grid that reaches past it. Every whole number is its side, and every buffer has its size.
BoundsProof::Premises usual_launch(const BoundsProof& proof, const Function& kernel, std::int32_t side) {
    const std::vector<Argument> arguments(kernel.parameter_count, std::as_bytes(std::span(&side, 1)));
    BoundsProof::Premises premises;
    proof.describe({.grid = {256, 256}, .block = {8, 8, 2}}, arguments, premises);
    std::ranges::fill(premises.bytes, 4 * side * side);
    return premises;
}

}  // namespace

ProvenAccesses prove_accesses(const Function& kernel, const Pointers& pointers) {
    ProvenAccesses proven;
    TermReader reader(kernel, pointers, proven.proof);
    std::map<std::size_t, BoundsProof::Access> candidates;
    for (std::size_t i = 0; i < kernel.body.size(); ++i) {
        const Instruction& instruction = kernel.body[i];
        if (!is_one_of(instruction, {"ld", "st"}) || instruction.space != Space::global) continue;
        const Operand& address = *instruction.address();
        const std::optional<Root> root = pointers.root(address.elements.front());
        const std::uint32_t width = instruction.access_size();
        if (!root || !root->is_argument || width == 0 || pointers.alignment(address.elements.front()) < width ||
            address.offset % width != 0) {
            continue;
        }
        const std::optional<std::size_t> offset = reader.offset_from(*root, address);
        if (!offset) continue;
        candidates[i] = {static_cast<std::uint32_t>(root->variable - kernel.variables.data()), *offset, width};
        if (instruction.guard) reader.learn(*instruction.guard, true, candidates[i].known);
    }

    const Flow flow(kernel);
    for (std::size_t i = 0; i < kernel.body.size(); ++i) {
        if (!kernel.body[i].guard || !is_one_of(kernel.body[i], {"bra", "ret", "exit"})) continue;
        for (const bool guard_holds : {true, false}) {
            std::vector<Relation> known;
            reader.learn(*kernel.body[i].guard, guard_holds, known);
            if (known.empty()) continue;
            const std::vector<bool> reached = flow.reached_without({i, guard_holds});
            for (auto& [at, access] : candidates) {
                if (!reached[at]) access.known.insert(access.known.end(), known.begin(), known.end());
            }
        }
    }

    // A width that is a multiple of four takes another path through the kernel.
    const std::array usual{usual_launch(proven.proof, kernel, 1024), usual_launch(proven.proof, kernel, 1023)};
    for (auto& [at, access] : candidates) {
        if (!proven.proof.holds(access, usual[0]) || !proven.proof.holds(access, usual[1])) continue;
        proven.proof.accesses.push_back(std::move(access));
        proven.instructions.insert(&kernel.body[at]);
    }
    return proven;
}

}  // namespace wf::ptx::guard
