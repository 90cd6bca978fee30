#include <array>

#include "sim/decode/translator.hpp"
#include "sim/memory.hpp"
#include "sim/run/handlers.hpp"

namespace wf::sim {
namespace {

using ptx::Space;

constexpr std::uint32_t widest_access = 16;

Value generic_address(Translator& t, Value at, Space space) {
    if (space == Space::shared) return {at.low, t.constant(address::high_word(address::shared_zone))};
    // A device function's parameter is on the stack once its address is taken.
    const bool on_stack = space == Space::local || (space == Space::param && !t.function.is_entry);
    return on_stack ? Value{at.low, t.constant(address::high_word(address::stack_zone))} : at;
}

const ptx::Operand& memory_operand(const Translator& t) {
    const ptx::Operand* const found = t.instruction().address();
    if (found == nullptr) throw Unsupported{};
    return *found;
}

bool is_symbol(const ptx::Operand& operand) {
    return operand.kind == ptx::Operand::Kind::global || operand.kind == ptx::Operand::Kind::variable;
}

Op& emit_access(Translator& t, Handler run, std::span<const RowSlot> values, std::size_t outputs) {
    const ptx::Operand& base = memory_operand(t).elements[0];
    const Space space = is_symbol(base) ? t.variable(base).space : t.instruction().space;
    const Value at = generic_address(t, t.read(base, ptx::Type::u64), space);
    std::vector<RowSlot> inputs{at.low, at.high};
    inputs.insert(inputs.end(), values.begin(), values.end());
    const std::uint32_t size = t.instruction().access_size();
    if (size == 0 || size > widest_access || inputs.size() > 2 + words_in(widest_access)) throw Unsupported{};
    const bool polled = run == run_atomic || t.choice({"volatile", "relaxed", "acquire", "release"});
    if (polled) t.linkage.program.cooperates = true;
    Op& op = t.emit(run, inputs, outputs);
    op.immediate = memory_operand(t).offset;
    op.access_size = static_cast<std::uint8_t>(size);
    op.mode = {.type = t.type(), .variant = static_cast<std::uint8_t>(polled ? Ordering::polled : Ordering::weak)};
    return op;
}

/// The rows that hold the bytes, if the access names a parameter that is kept in rows.
std::vector<RowSlot> parameter_rows(Translator& t) {
    const ptx::Operand& base = memory_operand(t).elements[0];
    if (base.kind != ptx::Operand::Kind::variable || t.variable(base).space != Space::param) return {};
    const VariablePlace& home = t.homes[base.index];
    const std::int64_t offset = memory_operand(t).offset;
    const std::uint32_t size = t.instruction().access_size();
    if (home.stack_offset && base.index < t.function.parameter_count) return {};
    if (offset < 0 || size == 0 ||
        static_cast<std::size_t>(offset) + size > words_in(t.variable(base).size) * sizeof(Word))
        throw Unsupported{};
    std::vector<RowSlot> rows;
    for (std::size_t i = 0; i < words_in(size); ++i) {
        const auto word = static_cast<Word>(offset / sizeof(Word) + i);
        rows.push_back(
            home.first_row
                ? *home.first_row + static_cast<RowSlot>(word)
                : t.linkage.fixed(
                      {FixedRow::Kind::parameter,
                       static_cast<Word>(t.linkage.program.parameter_offsets.at(base.index) / sizeof(Word)) + word}));
    }
    return rows;
}

Word shift_in_word(const Translator& t) { return memory_operand(t).offset % sizeof(Word) * 8; }

void load_data(Translator& t) {
    const std::uint32_t size = t.instruction().access_size();
    std::vector<RowSlot> words = parameter_rows(t);
    if (words.empty()) {
        if (size > widest_access) throw Unsupported{};
        const Op& op = emit_access(t, run_load, {}, words_in(size));
        words.assign(op.out.begin(), op.out.begin() + op.outputs);
    } else if (shift_in_word(t) != 0) {
        words[0] = t.vector(VectorOp::shift_right_u, {words[0], t.constant(shift_in_word(t))});
    }
    unpack_words(t, words, elements_of(t.operand(0)), size, true);
}

void store_data(Translator& t) {
    const std::uint32_t size = t.instruction().access_size();
    std::vector<RowSlot> words = pack_words(t, elements_of(t.operand(1)), size);
    if (words.size() != words_in(size)) throw Unsupported{};
    const std::vector<RowSlot> rows = parameter_rows(t);
    if (rows.empty()) {
        emit_access(t, run_store, words, 0);
        return;
    }
    if (rows[0] < 0) throw Unsupported{};
    if (size < sizeof(Word)) {
        const Word shift = shift_in_word(t);
        const RowSlot moved = shift == 0 ? words[0] : t.vector(VectorOp::shift_left, {words[0], t.constant(shift)});
        words[0] = t.vector(VectorOp::select, {moved, rows[0], t.constant(((1U << (8 * size)) - 1) << shift)});
    }
    for (std::size_t i = 0; i < rows.size(); ++i) t.move(rows[i], words[i]);
}

void update_data(Translator& t) {
    const bool returns = t.instruction().opcode == "atom";
    const auto operation = t.choice({"add", "min", "max", "inc", "dec", "and", "or", "xor", "exch", "cas"});
    if (!operation || ptx::size_of(t.type()) < 2 || t.instruction().vector_size != 1) throw Unsupported{};
    const Value b = t.in(returns ? 2 : 1);
    const Value c = t.has("cas") ? t.in(3) : t.constant_64(0);
    Op& op = emit_access(t, run_atomic, std::array{b.low, b.high, c.low, c.high},
                         returns ? words_in(ptx::size_of(t.type())) : 0);
    op.mode.variant = static_cast<std::uint8_t>(*operation);
    if (returns) t.out(t.wide() ? Value{op.out[0], op.out[1]} : t.narrow(op.out[0]));
}

void convert_address(Translator& t) {
    const Value at = t.in(1);
    const Space space = t.instruction().space;
    if (!t.has("to")) return t.out(generic_address(t, at, space));
    t.out(space == Space::shared || space == Space::local ? t.narrow(at.low) : at);
}

void test_space(Translator& t) {
    const RowSlot zone =
        t.vector(VectorOp::shift_right_u, {t.in(1, ptx::Type::u64).high, t.constant(address::zone_bits - 32)});
    const auto is_zone = [&](std::uint64_t which) {
        return t.vector(VectorOp::equal, {zone, t.constant(static_cast<Word>(which)), t.constant(0)});
    };
    const Space space = t.instruction().space;
    if (space == Space::shared) return t.out(is_zone(address::shared_zone));
    if (space == Space::local) return t.out(is_zone(address::stack_zone));
    if (space == Space::param) return t.out(is_zone(address::parameter_zone));
    RowSlot is_constant = t.constant(0);
    for (std::size_t i = 0; const ptx::Variable& variable : t.linkage.program.module->variables) {
        const std::uint64_t zone_of_variable = address::zone_of(t.linkage.addresses[i++]);
        if (variable.space == Space::constant)
            is_constant = t.vector(VectorOp::bit_or, {is_constant, is_zone(zone_of_variable)});
    }
    if (space == Space::constant) return t.out(is_constant);
    const RowSlot is_special =
        t.vector(VectorOp::bit_or, {is_zone(address::shared_zone), is_zone(address::stack_zone)});
    t.out(t.invert(t.vector(VectorOp::bit_or, {is_special, is_constant})));
}

void order_memory(Translator& t) { t.emit(run_fence); }

constexpr std::string_view accessing =
    " global shared shared::cta local const param param::func param::entry v2 v4 weak volatile relaxed acquire release"
    " cta gpu sys nc ca cg cs lu cv wb wt L1::evict_normal L1::evict_unchanged L1::evict_first L1::evict_last"
    " L1::no_allocate L2::64B L2::128B L2::256B ";
constexpr std::string_view updating =
    " global shared shared::cta relaxed acquire release acq_rel cta gpu sys noftz add min max inc dec and or xor exch "
    "cas ";
constexpr std::string_view spaces = " to global shared shared::cta local const param ";

constexpr Rule memory_table[] = {
    {"ld", accessing, load_data},
    {"ldu", accessing, load_data},
    {"st", accessing, store_data},
    {"atom", updating, update_data},
    {"red", updating, update_data},
    {"cvta", spaces, convert_address},
    {"isspacep", spaces, test_space},
    {"membar", " cta gl sys ", order_memory},
    {"fence", " sc acq_rel acquire release cta gpu sys ", order_memory},
    {"prefetch", " global local L1 L2 ", [](Translator& /*a hint*/) {}},
    {"prefetchu", " L1 ", [](Translator& /*a hint*/) {}},
};

}  // namespace

std::span<const ptx::Operand> elements_of(const ptx::Operand& operand) {
    return operand.kind == ptx::Operand::Kind::list ? std::span(operand.elements) : std::span(&operand, 1);
}

void spill_parameters(Translator& t) {
    for (std::size_t i = 0; i < t.function.parameter_count; ++i) {
        const VariablePlace& home = t.homes[i];
        if (!home.stack_offset || !home.first_row) continue;
        const Value at = generic_address(t, t.stack_address(*home.stack_offset), Space::local);
        for (std::size_t word = 0; word < words_in(t.function.variables[i].size); ++word) {
            Op& op = t.emit(run_store, {at.low, at.high, *home.first_row + static_cast<RowSlot>(word)});
            op.immediate = static_cast<std::int64_t>(word * sizeof(Word));
            op.access_size = sizeof(Word);
        }
    }
}

std::span<const Rule> memory_rules() { return memory_table; }

}  // namespace wf::sim
