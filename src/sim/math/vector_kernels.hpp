#pragma once

#include <array>
#include <cstddef>

#include "sim/program.hpp"
#include "sim/run/lanes.hpp"
#include "sim/run/rows.hpp"

namespace wf::sim {

/// What the addresses of some lanes have in common.
struct AddressSummary {
    bool same_high_word = false;  ///< If not, the rest means nothing.
    Word lowest = 0;
    Word highest = 0;
    Word differing_bits = 0;  ///< Those of the low word in which any two lanes differ.
};

/// `to = to & kept | (from >> right << left) & taken`: moves a word or a part of one.
struct BitMove {
    int right = 0;
    int left = 0;
    Word taken = 0xffffffff;
    Word kept = 0;
};

/// Lane n stores its words at `base + (offsets[n] + starts[n] - origin)`, which the caller has checked.
struct LaneStore {
    std::byte* base = nullptr;
    const Word* offsets = nullptr;
    const Word* starts = nullptr;  ///< Null for all zeros.
    Word origin = 0;
    Word size = 0;
    std::ptrdiff_t stride = 0;  ///< How far from this store the next one is expected.
    std::array<Row, 4> words{};
};

/// All the SIMD code, for one instruction set.
struct VectorKernels {
    const char* name = nullptr;
    std::array<Handler, static_cast<std::size_t>(VectorOp::count)> handlers{};
    /// Puts each of `lanes` in `yes` or in `no`, which start empty.
    void (*split)(const Row& predicate, const LaneSet& lanes, LaneSet& yes, LaneSet& no) = nullptr;
    AddressSummary (*summary)(const Row& low, const Row& high, const LaneSet& lanes) = nullptr;
    /// The lowest word of those lanes, and the highest.
    std::array<Word, 2> (*extremes)(const Row& row, const LaneSet& lanes) = nullptr;
    /// Unless `merge`, the other lanes of `to` are lost. If so, `to` must be spread out.
    void (*move_bits)(Row& to, const Row& from, BitMove move, const LaneSet& lanes, bool merge) = nullptr;
    /// Lane n's word is at `base + (offsets[n] - lowest)`, which the caller has checked. All of `size` bytes from
    /// `base` can be read.
    void (*load_words)(Word* to, const std::byte* base, const Word* offsets, Word lowest, std::size_t size,
                       const LaneSet& lanes) = nullptr;
    void (*load_quads)(const std::array<Word*, 4>& to, const std::byte* base, const Word* offsets, Word lowest,
                       const LaneSet& lanes) = nullptr;
    /// Where lanes have the same place, the last one's bytes stay. Returns the lowest offset and the highest.
    std::array<Word, 2> (*store)(const LaneStore& store, const LaneSet& lanes) = nullptr;
    /// With `first`, and then `step` more each time. It may write up to a warp's words past the end.
    void (*fill)(Word* words, std::size_t count, Word first, Word step) = nullptr;

    /// For each of those warps, how many different values `(word + added) >> shift` has in its 32 lanes. It gives 0
    /// where
    /// they neither rise nor lie close together.
    void (*count_distinct)(const Row& row, Word added, int shift, std::uint32_t warps,
                           std::array<std::uint8_t, max_batch_warps>& counts) = nullptr;

    /// WebAssembly has none. The other narrow instruction sets do without too, so that the tests cover that way.
    bool has_rounding_modes = false;

    Handler handler(VectorOp operation) const { return handlers.at(static_cast<std::size_t>(operation)); }
};

/// The best that this processor can run.
const VectorKernels& vector_kernels();

}  // namespace wf::sim
