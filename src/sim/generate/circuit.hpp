#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "sim/program.hpp"

namespace wf::sim {

enum class InstructionSet : std::uint8_t { avx2, avx512 };

constexpr Word vector_lanes_of(InstructionSet set) { return set == InstructionSet::avx512 ? 16 : 8; }

/// About one SIMD instruction. Comparisons give all ones or zero. Those for 64 bits take two lanes as one.
// clang-format off
enum class Gate : std::uint8_t {
    constant,
    ramp,             ///< Each lane's place in the vector, times `detail`.
    input,            ///< The row with that number.
    // These eight may differ from vector to vector, whatever their sources are.
    carried,          ///< What the last turn of the loop left in the `Carry` with that number.
    setting,          ///< The word at that offset in the `Arguments`.
    shared_start,     ///< Where the lane's block has its shared memory.
    active,           ///< All ones in the active lanes.
    vector_pointer,   ///< To the place of the first lane's index. It leaves the code unless a whole vector fits there.
    gather,           ///< Each lane's word, at its offset in bytes from the group's first place.
    note,             ///< It writes its source to the row with that number at once, and has no value.
    copy,
    uniform_pointer,  ///< To an address of two words. It leaves the code unless that is in bounds.
    read_vector, read_word,
    read_halves,      ///< Four words from the elements of the vector's lower half, and four from those of its upper.
    first_lane, permute, permute_two,
    even_words,       ///< In each half, those of the first source's half and then those of the second's.
    odd_words,
    add, subtract, multiply, min_s, min_u, max_s, max_u, abs_s,
    shift_left, shift_right_s, shift_right_u, shift_left_by, shift_right_s_by, shift_right_u_by,
    bit_and, and_not, bit_or, bit_xor, select_bits, select_lanes,
    truth_table,      ///< Any function of three bits.
    compare_s, compare_u, compare_f32,
    select_if,        ///< Compares two sources by the gate in `variant`, and gives the third if that holds, or the fourth.
    add_f32, subtract_f32, multiply_f32, divide_f32, fma_f32, sqrt_f32, min_f32, max_f32, round_f32, scale_f32,
    fix_up,           ///< The first source, or what the third says for the second's kind of float.
    mask_if_tiny,     ///< The first source, but only its bits that the second has if it is subnormal.
    s32_to_f32, f32_to_s32, f32_to_nearest_s32,
    even_lanes, odd_lanes, multiply_even_s, multiply_even_u,
    add_f64, subtract_f64, multiply_f64, divide_f64, fma_f64, compare_f64
};
// clang-format on

/// The processor's codes. Integers have only `equal` and `less`.
enum class Comparison : Word { equal = 0, less = 1, less_equal = 2, unordered = 3, differ = 12 };
inline constexpr Word opposite_comparison_bit = 4;

constexpr bool compares_words(Gate gate) { return gate >= Gate::compare_s && gate <= Gate::compare_f32; }

using Wire = std::uint32_t;  ///< A node's number.

struct Node {
    Gate gate = Gate::constant;
    std::uint8_t variant = 0;  ///< The `Rounding` of arithmetic, or the `AccessGroup` of a pointer or a read.
    std::uint8_t source_count = 0;
    bool uniform = true;  ///< It is the same for every vector.
    Word detail = 0;      ///< A constant's value, a number, a read's offset, or the instruction's own code.
    std::array<Wire, 4> wires{};

    std::span<const Wire> sources() const { return std::span(wires).first(source_count); }
    Rounding rounding() const {
        return gate >= Gate::add_f32 && gate <= Gate::fma_f32 ? static_cast<Rounding>(variant) : Rounding::nearest;
    }
    void set_sources(std::span<const Wire> sources);

    bool operator==(const Node&) const = default;
};

/// What a run of ops computes for one vector of lanes, with nothing computed twice. Each node comes after its sources.
class Circuit {
  public:
    // The constants that every circuit starts with.
    static constexpr Wire zero = 0;
    static constexpr Wire ones = 1;
    static constexpr Wire keep_at_nan = 2;  ///< These two are tables for `Gate::fix_up`.
    static constexpr Wire zero_at_nan = 3;

    explicit Circuit(InstructionSet target);

    Wire constant(Word value) { return intern({.detail = value}); }
    Wire input(Word number, bool uniform) {
        return intern({.gate = Gate::input, .uniform = uniform, .detail = number});
    }
    /// Or a simpler gate that gives the same.
    Wire add(Gate gate, std::span<const Wire> sources, Word detail = 0, std::uint8_t variant = 0);
    Wire add(Gate gate, std::initializer_list<Wire> sources = {}, Word detail = 0, std::uint8_t variant = 0) {
        return add(gate, std::span(sources.begin(), sources.size()), detail, variant);
    }

    const std::vector<Node>& nodes() const { return nodes_; }
    const Node& operator[](Wire wire) const { return nodes_[wire]; }
    std::optional<Word> known(Wire wire) const {
        return nodes_[wire].gate == Gate::constant ? std::optional(nodes_[wire].detail) : std::nullopt;
    }

    const InstructionSet set;

  private:
    struct Hash {
        std::size_t operator()(const Node& node) const;
    };

    Wire intern(const Node& node);
    std::optional<Wire> simplify(Gate gate, Wire a, Wire b);
    Wire shift_by(Gate gate, Wire a, Word by);

    std::vector<Node> nodes_;
    std::unordered_map<Node, Wire, Hash> known_;
};

}  // namespace wf::sim
