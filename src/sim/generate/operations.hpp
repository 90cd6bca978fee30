#pragma once

#include <map>
#include <span>
#include <vector>

#include "sim/generate/bits.hpp"

namespace wf::sim::gates {

/// Adds SIMD operations to a circuit. Each gives what vector_math-inl.hpp defines, bit for bit.
class Operations {
  public:
    explicit Operations(Circuit& circuit) : circuit_(circuit) {}

    static bool has_circuit(const Op& op);
    /// The op's outputs.
    Pair apply(const Op& op, std::span<const Bits> inputs);
    /// The two terms, if the words are a sum of 64 bits.
    const std::array<Pair, 2>* terms_of(Pair sum) const;

  private:
    Pair remember_sum(Pair a, Pair b);
    Pair wide_multiply_add(bool is_signed, std::span<const Bits> in);
    Bits with_any_nan(Bits value) const;

    Circuit& circuit_;
    std::map<Pair, std::array<Pair, 2>> sums_;
    std::map<Bits, Bits> with_any_nan_;  ///< For a float, a cheaper one that differs only in the bits of a NaN.
};

}  // namespace wf::sim::gates
