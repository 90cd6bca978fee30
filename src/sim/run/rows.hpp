#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "sim/program.hpp"
#include "sim/run/lanes.hpp"

namespace wf::sim {

/// One word for each lane of a batch. While all lanes agree it is uniform: only the first warp's words are kept, and
/// operations on such rows are done for that one warp.
struct Row {
    static constexpr std::size_t uniform_spread = warp_lanes - 1;
    static constexpr std::size_t full_spread = ~std::size_t{0};

    Word* words = nullptr;
    std::size_t spread = uniform_spread;  ///< A mask for lane numbers, so that reading needs no branch.

    bool uniform() const { return spread == uniform_spread; }
    Word operator[](std::size_t lane) const { return words[lane & spread]; }

    const Word* warp(std::size_t index) const { return words + (index * warp_lanes & spread); }

    void set_uniform(Word word) {
        std::fill_n(words, warp_lanes, word);
        spread = uniform_spread;
    }

    /// Gives each of that many lanes its own word, so that some can be written.
    void spread_out(std::size_t lanes) {
        if (!uniform()) return;
        const Word word = words[0];
        for (std::size_t at = warp_lanes; at < lanes; at += warp_lanes) std::fill_n(words + at, warp_lanes, word);
        spread = full_spread;
    }
};

/// Those of some lanes of a warp whose word is `word`.
inline LaneMask lanes_holding(const Row& row, std::uint32_t warp, LaneMask among, Word word) {
    if (row.uniform()) return row[0] == word ? among : 0;
    LaneMask found = 0;
    for (const std::uint32_t lane : SetBits{among}) {
        found |= static_cast<LaneMask>(row[warp * warp_lanes + lane] == word) << lane;
    }
    return found;
}

/// Rows that start as zero. Adding some may move the `Row`s, but never their words.
class RowFile {
  public:
    Row& operator[](std::size_t index) { return rows_[index]; }
    const Row& operator[](std::size_t index) const { return rows_[index]; }

    std::size_t size() const { return rows_.size(); }

    /// Adds rows of that many lanes until there are `count`.
    void grow(std::size_t count, std::size_t lanes) {
        if (count <= rows_.size()) return;
        // The spare warp keeps rows from starting in the same few cache sets, and lets code take two warps at a time.
        const std::size_t stride = lanes / warp_lanes + 1;
        std::vector<Warp>& warps = storage_.emplace_back((count - rows_.size()) * stride);
        for (std::size_t at = 0; at < warps.size(); at += stride) rows_.push_back({warps[at].words.data()});
    }

  private:
    struct alignas(64) Warp {
        PerLane<Word> words;
    };

    std::vector<Row> rows_;
    std::vector<std::vector<Warp>> storage_;
};

}  // namespace wf::sim
