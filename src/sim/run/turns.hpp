#pragma once

#include <cstdint>
#include <optional>

#include "launch/executor.hpp"
#include "sim/run/scheduler.hpp"

// Whose turn it is in a shuffled launch. None of it depends on the machine, the clock or the compiler's options.
namespace wf::sim {

/// The numbers below `count`, in an order that `key` decides. It keeps no table, so a grid of any size can have one.
class Permutation {
  public:
    Permutation(std::uint64_t count, std::uint64_t key);

    std::uint64_t at(std::uint64_t place) const;
    std::uint64_t place_of(std::uint64_t number) const;

  private:
    std::uint64_t scrambled(std::uint64_t half, int round) const;

    std::uint64_t count_;
    std::uint64_t key_;
    int half_bits_;
};

/// A block's warps take turns in rounds. Each barrier that lets them go on gives them a new order.
class WarpTurns {
  public:
    /// With `by_lanes`, the block is one warp, and its lanes take the turns.
    WarpTurns(std::uint32_t seed, const LaunchShape& shape, std::uint64_t block, bool by_lanes);

    /// Nothing once all have had their turn in this round.
    std::optional<WarpLanes> next();
    void start_round(bool after_barrier);

  private:
    std::uint64_t key_;
    bool by_lanes_;
    std::uint32_t turns_;
    std::uint32_t taken_ = 0;
};

/// Hands out every block of a grid once.
class BlockTurns {
  public:
    BlockTurns(std::uint32_t seed, const LaunchShape& shape);

    /// The next in the seed's order.
    std::optional<std::uint64_t> next();
    /// The one with the lowest number, out of turn.
    std::optional<std::uint64_t> earliest();

  private:
    std::uint64_t blocks_;
    Permutation order_;
    std::uint64_t next_place_ = 0;
    std::uint64_t next_number_ = 0;  ///< All blocks below it have been handed out.
};

}  // namespace wf::sim
