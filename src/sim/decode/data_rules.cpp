// Moves, conversions, comparisons and selections: the instructions that are not about one kind of number.

#include <array>
#include <utility>

#include "sim/decode/translator.hpp"

namespace wf::sim {
namespace {

using ptx::Type;

bool is_list(const ptx::Operand& operand) { return operand.kind == ptx::Operand::Kind::list; }

void move_data(Translator& t) {
    const std::uint32_t size = ptx::size_of(t.type());
    if (is_list(t.operand(1))) {
        const std::vector<RowSlot> words = pack_words(t, t.operand(1).elements, size);
        return t.out(words.size() == 2 ? Value{words[0], words[1]} : t.narrow(words[0]));
    }
    const Value value = t.in(1);
    if (!is_list(t.operand(0))) return t.out(value);
    // The source may be one of the targets.
    const std::array words{t.vector(VectorOp::move, {value.low}), t.vector(VectorOp::move, {value.high})};
    unpack_words(t, words, t.operand(0).elements, size, false);
}

RowSlot clamped(Translator& t, RowSlot value, Type type) {
    const std::uint32_t bits = 8 * ptx::size_of(type);
    if (bits == 32) return value;
    if (!ptx::is_signed(type)) return t.vector(VectorOp::min_u, {value, t.constant((1U << bits) - 1)});
    const Word largest = (1U << (bits - 1)) - 1;
    return t.vector(VectorOp::max_s, {t.vector(VectorOp::min_s, {value, t.constant(largest)}), t.constant(~largest)});
}

RowSlot whole_float(Translator& t, RowSlot value, Rounding rounding) {
    constexpr std::array operations{VectorOp::round_f32, VectorOp::trunc_f32, VectorOp::floor_f32, VectorOp::ceil_f32};
    return t.vector(operations.at(static_cast<std::size_t>(rounding)), {value});
}

std::optional<Value> convert_from_single(Translator& t, RowSlot value, Mode mode) {
    if (mode.type == Type::f32) {
        if (mode.variant == 1) value = whole_float(t, value, mode.rounding);
        return t.narrow(mode.saturate ? t.vector(VectorOp::saturate, {value}) : value);
    }
    if (mode.type == Type::f64 && !mode.saturate) return t.vector_64(VectorOp::f32_to_f64, {value});
    if (ptx::is_float(mode.type) || ptx::size_of(mode.type) == 8) return std::nullopt;
    const bool is_signed = ptx::is_signed(mode.type);
    if (is_signed && mode.rounding == Rounding::nearest) {
        return t.narrow(clamped(t, t.vector(VectorOp::f32_to_nearest_s32, {value}), mode.type));
    }
    if (mode.rounding != Rounding::zero) value = whole_float(t, value, mode.rounding);
    return t.narrow(clamped(t, t.vector(is_signed ? VectorOp::f32_to_s32 : VectorOp::f32_to_u32, {value}), mode.type));
}

std::optional<Value> convert_from_double(Translator& t, Value value, Mode mode) {
    constexpr std::array whole{VectorOp::round_f64, VectorOp::trunc_f64, VectorOp::floor_f64, VectorOp::ceil_f64};
    const VectorOp to_whole = whole.at(static_cast<std::size_t>(mode.rounding));
    if (mode.type == Type::f32) return t.narrow(t.vector(VectorOp::f64_to_f32, {value.low, value.high}, mode.rounding));
    if (mode.type == Type::f64 && mode.variant == 1) return t.vector_64(to_whole, {value.low, value.high});
    if (mode.type != Type::s32 && mode.type != Type::u32) return std::nullopt;
    if (mode.rounding != Rounding::nearest) value = t.vector_64(to_whole, {value.low, value.high});
    return t.narrow(
        t.vector(mode.type == Type::s32 ? VectorOp::f64_to_s32 : VectorOp::f64_to_u32, {value.low, value.high}));
}

/// The conversions that SIMD code can do.
std::optional<Value> convert_quickly(Translator& t, Value value, Mode mode) {
    if (mode.source == Type::f32) return convert_from_single(t, value.low, mode);
    if (mode.saturate || (mode.type == Type::f32 && !t.can_round(mode.rounding))) return std::nullopt;
    if (mode.source == Type::f64) return convert_from_double(t, value, mode);
    if (ptx::is_float(mode.source)) return std::nullopt;
    if (!ptx::is_float(mode.type)) {
        if (ptx::size_of(mode.type) <= ptx::size_of(mode.source)) return value;
        return t.wide() ? t.extend_64(value, mode.source) : t.extend(value, mode.source);
    }
    if (ptx::size_of(mode.source) == 8) return std::nullopt;
    const RowSlot exact = t.extend(value, mode.source).low;
    if (mode.type == Type::f32) {
        return t.narrow(
            t.vector(mode.source == Type::u32 ? VectorOp::u32_to_f32 : VectorOp::s32_to_f32, {exact}, mode.rounding));
    }
    if (mode.type != Type::f64) return std::nullopt;
    return t.vector_64(mode.source == Type::u32 ? VectorOp::u32_to_f64 : VectorOp::s32_to_f64, {exact});
}

Value converted(Translator& t, std::size_t index, Mode mode) {
    const Value value = float_operand(t, index, mode.source);
    const std::optional<Value> quick = convert_quickly(t, value, mode);
    const Value result = quick ? *quick : t.scalar(scalar::convert, mode, {value}, t.wide());
    return mode.ftz && mode.type == Type::f32 && mode.source == Type::f64
               ? t.narrow(t.vector(VectorOp::flush, {result.low}))
               : result;
}

void convert_data(Translator& t) {
    Mode mode = t.mode();
    mode.type = unpacked(t.type());
    mode.source = t.type(1);
    mode.variant = t.choice({"rni", "rzi", "rmi", "rpi"}).has_value();
    const Value result = converted(t, 1, mode);
    if (mode.type != t.type()) return t.out(t.vector(VectorOp::pack_halves, {converted(t, 2, mode).low, result.low}));
    write_extended(t, t.operand(0), result, mode.type);
}

struct CompareRule {
    enum Relation : std::uint8_t { equal, differ, less, less_equal, unordered };

    std::string_view name;
    Relation relation;
    bool swapped;
    bool inverted;
};

constexpr std::array<CompareRule, 18> comparisons{{{"eq", CompareRule::equal, false, false},
                                                   {"ne", CompareRule::differ, false, false},
                                                   {"lt", CompareRule::less, false, false},
                                                   {"le", CompareRule::less_equal, false, false},
                                                   {"gt", CompareRule::less, true, false},
                                                   {"ge", CompareRule::less_equal, true, false},
                                                   {"lo", CompareRule::less, false, false},
                                                   {"ls", CompareRule::less_equal, false, false},
                                                   {"hi", CompareRule::less, true, false},
                                                   {"hs", CompareRule::less_equal, true, false},
                                                   {"equ", CompareRule::differ, false, true},
                                                   {"neu", CompareRule::equal, false, true},
                                                   {"ltu", CompareRule::less_equal, true, true},
                                                   {"leu", CompareRule::less, true, true},
                                                   {"gtu", CompareRule::less_equal, false, true},
                                                   {"geu", CompareRule::less, false, true},
                                                   {"num", CompareRule::unordered, false, true},
                                                   {"nan", CompareRule::unordered, false, false}}};

RowSlot compare_integers(Translator& t, CompareRule::Relation relation, Value a, Value b, Type type) {
    a = t.extend(a, type);
    b = t.extend(b, type);
    if (relation == CompareRule::less) return integer_less(t, a, b, type, false);
    if (relation == CompareRule::less_equal) return integer_less(t, b, a, type, true);
    const bool differ = relation == CompareRule::differ;
    const RowSlot invert = t.constant(differ ? all_lanes : 0);
    const RowSlot low = t.vector(VectorOp::equal, {a.low, b.low, invert});
    if (ptx::size_of(type) < 8) return low;
    return t.vector(differ ? VectorOp::bit_or : VectorOp::bit_and,
                    {low, t.vector(VectorOp::equal, {a.high, b.high, invert})});
}

Value half_as_single(Translator& t, Value half, Type type) {
    if (t.has("ftz")) {
        const Mode flushing{.type = type, .variant = static_cast<std::uint8_t>(scalar::FloatOp::add), .ftz = true};
        half = t.scalar(scalar::float_arithmetic, flushing, {half}, false);
    }
    return t.scalar(scalar::convert, {.type = Type::f32, .source = type}, {half}, false);
}

RowSlot compare_values(Translator& t, Value a, Value b, Type type) {
    const auto found = std::ranges::find_if(comparisons, [&](const CompareRule& c) { return t.has(c.name); });
    if (found == comparisons.end()) throw Unsupported{};
    if (found->swapped) std::swap(a, b);
    if (!ptx::is_float(type)) return compare_integers(t, found->relation, a, b, type);
    const auto from = [&](VectorOp first) { return static_cast<VectorOp>(static_cast<int>(first) + found->relation); };
    const RowSlot invert = t.constant(found->inverted ? all_lanes : 0);
    if (type == Type::f64) return t.vector(from(VectorOp::equal_f64), {a.low, a.high, b.low, b.high, invert});
    if (type != Type::f32) {
        a = half_as_single(t, a, type);
        b = half_as_single(t, b, type);
    }
    return t.vector(from(VectorOp::equal_f32), {a.low, b.low, invert});
}

/// The result, and a second: that of the upper halves if they are packed, and otherwise the opposite.
std::array<RowSlot, 2> comparison_results(Translator& t) {
    const Type type = t.mode().source;
    const Value a = float_operand(t, 1, type);
    const Value b = float_operand(t, 2, type);
    const RowSlot first = compare_values(t, a, b, unpacked(type));
    std::array results{first, unpacked(type) == type
                                  ? t.invert(first)
                                  : compare_values(t, upper_half(t, a), upper_half(t, b), unpacked(type))};
    if (const auto operation = t.choice({"and", "or", "xor"})) {
        constexpr std::array operations{VectorOp::bit_and, VectorOp::bit_or, VectorOp::bit_xor};
        const RowSlot other = t.in(3, Type::pred).low;
        for (RowSlot& result : results) result = t.vector(operations.at(*operation), {result, other});
    }
    return results;
}

void set_predicate(Translator& t) {
    const auto [first, second] = comparison_results(t);
    write_pair(t, first, second);
}

void set_number(Translator& t) {
    auto [truth, upper] = comparison_results(t);
    if (unpacked(t.type(1)) != t.type(1)) truth = t.vector(VectorOp::pack_halves, {truth, upper});
    if (!ptx::is_float(t.type())) return t.out(truth);
    const Word half_ones = unpacked(t.type()) == Type::f16 ? 0x3c003c00 : 0x3f803f80;
    t.out(t.vector(VectorOp::bit_and, {truth, t.constant(t.type() == Type::f32 ? 0x3f800000 : half_ones)}));
}

void select_by_predicate(Translator& t) { t.out(t.select(t.in(1), t.in(2), t.in(3, Type::pred).low, t.wide())); }

void select_by_sign(Translator& t) {
    const RowSlot zero = t.constant(0);
    const RowSlot value = float_operand(t, 3, t.type(1)).low;
    const RowSlot not_negative = t.type(1) == Type::f32
                                     ? t.vector(VectorOp::less_equal_f32, {zero, value, zero})
                                     : t.vector(VectorOp::less_s, {value, zero, t.constant(all_lanes)});
    t.out(t.select(t.in(1), t.in(2), not_negative, t.wide()));
}

constexpr std::string_view comparing = " eq ne lt le gt ge lo ls hi hs equ neu ltu leu gtu geu num nan and or xor ftz ";

constexpr Rule data_table[] = {
    {"mov", "", move_data},
    {"cvt", " rn rz rm rp rni rzi rmi rpi ftz sat ", convert_data},
    {"setp", comparing, set_predicate},
    {"set", comparing, set_number},
    {"selp", "", select_by_predicate},
    {"slct", " ftz ", select_by_sign},
};

}  // namespace

void write_pair(Translator& t, RowSlot first, RowSlot second) {
    const ptx::Operand& target = t.operand(0);
    if (!is_list(target)) return t.out(first);
    if (target.elements.size() != 2) throw Unsupported{};
    t.write(target.elements[0], t.narrow(first));
    t.write(target.elements[1], t.narrow(second));
}

void write_extended(Translator& t, const ptx::Operand& target, Value value, Type type) {
    const std::uint32_t size =
        target.kind == ptx::Operand::Kind::reg ? ptx::size_of(t.function.registers[target.index].type) : 0;
    if (size > ptx::size_of(type)) value = size == 8 ? t.extend_64(value, type) : t.extend(value, type);
    t.write(target, value);
}

std::vector<RowSlot> pack_words(Translator& t, std::span<const ptx::Operand> elements, std::uint32_t bytes) {
    if (elements.empty() || bytes == 0 || bytes % elements.size() != 0) throw Unsupported{};
    const std::size_t size = bytes / elements.size();
    const Type bits = size == 8 ? Type::b64 : Type::b32;
    std::vector<RowSlot> parts;
    for (const ptx::Operand& element : elements) {
        const Value value = t.read(element, ptx::size_of(t.type()) == size ? t.type() : bits);
        parts.push_back(value.low);
        if (size == 8) parts.push_back(value.high);
    }
    if (size >= sizeof(Word) || parts.size() == 1) return parts;
    const std::size_t in_word = sizeof(Word) / size;
    parts.resize(words_in(bytes) * in_word, t.constant(0));
    std::vector<RowSlot> words;
    for (std::size_t i = 0; i < parts.size(); i += in_word) {
        words.push_back(size == 2
                            ? t.vector(VectorOp::pack_halves, {parts[i], parts[i + 1]})
                            : t.vector(VectorOp::pack_bytes, {parts[i], parts[i + 1], parts[i + 2], parts[i + 3]}));
    }
    return words;
}

void unpack_words(Translator& t, std::span<const RowSlot> words, std::span<const ptx::Operand> elements,
                  std::uint32_t bytes, bool extends) {
    if (elements.empty() || bytes == 0 || bytes % elements.size() != 0) throw Unsupported{};
    const std::size_t size = bytes / elements.size();
    for (std::size_t offset = 0; const ptx::Operand& element : elements) {
        Value value = t.narrow(words[offset / sizeof(Word)]);
        if (size == 8) value.high = words[offset / sizeof(Word) + 1];
        if (const Word shift = offset % sizeof(Word) * 8; shift != 0) {
            value.low = t.vector(VectorOp::shift_right_u, {value.low, t.constant(shift)});
        }
        write_extended(t, element, value, extends ? t.type() : Type::b64);
        offset += size;
    }
}

std::span<const Rule> data_rules() { return data_table; }

}  // namespace wf::sim
