#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace wf::ptx::guard {

/// Whole numbers from `low` to `high`, as signed. They are doubles so that no product overflows, and none that is too
/// large to be exact is ever kept.
struct Interval {
    double low = 0;
    double high = 0;

    /// Every value of a register of 32 or 64 bits.
    static Interval any(bool wide);
    bool empty() const { return low > high; }
    bool operator==(const Interval&) const = default;
};

/// One step in the working out of an integer. Its operands are earlier terms of the same list.
struct Term {
    enum class Kind : std::uint8_t {
        unknown,
        constant,  ///< `number`
        input,     ///< `number` says which.
        sum,
        difference,
        product,
        shifted_right,  ///< By `number` bits.
        masked,         ///< By `number`, which is not negative.
        zero_extended,  ///< From 32 bits.
        sign_extended,  ///< From 32 bits.
    };

    Kind kind = Kind::unknown;
    bool wide = false;  ///< It has 64 bits, and else 32.
    std::size_t first = 0;
    std::size_t second = 0;
    std::int64_t number = 0;
};

/// Something that is known of two terms.
struct Relation {
    enum class Kind : std::uint8_t { less, at_most, equal, unequal };

    Kind kind = Kind::less;
    bool is_signed = true;
    std::size_t left = 0;
    std::size_t right = 0;
};

/// What the term `wanted` can be where all the relations hold; nothing if they never all do.
std::optional<Interval> interval_of(std::size_t wanted, std::span<const Term> terms, std::span<const Interval> inputs,
                                    std::span<const Relation> relations);

}  // namespace wf::ptx::guard
