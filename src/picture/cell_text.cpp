#include "picture/cell_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>

namespace wf {

std::string number_text(Scalar scalar, const std::byte* place) {
    if (scalar == Scalar::i64 || scalar == Scalar::u64) {
        std::uint64_t bits = 0;
        std::memcpy(&bits, place, sizeof bits);
        return scalar == Scalar::u64 ? fmt::to_string(bits) : fmt::to_string(static_cast<std::int64_t>(bits));
    }
    const int digits = scalar == Scalar::f16 ? 4 : scalar == Scalar::f32 ? 6 : 15;
    return fmt::format("{:.{}g}", load(scalar, place), digits);
}

std::string cell_text(double value, int digits, bool small) {
    const double size = std::abs(value);
    if (value == 0) return "0";
    if (!std::isfinite(value) || size >= 1e7 || small) return fmt::format("{:.{}g}", value, std::max(digits - 1, 2));
    if (value == std::round(value)) return fmt::format("{:.0f}", value);
    const int before_point = size < 1 ? 1 : static_cast<int>(std::log10(size)) + 1;
    const std::string words = fmt::format("{:.{}f}", value, std::max(digits - before_point, 0));
    // A cell that was never written is exactly 0, and a small value must not pass for one.
    return words.find_first_of("123456789") == std::string::npos ? "≈0" : words;
}

}  // namespace wf
