#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <string_view>

namespace wf {

inline constexpr int ticks_per_second = 60;

/// Seconds as an exact fraction, so that frame n of a film falls on the same tick at any frame rate.
class Time {
  public:
    Time() = default;
    Time(std::int64_t numerator, std::int64_t denominator);

    /// The nearest multiple of a step that divides both a microsecond and a tick.
    static Time from_seconds(double seconds);
    static Time from_ticks(std::int64_t ticks) { return {ticks, ticks_per_second}; }

    double seconds() const { return static_cast<double>(numerator_) / static_cast<double>(denominator_); }
    /// floor(60 * seconds), exactly.
    std::int64_t ticks() const { return floor_times(ticks_per_second); }
    /// floor(rate * seconds), exactly.
    std::int64_t floor_times(std::int64_t rate) const;
    std::int64_t numerator() const { return numerator_; }
    std::int64_t denominator() const { return denominator_; }

    friend Time operator+(Time left, Time right);
    friend Time operator-(Time left, Time right) { return left + Time(-right.numerator_, right.denominator_); }
    friend std::strong_ordering operator<=>(Time left, Time right) { return (left - right).numerator_ <=> 0; }
    bool operator==(const Time&) const = default;

  private:
    std::int64_t numerator_ = 0;
    std::int64_t denominator_ = 1;
};

/// Reads `2`, `0.5` or `1/3`, from 0 to a million seconds. Decimals count to the microsecond.
Time parse_time(std::string_view text);
/// A form that `parse_time` reads back exactly.
std::string to_string(Time time);

}  // namespace wf
