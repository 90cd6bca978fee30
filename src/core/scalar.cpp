#include "core/scalar.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <limits>

namespace wf {
namespace {

template <typename Number>
void store_as(double value, std::byte* place) {
    using Limits = std::numeric_limits<Number>;
    const Number number = value >= static_cast<double>(Limits::max())      ? Limits::max()
                          : value <= static_cast<double>(Limits::lowest()) ? Limits::lowest()
                                                                           : static_cast<Number>(value);
    std::memcpy(place, &number, sizeof number);
}

std::uint16_t half_bits(double value) {
    constexpr double largest = 65504;
    const double magnitude = std::min(std::abs(value), largest);
    const int exponent = std::max(magnitude > 0 ? std::ilogb(magnitude) : -14, -14);
    // The significand's leading bit carries into the exponent field, which covers subnormals too.
    const auto bits = ((exponent + 14) << 10) + static_cast<int>(std::nearbyint(std::ldexp(magnitude, 10 - exponent)));
    return static_cast<std::uint16_t>(value < 0 ? bits | 0x8000 : bits);
}

double half_value(std::uint16_t bits) {
    const int exponent = bits >> 10 & 0x1f;
    const int fraction = bits & 0x3ff;
    using Limits = std::numeric_limits<double>;
    const double magnitude = exponent == 0x1f ? (fraction == 0 ? Limits::infinity() : Limits::quiet_NaN())
                             : exponent == 0  ? std::ldexp(fraction, -24)
                                              : std::ldexp(fraction + 0x400, exponent - 25);
    return (bits & 0x8000) != 0 ? -magnitude : magnitude;
}

template <typename Number>
Number load_as(const std::byte* place) {
    Number number;
    std::memcpy(&number, place, sizeof number);
    return number;
}

}  // namespace

std::size_t bytes_of(Scalar scalar) {
    using enum Scalar;
    if (scalar <= u8) return 1;
    if (scalar <= u16 || scalar == f16) return 2;
    return scalar <= u32 || scalar == f32 ? 4 : 8;
}

void store(Scalar scalar, double value, std::byte* place) {
    switch (scalar) {
    case Scalar::boolean: return store_as<std::uint8_t>(value != 0 ? 1 : 0, place);
    case Scalar::i8: return store_as<std::int8_t>(value, place);
    case Scalar::u8: return store_as<std::uint8_t>(value, place);
    case Scalar::i16: return store_as<std::int16_t>(value, place);
    case Scalar::u16: return store_as<std::uint16_t>(value, place);
    case Scalar::i32: return store_as<std::int32_t>(value, place);
    case Scalar::u32: return store_as<std::uint32_t>(value, place);
    case Scalar::i64: return store_as<std::int64_t>(value, place);
    case Scalar::u64: return store_as<std::uint64_t>(value, place);
    case Scalar::f16: return store_as<std::uint16_t>(half_bits(value), place);
    case Scalar::f32: return store_as<float>(value, place);
    case Scalar::f64: return store_as<double>(value, place);
    }
}

double load(Scalar scalar, const std::byte* place) {
    switch (scalar) {
    case Scalar::boolean:
    case Scalar::u8: return load_as<std::uint8_t>(place);
    case Scalar::i8: return load_as<std::int8_t>(place);
    case Scalar::i16: return load_as<std::int16_t>(place);
    case Scalar::u16: return load_as<std::uint16_t>(place);
    case Scalar::i32: return load_as<std::int32_t>(place);
    case Scalar::u32: return load_as<std::uint32_t>(place);
    case Scalar::i64: return static_cast<double>(load_as<std::int64_t>(place));
    case Scalar::u64: return static_cast<double>(load_as<std::uint64_t>(place));
    case Scalar::f16: return half_value(load_as<std::uint16_t>(place));
    case Scalar::f32: return load_as<float>(place);
    case Scalar::f64: break;
    }
    return load_as<double>(place);
}

std::string_view to_string(Scalar scalar) {
    constexpr auto names =
        std::to_array<std::string_view>({"bool", "char", "unsigned char", "short", "unsigned short", "int", "unsigned",
                                         "long long", "unsigned long long", "half", "float", "double"});
    return names[static_cast<std::size_t>(scalar)];
}

}  // namespace wf
