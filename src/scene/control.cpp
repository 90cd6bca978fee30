#include "scene/control.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

#include "core/error.hpp"
#include "core/text.hpp"
#include "core/view.hpp"
#include "scene/cuda/expression.hpp"

namespace wf::scene {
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

Value value_of(const Control& control, const Settings& settings) {
    const auto found = settings.values.find(control.name);
    if (found == settings.values.end()) return control.initial;
    try {
        return parse_value(control, found->second);
    } catch (const Error&) {
        // It was set before an edit changed the control's type.
        return control.initial;
    }
}

void set_value(Settings& settings, const Control& control, std::span<const double> value) {
    settings.values[control.name] = to_string(control, value);
}

Value parse_value(const Control& control, std::string_view text) {
    if (control.type == Scalar::boolean) return {parse_switch(text) ? 1.0 : 0.0};
    const auto parts = split(text, ",");
    Value value;
    for (const std::string_view part : parts) {
        auto number = to_number<double>(part);
        if (!number) number = evaluate(parse_expression(tokenize(part), {}));
        if (number && (is_real(control.type) || *number == std::trunc(*number))) value.push_back(*number);
    }
    if (value.size() == parts.size() && value.size() == control.initial.size()) return value;
    const char* kind = is_real(control.type) ? "number" : "whole number";
    const std::string form =
        control.initial.size() == 1 ? fmt::format("one {}", kind) : fmt::format("{} {}s", control.initial.size(), kind);
    throw Error(fmt::format("'{}' is not a value for {}, which takes {}, such as {}.", text, control.name, form,
                            to_string(control, control.initial)));
}

std::string to_string(const Control& control, std::span<const double> value) {
    std::vector<std::string> parts;
    for (const double number : value) {
        if (control.type == Scalar::boolean) {
            parts.emplace_back(number != 0 ? "true" : "false");
        } else if (!is_real(control.type)) {
            parts.push_back(fmt::format("{:.0f}", number + 0.0));
        } else {
            parts.push_back(control.type == Scalar::f64 ? fmt::to_string(number)
                                                        : fmt::to_string(static_cast<float>(number)));
        }
    }
    return fmt::to_string(fmt::join(parts, ","));
}

}  // namespace wf::scene
