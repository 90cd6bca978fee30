#include "core/time.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numeric>

#include "core/error.hpp"
#include "core/text.hpp"

namespace wf {
namespace {

// With these bounds, adding a frame's offset at any sane rate stays far inside 64 bits.
constexpr std::int64_t max_seconds = 1'000'000;
constexpr std::int64_t max_denominator = 1'000'000'000;
constexpr std::int64_t microseconds = 1'000'000;

}  // namespace

Time::Time(std::int64_t numerator, std::int64_t denominator) {
    const std::int64_t common = std::gcd(numerator, denominator) * (denominator < 0 ? -1 : 1);
    numerator_ = numerator / common;
    denominator_ = denominator / common;
}

Time Time::from_seconds(double seconds) {
    constexpr std::int64_t steps = std::lcm(microseconds, ticks_per_second);
    return {std::llround(seconds * steps), steps};
}

std::int64_t Time::floor_times(std::int64_t rate) const {
    const std::int64_t remainder = ((numerator_ % denominator_) + denominator_) % denominator_;
    return (numerator_ - remainder) / denominator_ * rate + remainder * rate / denominator_;
}

Time operator+(Time left, Time right) {
    const std::int64_t common = std::lcm(left.denominator_, right.denominator_);
    return {left.numerator_ * (common / left.denominator_) + right.numerator_ * (common / right.denominator_), common};
}

Time parse_time(std::string_view text) {
    const auto parts = split(text, "/");
    if (parts.size() == 1) {
        const auto seconds = to_number<double>(text);
        if (seconds && *seconds >= 0 && *seconds <= max_seconds) {
            return {std::llround(*seconds * microseconds), microseconds};
        }
    } else if (parts.size() == 2) {
        const auto above = to_number<std::int64_t>(parts[0]);
        const auto below = to_number<std::int64_t>(parts[1]);
        if (above && below && *above >= 0 && *below > 0 && *below <= max_denominator &&
            *above <= max_seconds * *below) {
            return {*above, *below};
        }
    }
    throw Error(fmt::format("'{}' is not a time: write seconds from 0 to {}, such as 0.5 or 1/3.", text, max_seconds));
}

std::string to_string(Time time) {
    if (microseconds % time.denominator() == 0) return fmt::format("{}", time.seconds());
    return fmt::format("{}/{}", time.numerator(), time.denominator());
}

}  // namespace wf
