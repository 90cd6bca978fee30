#include "check/totals.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace wf::check {

std::optional<double> ratio_of(std::uint64_t a, std::uint64_t b) {
    if (a == 0) return std::nullopt;
    return static_cast<double>(b) / static_cast<double>(a);
}

std::string ratio_text(std::uint64_t a, std::uint64_t b) {
    if (a == b) return "same";
    if (a == 0 || b == 0) return a == 0 ? "only in B" : "only in A";
    const char* const direction = b < a ? "fewer" : "more";
    const double ratio = static_cast<double>(b) / static_cast<double>(a);
    const double times = std::max(ratio, 1 / ratio);
    if (times >= 1.5)
        return fmt::format("{}x {}", times < 10 ? std::round(times * 10) / 10 : std::round(times), direction);
    const double percent = 100 * std::abs(ratio - 1);
    return percent < 1 ? fmt::format("<1% {}", direction) : fmt::format("{:.0f}% {}", percent, direction);
}

}  // namespace wf::check
