#pragma once

#include <xbyak/xbyak.h>

#include <array>

#include "sim/generate/circuit.hpp"

namespace wf::sim {

/// Writes the instructions of the gates that only compute.
class Instructions : public Xbyak::CodeGenerator {
  public:
    using Vector = Xbyak::Ymm;

    Instructions(InstructionSet set, std::size_t most_bytes);

    Vector vector(int number) const { return wide ? Xbyak::Zmm(number) : Xbyak::Ymm(number); }
    /// The registers before it may hold values. This one never does.
    Vector spare() const { return vector(wide ? 31 : 15); }

    /// Call it before the first gate, and after any call.
    void set_up_gates();
    /// Whether the gate's result may go to the register of that source.
    bool may_overwrite(const Node& node, std::size_t source) const;
    void write_gate(const Node& node, const Vector& to, const std::array<Vector, 4>& in);
    /// AVX2 can round another way only by changing the control register. The table has its value for each rounding.
    void prepare_roundings(const Xbyak::RegExp& table);
    void set_rounding(Rounding rounding, const Xbyak::RegExp& table);
    /// Sets the zero flag if no bit is set.
    void test_bits(const Vector& value);

    const bool wide;
    const Word lanes;
    const Word vector_bytes;

  private:
    void write_float_gate(const Node& node, const Vector& to, const std::array<Vector, 4>& in);
    void write_avx512_gate(const Node& node, const Vector& to, std::array<Vector, 4> in);
    void write_avx2_gate(const Node& node, const Vector& to, const std::array<Vector, 4>& in);
    void compare_to_mask(Gate gate, std::uint8_t code, const Vector& a, const Vector& b);
    void compare_integers(const Node& node, const Vector& to, const Vector& a, const Vector& b);

    const Xbyak::Opmask odd_lanes_ = k3;
};

}  // namespace wf::sim
