#include "check/grading/difference.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

namespace wf::check {
namespace {

/// How far, as a share of its size, adding the same terms in another order may move a number of that type.
double usual_share(Scalar scalar) {
    if (!is_real(scalar)) return 0;
    return scalar == Scalar::f16 ? 1e-2 : scalar == Scalar::f32 ? 1e-4 : 1e-10;
}

const std::byte* place_in(const Result& result, std::size_t element, scene::NumberSlot slot) {
    return &result.bytes[element * result.array.element.bytes + slot.offset];
}

double number_in(const Result& result, std::size_t element, scene::NumberSlot slot) {
    return load(slot.scalar, place_in(result, element, slot));
}

/// Infinite if only one of them is finite. Whole numbers are told apart even where a double cannot hold them.
double gap_between(const Result& one, const Result& other, std::size_t element, scene::NumberSlot slot) {
    if (std::memcmp(place_in(one, element, slot), place_in(other, element, slot), bytes_of(slot.scalar)) == 0) return 0;
    const double left = number_in(one, element, slot);
    const double right = number_in(other, element, slot);
    if (!is_real(slot.scalar)) return std::max(std::abs(left - right), 1.0);
    if (std::isnan(left) && std::isnan(right)) return 0;
    return std::isfinite(left) && std::isfinite(right) ? std::abs(left - right)
                                                       : std::numeric_limits<double>::infinity();
}

/// A sum that comes to almost nothing is as uncertain as the terms that cancelled, for which the others stand in. A
/// mean would let one huge number hide the mistakes in all the rest.
double middle_size(const Result& result, scene::NumberSlot slot) {
    std::vector<double> sizes;
    for (std::size_t element = 0, count = result.array.count(); element < count; ++element) {
        const double size = std::abs(number_in(result, element, slot));
        if (size > 0 && std::isfinite(size)) sizes.push_back(size);
    }
    if (sizes.empty()) return 0;
    const auto middle = sizes.begin() + (std::ssize(sizes) - 1) / 2;
    std::nth_element(sizes.begin(), middle, sizes.end());
    return *middle;
}

}  // namespace

Difference::Difference(const Result& actual, const Result& expected, const std::optional<Tolerance>& tolerance,
                       double level)
    : actual_(actual),
      expected_(expected),
      tolerance_(tolerance),
      level_(level),
      slots_(scene::number_slots(expected.array.element)),
      forgiven_widely_(expected.array.count()) {
    // Of a type whose members are not known, only the bytes can be compared.
    for (std::size_t byte = 0; expected.array.element.members.empty() && byte < expected.array.element.bytes; ++byte)
        slots_.push_back({Scalar::u8, byte});
    differs_.resize(forgiven_widely_.size() * slots_.size());
    if (actual.bytes == expected.bytes) return;
    for (const scene::NumberSlot slot : slots_)
        typical_.push_back(expected.is_colour() ? full_scale(slot.scalar) : middle_size(expected, slot));
    for (std::size_t number = 0; number < differs_.size(); ++number) {
        const std::size_t element = number / slots_.size();
        const std::size_t slot = number % slots_.size();
        const double gap = gap_between(actual, expected, element, slots_[slot]);
        if (gap == 0 || gap <= allowed(slot, number_in(expected, element, slots_[slot]))) continue;
        differs_[number] = true;
        ++count_;
    }
}

double Difference::allowed(std::size_t slot, double wanted) const {
    const double size = std::max(std::isfinite(wanted) ? std::abs(wanted) : 0, typical_[slot]);
    if (tolerance_) return std::max(tolerance_->units, tolerance_->share * size);
    return std::max(level_, usual_share(slots_[slot].scalar) * size);
}

inspect::ElementSet Difference::elements() const {
    inspect::ElementSet wrong(forgiven_widely_.size());
    for (std::size_t number = 0; number < differs_.size(); ++number)
        if (differs_[number]) wrong[number / slots_.size()] = true;
    return wrong;
}

void Difference::forgive(const Result& usual, const Result& moved) {
    // A few runs do not meet the largest move that rounding can make.
    constexpr double margin = 3;
    constexpr double plain_share = 0.03;
    for (std::size_t number = 0; number < differs_.size() && count_ > 0; ++number) {
        if (!differs_[number]) continue;
        const std::size_t element = number / slots_.size();
        const std::size_t slot = number % slots_.size();
        const double gap = gap_between(actual_, expected_, element, slots_[slot]);
        const double move = gap_between(usual, moved, element, slots_[slot]);
        const double wanted = number_in(expected_, element, slots_[slot]);
        // A count or a colour that rounding can make jump, as at the edge of a fractal, may land anywhere.
        const bool jumps = (!is_real(slots_[slot].scalar) || expected_.array.pixels) && move > std::max(level_, 1.0);
        if (!jumps && margin * move < gap) continue;
        differs_[number] = false;
        --count_;
        const double plain = plain_share * std::max(typical_[slot], std::abs(wanted));
        if (gap > std::max(plain, is_real(slots_[slot].scalar) ? 0.0 : 1.0)) forgiven_widely_[element] = true;
    }
}

double Difference::share_forgiven_widely() const {
    return static_cast<double>(std::count(forgiven_widely_.begin(), forgiven_widely_.end(), true)) /
           static_cast<double>(forgiven_widely_.size());
}

}  // namespace wf::check
