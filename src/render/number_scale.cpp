#include "render/number_scale.hpp"

#include <algorithm>
#include <cmath>
#include <span>

namespace wf::render {

NumberScale::NumberScale(const Layout& layout, const View& view) {
    using enum Scalar;
    const Scalar element = layout.format.element;
    if (layout.format.channels > 1 || bytes_of(element) < 4 || element == f32) return;
    const Range range = view.range.value_or(layout.range);
    const double magnitude = std::max(std::abs(range.low), std::abs(range.high));
    if (element == f64 && magnitude > 0 && std::isfinite(magnitude)) unit_exponent_ = std::ilogb(magnitude);
    // In a wider range, a float's 24 bits are already finer than the colour map.
    constexpr double narrow = 1.0 / 256;
    if (std::abs(range.high - range.low) > narrow * magnitude) return;
    const Scalar wide = element == f64 || element == u64 ? element : i64;
    std::byte* const bytes = std::as_writable_bytes(std::span(origin_words_)).data();
    store(wide, range.low, bytes);
    origin_ = load(wide, bytes);
}

glm::vec2 NumberScale::offset_and_factor(Range range) const {
    const double low = std::ldexp(range.low - origin_, -unit_exponent_);
    const double high = std::ldexp(range.high - origin_, -unit_exponent_);
    return {low, 1 / (high - low)};
}

double NumberScale::value_of(float measured) const {
    return origin_ + std::ldexp(static_cast<double>(measured), unit_exponent_);
}

}  // namespace wf::render
