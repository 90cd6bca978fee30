#include "ptx/guard/ranges.hpp"

#include <algorithm>
#include <cmath>

namespace wf::ptx::guard {
namespace {

constexpr double largest_exact = 0x1p52;

class Intervals {
  public:
    Intervals(std::span<const Term> terms, std::span<const Interval> inputs) : terms_(terms), inputs_(inputs) {
        for (const Term& term : terms) values_.push_back(Interval::any(term.wide));
    }

    bool contradictory() const { return contradictory_; }
    const Interval& operator[](std::size_t term) const { return values_[term]; }

    void narrow_results() {
        for (std::size_t i = 0; i < terms_.size() && !contradictory_; ++i) {
            if (const std::optional<Interval> value = without_wrapping(terms_[i])) narrow(i, *value);
        }
    }

    /// If `first + 3` is below the width, then `first` is 3 further below it.
    void narrow_operands() {
        for (std::size_t i = terms_.size(); i-- > 0 && !contradictory_;) {
            const Term& term = terms_[i];
            if (term.wide || !without_wrapping(term)) continue;
            if (term.kind == Term::Kind::sum) {
                narrow(term.first, minus(values_[i], values_[term.second]));
                narrow(term.second, minus(values_[i], values_[term.first]));
            }
            if (term.kind == Term::Kind::difference) narrow(term.second, minus(values_[term.first], values_[i]));
        }
    }

    void assume(const Relation& relation) {
        const Interval left = values_[relation.left];
        const Interval right = values_[relation.right];
        if (relation.kind == Relation::Kind::equal) {
            narrow(relation.left, right);
            narrow(relation.right, left);
        } else if (relation.kind == Relation::Kind::unequal) {
            narrow(relation.left, without(left, right));
            narrow(relation.right, without(right, left));
        } else if (relation.is_signed || right.low >= 0) {
            // Without a sign, a negative number counts as a large one, so it cannot be on the left.
            const double lowest = relation.is_signed ? left.low : std::max(left.low, 0.0);
            const double gap = relation.kind == Relation::Kind::less ? 1 : 0;
            narrow(relation.left, {lowest, right.high - gap});
            narrow(relation.right, {lowest + gap, right.high});
        }
    }

  private:
    static Interval minus(Interval a, Interval b) { return {a.low - b.high, a.high - b.low}; }

    /// An interval has no holes, so only a single number at one of its ends can be taken out.
    static Interval without(Interval a, Interval b) {
        if (b.low != b.high) return a;
        return {a.low + (a.low == b.low ? 1 : 0), a.high - (a.high == b.low ? 1 : 0)};
    }

    void narrow(std::size_t term, Interval to) {
        Interval& value = values_[term];
        value = {std::max(value.low, to.low), std::min(value.high, to.high)};
        contradictory_ |= value.empty();
    }

    /// As if registers had any number of bits.
    Interval unlimited(const Term& term) const {
        const Interval a = values_[term.first];
        const Interval b = values_[term.second];
        const auto number = static_cast<double>(term.number);
        switch (term.kind) {
        case Term::Kind::unknown: break;
        case Term::Kind::constant: return {number, number};
        case Term::Kind::input: return inputs_[static_cast<std::size_t>(term.number)];
        case Term::Kind::sum: return {a.low + b.low, a.high + b.high};
        case Term::Kind::difference: return minus(a, b);
        case Term::Kind::product: {
            const auto [low, high] = std::minmax({a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high});
            return {low, high};
        }
        case Term::Kind::shifted_right: {
            // With or without a sign, a shift is the same for a number that is not negative.
            if (a.low < 0 || a.high > largest_exact) break;
            return {std::floor(a.low / std::exp2(number)), std::floor(a.high / std::exp2(number))};
        }
        case Term::Kind::masked: {
            if (a.low != a.high) return {0, number};
            const auto only = static_cast<double>(static_cast<std::int64_t>(a.low) & term.number);
            return {only, only};
        }
        case Term::Kind::zero_extended: return a.low >= 0 ? a : Interval{0, 0x1p32 - 1};
        case Term::Kind::sign_extended: return a;
        }
        return Interval::any(true);
    }

    /// Nothing if the result may not fit its register.
    std::optional<Interval> without_wrapping(const Term& term) const {
        const Interval value = unlimited(term);
        const Interval room = term.wide ? Interval{-largest_exact, largest_exact} : Interval::any(false);
        return value.low >= room.low && value.high <= room.high ? std::optional(value) : std::nullopt;
    }

    std::span<const Term> terms_;
    std::span<const Interval> inputs_;
    std::vector<Interval> values_;
    bool contradictory_ = false;
};

}  // namespace

Interval Interval::any(bool wide) { return wide ? Interval{-0x1p63, 0x1p63} : Interval{-0x1p31, 0x1p31 - 1}; }

std::optional<Interval> interval_of(std::size_t wanted, std::span<const Term> terms, std::span<const Interval> inputs,
                                    std::span<const Relation> relations) {
    Intervals intervals(terms, inputs);
    intervals.narrow_results();
    for (const Relation& relation : relations) {
        if (!intervals.contradictory()) intervals.assume(relation);
    }
    intervals.narrow_operands();
    intervals.narrow_results();
    return intervals.contradictory() ? std::nullopt : std::optional(intervals[wanted]);
}

}  // namespace wf::ptx::guard
