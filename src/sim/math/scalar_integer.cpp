#include <algorithm>
#include <bit>
#include <cstdlib>

#include "sim/math/scalar.hpp"

namespace wf::sim {
namespace {

unsigned width_of(ptx::Type type) { return 8 * ptx::size_of(type); }
std::uint64_t low_ones(std::uint64_t count) { return count >= 64 ? ~0ULL : (1ULL << count) - 1; }
std::int64_t as_signed(std::uint64_t bits) { return static_cast<std::int64_t>(bits); }

std::int64_t field_of(std::uint64_t bits, unsigned width, unsigned index, bool is_signed) {
    const std::uint64_t top = bits >> (index * width) << (64 - width);
    return is_signed ? as_signed(top) >> (64 - width) : as_signed(top >> (64 - width));
}

std::uint64_t field_difference(const Operands& x, Mode mode, unsigned index) {
    const unsigned width = 32 / mode.variant;
    const bool is_signed = ptx::is_signed(mode.source);
    return std::abs(field_of(x.a, width, index, is_signed) - field_of(x.b, width, index, is_signed));
}

}  // namespace

std::uint64_t extended(std::uint64_t bits, ptx::Type type) {
    return field_of(bits, width_of(type), 0, ptx::is_signed(type));
}

namespace scalar {

std::uint64_t multiply_high_64(const Operands& x, Mode mode) {
    __extension__ using Wide = unsigned __int128;
    const auto widen = [&](std::uint64_t v) { return ptx::is_signed(mode.type) ? Wide(as_signed(v)) : Wide(v); };
    return static_cast<std::uint64_t>(widen(x.a) * widen(x.b) >> 64);
}

std::uint64_t multiply_24(const Operands& x, Mode mode) {
    const bool is_signed = ptx::is_signed(mode.type);
    return field_of(x.a, 24, 0, is_signed) * field_of(x.b, 24, 0, is_signed) >> (16 * mode.variant);
}

// The hardware's routines give all ones for a zero divisor.
std::uint64_t divide_64(const Operands& x, Mode mode) {
    if (x.b == 0) return ~0ULL;
    if (!ptx::is_signed(mode.type)) return x.a / x.b;
    return as_signed(x.b) == -1 ? 0 - x.a : as_signed(x.a) / as_signed(x.b);
}

std::uint64_t remainder_64(const Operands& x, Mode mode) { return x.b == 0 ? ~0ULL : x.a - divide_64(x, mode) * x.b; }

std::uint64_t shift_left_64(const Operands& x, Mode /*mode*/) { return x.b >= 64 ? 0 : x.a << x.b; }

std::uint64_t shift_right_64(const Operands& x, Mode mode) {
    if (ptx::is_signed(mode.type)) return as_signed(x.a) >> std::min<std::uint64_t>(x.b, 63);
    return x.b >= 64 ? 0 : x.a >> x.b;
}

std::uint64_t add_with_carry(const Operands& x, Mode mode) {
    return (mode.variant == 1 ? x.a - x.b - x.c : x.a + x.b + x.c) & low_ones(33);
}

std::uint64_t count_leading_zeros(const Operands& x, Mode mode) { return width_of(mode.type) - std::bit_width(x.a); }

std::uint64_t find_top_bit(const Operands& x, Mode mode) {
    const std::uint64_t value = extended(x.a, mode.type);
    const std::uint64_t length = std::bit_width(ptx::is_signed(mode.type) && as_signed(value) < 0 ? ~value : value);
    return length != 0 && mode.variant == 1 ? width_of(mode.type) - length : length - 1;
}

std::uint64_t find_nth_bit(const Operands& x, Mode /*mode*/) {
    const std::int64_t offset = field_of(x.c, 32, 0, true);
    if (offset == 0) return x.b < 32 && (x.a >> x.b & 1) != 0 ? x.b : ~0ULL;
    std::int64_t left = std::abs(offset);
    for (std::uint64_t at = x.b; at < 32; at += offset > 0 ? 1 : -1) {
        if ((x.a >> at & 1) != 0 && --left == 0) return at;
    }
    return ~0ULL;
}

std::uint64_t reverse_bits(const Operands& x, Mode mode) {
    std::uint64_t reversed = 0;
    for (unsigned bit = 0, width = width_of(mode.type); bit < width; ++bit) reversed = reversed << 1 | (x.a >> bit & 1);
    return reversed;
}

std::uint64_t extract_bits(const Operands& x, Mode mode) {
    const unsigned length = std::min<unsigned>(x.c & 0xff, 64);
    if (length == 0) return 0;
    const std::uint64_t shifted = shift_right_64({extended(x.a, mode.type), x.b & 0xff}, mode);
    return field_of(shifted, length, 0, ptx::is_signed(mode.type));
}

std::uint64_t insert_bits(const Operands& x, Mode mode) {
    const std::uint64_t field = shift_left_64({low_ones(x.d & 0xff), x.c & 0xff}, mode);
    return (x.b & ~field) | (shift_left_64({x.a, x.c & 0xff}, mode) & field);
}

std::uint64_t look_up_bits(const Operands& x, Mode /*mode*/) {
    std::uint64_t result = 0;
    for (unsigned row = 0; row < 8; ++row) {
        if ((x.d >> row & 1) == 0) continue;
        result |= ((row & 4) != 0 ? x.a : ~x.a) & ((row & 2) != 0 ? x.b : ~x.b) & ((row & 1) != 0 ? x.c : ~x.c);
    }
    return result;
}

std::uint64_t permute_bytes(const Operands& x, Mode mode) {
    const auto choice = [&](unsigned byte) -> unsigned {
        const unsigned selector = x.c & 3;
        switch (static_cast<Permute>(mode.variant)) {
        case Permute::f4e: return selector + byte;
        case Permute::b4e: return (selector - byte) & 7;
        case Permute::rc8: return selector;
        case Permute::ecl: return std::max(selector, byte);
        case Permute::ecr: return std::min(selector, byte);
        case Permute::rc16: return (selector & 1) * 2 + (byte & 1);
        default: return x.c >> (4 * byte) & 15;
        }
    };
    std::uint64_t result = 0;
    for (unsigned byte = 0; byte < 4; ++byte) {
        const unsigned chosen = choice(byte);
        const std::int64_t value = field_of(x.b << 32 | x.a, 8, chosen & 7, true);
        result |= ((chosen >= 8 ? value >> 7 : value) & 0xff) << (8 * byte);
    }
    return result;
}

std::uint64_t dot_product(const Operands& x, Mode mode) {
    const unsigned parts = mode.variant == 0 ? 4 : 2;
    std::uint64_t sum = x.c;
    for (unsigned i = 0; i < parts; ++i) {
        sum += field_of(x.a, 32 / parts, i, ptx::is_signed(mode.type)) *
               field_of(x.b, 8, mode.variant == 2 ? i + 2 : i, ptx::is_signed(mode.source));
    }
    return sum;
}

std::uint64_t packed_difference(const Operands& x, Mode mode) {
    const unsigned width = 32 / mode.variant;
    const std::uint64_t most = low_ones(mode.saturate && ptx::is_signed(mode.type) ? width - 1 : width);
    std::uint64_t result = 0;
    for (unsigned i = 0; i < mode.variant; ++i) result |= std::min(field_difference(x, mode, i), most) << (i * width);
    return result;
}

std::uint64_t packed_difference_sum(const Operands& x, Mode mode) {
    std::uint64_t sum = x.c;
    for (unsigned i = 0; i < mode.variant; ++i) sum += field_difference(x, mode, i);
    return sum;
}

}  // namespace scalar
}  // namespace wf::sim
