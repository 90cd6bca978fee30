#include <array>

#include "sim/decode/translator.hpp"

namespace wf::sim {
namespace {

using ptx::Type;

Value exact(Translator& t, std::size_t index) { return t.extend(t.in(index), t.type()); }
VectorOp by_sign(const Translator& t, VectorOp if_signed, VectorOp if_not) {
    return ptx::is_signed(t.type()) ? if_signed : if_not;
}

Value integer_sum(Translator& t, Value a, Value b, bool wide, bool subtracts = false) {
    if (wide) return t.vector_64(subtracts ? VectorOp::subtract_64 : VectorOp::add_64, {a.low, a.high, b.low, b.high});
    return t.narrow(t.vector(subtracts ? VectorOp::subtract : VectorOp::add, {a.low, b.low}));
}

Value saturated_sum(Translator& t, Value a, Value b, bool subtracts) {
    const Value sum = integer_sum(t, t.extend_64(a, Type::s32), t.extend_64(b, Type::s32), true, subtracts);
    return t.scalar(scalar::convert, {.type = Type::s32, .source = Type::s64}, {sum}, false);
}

/// For `.cc` and the instructions that take a carry in.
Value carrying_sum(Translator& t, Value a, Value b, bool subtracts) {
    RowSlot carry = t.instruction().opcode.ends_with('c') ? t.carry : t.constant(0);
    const auto add_words = [&](RowSlot x, RowSlot y) {
        const Value sum =
            t.scalar(scalar::add_with_carry, {.variant = subtracts}, {t.narrow(x), t.narrow(y), t.narrow(carry)}, true);
        carry = sum.high;
        return sum.low;
    };
    const Value sum{add_words(a.low, b.low), t.wide() ? add_words(a.high, b.high) : t.constant(0)};
    if (t.has("cc")) t.move(t.carry, carry);
    return sum;
}

bool uses_carry(const Translator& t) { return t.has("cc") || t.instruction().opcode.ends_with('c'); }

Value sum_as_modified(Translator& t, Value a, Value b, bool subtracts) {
    if (uses_carry(t)) return carrying_sum(t, a, b, subtracts);
    return t.has("sat") ? saturated_sum(t, a, b, subtracts) : integer_sum(t, a, b, t.wide(), subtracts);
}

void add_integers(Translator& t) {
    const bool subtracts = t.instruction().opcode.starts_with("sub");
    const Value a = t.in(1);
    const Value b = t.in(2);
    const bool adds_nothing = b.low == t.constant(0) && b.high == b.low && !uses_carry(t);
    t.out(adds_nothing ? a : sum_as_modified(t, a, b, subtracts));
}

Value wide_product(Translator& t, Value addend) {
    const RowSlot a = exact(t, 1).low;
    const RowSlot b = exact(t, 2).low;
    if (ptx::size_of(t.type()) < 4) return t.narrow(t.vector(VectorOp::multiply_add, {a, b, addend.low}));
    return t.vector_64(by_sign(t, VectorOp::wide_multiply_add_s, VectorOp::wide_multiply_add_u),
                       {a, b, addend.low, addend.high});
}

Value integer_product(Translator& t) {
    const Value a = t.in(1);
    const Value b = t.in(2);
    const Value zero = t.constant_64(0);
    if (t.instruction().opcode.ends_with("24")) {
        return t.scalar(scalar::multiply_24, {.type = t.type(), .variant = t.has("hi")}, {a, b}, false);
    }
    if (t.has("wide")) return wide_product(t, zero);
    if (t.has("hi")) {
        if (t.wide()) return t.scalar(scalar::multiply_high_64, t.mode(), {a, b}, true);
        const Value whole = wide_product(t, zero);
        return t.narrow(ptx::size_of(t.type()) == 4 ? whole.high
                                                    : t.vector(VectorOp::shift_right_u, {whole.low, t.constant(16)}));
    }
    if (!t.wide()) return t.narrow(t.vector(VectorOp::multiply, {a.low, b.low}));
    const RowSlot cross =
        t.vector(VectorOp::multiply_add, {a.low, b.high, t.vector(VectorOp::multiply, {a.high, b.low})});
    return t.vector_64(VectorOp::wide_multiply_add_u, {a.low, b.low, zero.low, cross});
}

void multiply_add_integers(Translator& t) {
    if (t.has("wide")) return t.out(wide_product(t, t.in(3, Type::b64)));
    if (t.instruction().opcode == "mad" && t.has("lo") && !t.wide() && !uses_carry(t)) {
        return t.out(t.vector(VectorOp::multiply_add, {t.word(1), t.word(2), t.word(3)}));
    }
    const Value product = integer_product(t);
    t.out(sum_as_modified(t, product, t.in(3), false));
}

template <VectorOp if_signed, VectorOp if_not, Scalar if_wide>
void divide_integers(Translator& t) {
    if (t.wide()) return t.out(t.scalar(if_wide, t.mode(), {t.in(1), t.in(2)}, true));
    t.out(t.vector(by_sign(t, if_signed, if_not), {exact(t, 1).low, exact(t, 2).low}));
}

RowSlot is_below(Translator& t, Value a, Value b) { return integer_less(t, a, b, t.type(), false); }

template <bool largest>
void extreme_integer(Translator& t) {
    const Value a = exact(t, 1);
    const Value b = exact(t, 2);
    if (t.wide()) return t.out(t.select(largest ? b : a, largest ? a : b, is_below(t, a, b), true));
    t.out(
        t.vector(largest ? by_sign(t, VectorOp::max_s, VectorOp::max_u) : by_sign(t, VectorOp::min_s, VectorOp::min_u),
                 {a.low, b.low}));
}

Value negated_integer(Translator& t, Value a) { return integer_sum(t, t.constant_64(0), a, t.wide(), true); }

void absolute_integer(Translator& t) {
    const Value a = exact(t, 1);
    if (!t.wide()) return t.out(t.vector(VectorOp::abs_s, {a.low}));
    const Value negated = negated_integer(t, a);
    t.out(t.select(negated, a, t.vector(VectorOp::shift_right_s, {a.high, t.constant(31)}), true));
}

void sum_absolute_difference(Translator& t) {
    const Value a = exact(t, 1);
    const Value b = exact(t, 2);
    const Value difference = integer_sum(t, a, b, t.wide(), true);
    const Value negated = negated_integer(t, difference);
    t.out(integer_sum(t, t.select(negated, difference, is_below(t, a, b), t.wide()), t.in(3), t.wide()));
}

Value bitwise(Translator& t, VectorOp operation, Value a, Value b) {
    const RowSlot low = t.vector(operation, {a.low, b.low});
    return {low, t.wide() ? t.vector(operation, {a.high, b.high}) : t.constant(0)};
}

template <VectorOp operation>
void combine_bits(Translator& t) {
    t.out(bitwise(t, operation, t.in(1), t.in(2)));
}

void logical_not(Translator& t) {
    const Value a = exact(t, 1);
    const RowSlot zero = t.constant(0);
    const RowSlot is_zero = t.vector(VectorOp::equal, {t.vector(VectorOp::bit_or, {a.low, a.high}), zero, zero});
    t.out(t.vector(VectorOp::bit_and, {is_zero, t.constant(1)}));
}

void shift_left_bits(Translator& t) {
    const Value a = t.in(1);
    const RowSlot by = t.word(2);
    if (!t.wide()) return t.out(t.vector(VectorOp::shift_left, {a.low, by}));
    if (!t.known(by)) return t.out(t.scalar(scalar::shift_left_64, t.mode(), {a, t.narrow(by)}, true));
    const Word amount = *t.known(by);
    if (amount >= 32) return t.out({t.constant(0), t.vector(VectorOp::shift_left, {a.low, t.constant(amount - 32)})});
    const RowSlot high = t.vector(VectorOp::funnel_right, {a.low, a.high, t.constant(32 - amount)});
    t.out({t.vector(VectorOp::shift_left, {a.low, by}), high});
}

void shift_right_bits(Translator& t) {
    const Value a = exact(t, 1);
    const RowSlot by = t.word(2);
    const VectorOp shift = by_sign(t, VectorOp::shift_right_s, VectorOp::shift_right_u);
    if (!t.wide()) return t.out(t.vector(shift, {a.low, by}));
    if (!t.known(by)) return t.out(t.scalar(scalar::shift_right_64, t.mode(), {a, t.narrow(by)}, true));
    const Word amount = *t.known(by);
    t.out({amount >= 32 ? t.vector(shift, {a.high, t.constant(amount - 32)})
                        : t.vector(VectorOp::funnel_right, {a.low, a.high, by}),
           t.vector(shift, {a.high, by})});
}

/// A bit count operand, wrapped or clamped to 32.
RowSlot bit_count(Translator& t, std::size_t index) {
    return t.has("clamp") ? t.vector(VectorOp::min_u, {t.word(index), t.constant(32)})
                          : t.vector(VectorOp::bit_and, {t.word(index), t.constant(31)});
}

void funnel_shift(Translator& t) {
    RowSlot by = bit_count(t, 3);
    if (t.has("l")) by = t.vector(VectorOp::subtract, {t.constant(32), by});
    t.out(t.vector(VectorOp::funnel_right, {t.word(1), t.word(2), by}));
}

void make_bit_mask(Translator& t) {
    const RowSlot ones = t.invert(t.vector(VectorOp::shift_left, {t.constant(~0U), bit_count(t, 2)}));
    t.out(t.vector(VectorOp::shift_left, {ones, bit_count(t, 1)}));
}

void extend_field(Translator& t) {
    t.out(t.scalar(scalar::extract_bits, t.mode(), {t.in(1), t.constant_64(0), t.narrow(bit_count(t, 2))}, false));
}

/// Operands after the first `typed` are 32-bit numbers.
void run_per_lane(Translator& t, Scalar function, std::size_t variant, std::size_t typed = 1) {
    std::array<Value, 4> in;
    for (std::size_t i = 0; i < in.size(); ++i) {
        const bool present = i + 1 < t.instruction().operands.size();
        in[i] = present ? t.in(i + 1, i < typed ? t.type() : Type::b32) : t.constant_64(0);
    }
    Mode mode = t.mode();
    mode.variant = static_cast<std::uint8_t>(variant);
    t.out(t.scalar(function, mode, {in[0], in[1], in[2], in[3]}, t.wide()));
}

template <Scalar function>
void per_lane(Translator& t) {
    run_per_lane(t, function, 0);
}

void count_ones(Translator& t) {
    const Value a = t.in(1);
    const RowSlot low = t.vector(VectorOp::count_ones, {a.low});
    t.out(t.wide() ? t.vector(VectorOp::add, {low, t.vector(VectorOp::count_ones, {a.high})}) : low);
}

/// A field within one word, whose place is known before the kernel runs. Compilers make these from shifts and masks.
struct KnownField {
    Word start;
    Word length;

    Word mask() const { return static_cast<Word>((std::uint64_t{1} << length) - 1); }
};

std::optional<KnownField> known_field(Translator& t, std::size_t index) {
    const std::optional<Word> start = t.known(t.word(index));
    const std::optional<Word> length = t.known(t.word(index + 1));
    if (t.wide() || !start || !length || *start >= 32 || *length == 0 || *length > 32 - *start) return std::nullopt;
    return KnownField{*start, *length};
}

void extract_field(Translator& t) {
    const std::optional<KnownField> field = known_field(t, 2);
    if (!field) return run_per_lane(t, scalar::extract_bits, 0);
    const RowSlot shifted = t.vector(VectorOp::shift_right_u, {t.word(1), t.constant(field->start)});
    t.out(ptx::is_signed(t.type()) ? t.vector(VectorOp::sign_extend, {shifted, t.constant(1U << (field->length - 1))})
                                   : t.vector(VectorOp::bit_and, {shifted, t.constant(field->mask())}));
}

void insert_field(Translator& t) {
    const std::optional<KnownField> field = known_field(t, 3);
    if (!field) return run_per_lane(t, scalar::insert_bits, 0, 2);
    const RowSlot shifted = t.vector(VectorOp::shift_left, {t.word(1), t.constant(field->start)});
    t.out(t.vector(VectorOp::select, {shifted, t.word(2), t.constant(field->mask() << field->start)}));
}

/// With a known selector that copies no sign, as when a compiler packs a colour.
void permute_known(Translator& t, Word selector) {
    std::array<RowSlot, 4> bytes{};
    for (RowSlot& byte : bytes) {
        byte = t.word(1 + (selector >> 2 & 1));
        if ((selector & 3) != 0) byte = t.vector(VectorOp::shift_right_u, {byte, t.constant(8 * (selector & 3))});
        selector >>= 4;
    }
    t.out(t.vector(VectorOp::pack_bytes, {bytes[0], bytes[1], bytes[2], bytes[3]}));
}

void permute(Translator& t) {
    const std::optional<std::size_t> special = t.choice({"f4e", "b4e", "rc8", "ecl", "ecr", "rc16"});
    const std::optional<Word> selector = t.known(t.word(3));
    if (!special && selector && (*selector & 0x8888) == 0) return permute_known(t, *selector);
    run_per_lane(t, scalar::permute_bytes, special ? *special + 1 : 0);
}

template <std::size_t parts>
void packed_differences(Translator& t) {
    run_per_lane(t, t.has("add") ? scalar::packed_difference_sum : scalar::packed_difference, parts);
}

constexpr Rule integer_table[] = {
    {"add", " sat cc ", add_integers},
    {"sub", " sat cc ", add_integers},
    {"addc", " cc ", add_integers},
    {"subc", " cc ", add_integers},
    {"mul", " lo hi wide ", [](Translator& t) { t.out(integer_product(t)); }},
    {"mul24", " lo hi ", [](Translator& t) { t.out(integer_product(t)); }},
    {"mad", " lo hi wide sat cc ", multiply_add_integers},
    {"madc", " lo hi cc ", multiply_add_integers},
    {"mad24", " lo hi sat ", multiply_add_integers},
    {"div", "", divide_integers<VectorOp::divide_s, VectorOp::divide_u, scalar::divide_64>},
    {"rem", "", divide_integers<VectorOp::remainder_s, VectorOp::remainder_u, scalar::remainder_64>},
    {"min", "", extreme_integer<false>},
    {"max", "", extreme_integer<true>},
    {"abs", "", absolute_integer},
    {"neg", "", [](Translator& t) { t.out(negated_integer(t, t.in(1))); }},
    {"sad", "", sum_absolute_difference},
    {"and", "", combine_bits<VectorOp::bit_and>},
    {"or", "", combine_bits<VectorOp::bit_or>},
    {"xor", "", combine_bits<VectorOp::bit_xor>},
    {"not", "", [](Translator& t) { t.out(bitwise(t, VectorOp::bit_xor, t.in(1), t.constant_64(~0ULL))); }},
    {"cnot", "", logical_not},
    {"shl", "", shift_left_bits},
    {"shr", "", shift_right_bits},
    {"shf", " l r clamp wrap ", funnel_shift},
    {"bmsk", " clamp wrap ", make_bit_mask},
    {"szext", " clamp wrap ", extend_field},
    {"popc", "", count_ones},
    {"clz", "", per_lane<scalar::count_leading_zeros>},
    {"fns", "", per_lane<scalar::find_nth_bit>},
    {"brev", "", per_lane<scalar::reverse_bits>},
    {"bfe", "", extract_field},
    {"lop3", "", per_lane<scalar::look_up_bits>},
    {"dp4a", "", per_lane<scalar::dot_product>},
    {"dp2a", " lo hi ", [](Translator& t) { run_per_lane(t, scalar::dot_product, t.has("hi") ? 2 : 1); }},
    {"bfind", " shiftamt ", [](Translator& t) { run_per_lane(t, scalar::find_top_bit, t.has("shiftamt")); }},
    {"bfi", "", insert_field},
    {"prmt", " f4e b4e rc8 ecl ecr rc16 ", permute},
    {"vabsdiff2", " add sat ", packed_differences<2>},
    {"vabsdiff4", " add sat ", packed_differences<4>},
};

}  // namespace

RowSlot integer_less(Translator& t, Value a, Value b, Type type, bool inverted) {
    const VectorOp less = ptx::is_signed(type) ? VectorOp::less_s : VectorOp::less_u;
    const RowSlot invert = t.constant(inverted ? all_lanes : 0);
    if (ptx::size_of(type) < 8) return t.vector(less, {a.low, b.low, invert});
    return t.vector(VectorOp::select,
                    {t.vector(VectorOp::less_u, {a.low, b.low, invert}), t.vector(less, {a.high, b.high, invert}),
                     t.vector(VectorOp::equal, {a.high, b.high, t.constant(0)})});
}

std::span<const Rule> integer_rules() { return integer_table; }

}  // namespace wf::sim
