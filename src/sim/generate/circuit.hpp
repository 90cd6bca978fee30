#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "sim/program.hpp"

namespace wf::sim {

/// About one SIMD instruction. Comparisons give all ones or zero. Those for 64 bits take two lanes as one.
// clang-format off
enum class Gate : std::uint8_t {
    constant, input, copy,
    add, subtract, multiply, min_s, min_u, max_s, max_u, abs_s, equal, greater_s,
    bit_and, and_not, bit_or, bit_xor, shift_left, shift_right_s, shift_right_u, select_bits, select_lanes,
    add_f32, subtract_f32, multiply_f32, divide_f32, fma_f32, sqrt_f32, min_f32, max_f32, compare_f32, round_f32,
    s32_to_f32, f32_to_s32, f32_to_nearest_s32,
    even_lanes, odd_lanes, multiply_even_s, multiply_even_u,
    add_f64, subtract_f64, multiply_f64, divide_f64, fma_f64, compare_f64
};
// clang-format on

/// What a run of ops computes for one vector of lanes, with nothing computed twice. Each node comes after its sources.
class Circuit {
  public:
    using Wire = std::uint32_t;  ///< A node's number.

    struct Node {
        Gate gate = Gate::constant;
        /// A constant's value, an input's number, or the instruction's own code for a comparison or a rounding.
        Word detail = 0;
        std::vector<Wire> sources;
        bool uniform = true;  ///< It is the same for every vector.

        auto operator<=>(const Node&) const = default;
    };

    /// A row that is written.
    struct Result {
        Wire wire = 0;
        bool uniform = false;  ///< Only its first warp's words are.
        bool merges = false;   ///< Only its active lanes are.
    };

    Wire constant(Word value) { return intern({Gate::constant, value}); }
    Wire input(Word number, bool uniform) { return intern({Gate::input, number, {}, uniform}); }
    Wire add(Gate gate, std::vector<Wire> sources, Word detail = 0);
    /// What the operation gives, as vector_math-inl.hpp defines it, bit for bit. Empty if it has no circuit.
    std::vector<Wire> apply(VectorOp operation, std::span<const Wire> inputs);

    const std::vector<Node>& nodes() const { return nodes_; }
    std::vector<Result> results;

  private:
    Wire intern(const Node& node);
    bool is_constant(Wire wire, Word value) const {
        return nodes_[wire].gate == Gate::constant && nodes_[wire].detail == value;
    }

    std::vector<Node> nodes_;
    std::map<Node, Wire> known_;
};

}  // namespace wf::sim
