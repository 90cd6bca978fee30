#include "sim/run/turns.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace wf::sim {
namespace {

constexpr int permutation_rounds = 6;

/// SplitMix64's step: every bit of the result depends on every bit of both numbers.
std::uint64_t mixed_key(std::uint64_t key, std::uint64_t number) {
    std::uint64_t bits = key + (number + 1) * 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

std::uint64_t launch_key(std::uint32_t seed, const LaunchShape& shape) {
    return mixed_key(mixed_key(seed, shape.grid.count()), shape.block.count());
}

}  // namespace

Permutation::Permutation(std::uint64_t count, std::uint64_t key)
    : count_(count), key_(key), half_bits_(std::max(divide_up(static_cast<int>(std::bit_width(count - 1)), 2), 1)) {}

std::uint64_t Permutation::scrambled(std::uint64_t half, int round) const {
    return mixed_key(key_, half * permutation_rounds + round) >> (64 - half_bits_);
}

// This is a Feistel network: each round changes one half of the number by a hash of the other, which can be undone.
// A result that is too large goes through again.
std::uint64_t Permutation::at(std::uint64_t place) const {
    do {
        std::uint64_t high = place >> half_bits_;
        std::uint64_t low = place - (high << half_bits_);
        for (int round = 0; round < permutation_rounds; ++round)
            high = std::exchange(low, high ^ scrambled(low, round));
        place = high << half_bits_ | low;
    } while (place >= count_);
    return place;
}

std::uint64_t Permutation::place_of(std::uint64_t number) const {
    do {
        std::uint64_t high = number >> half_bits_;
        std::uint64_t low = number - (high << half_bits_);
        for (int round = permutation_rounds - 1; round >= 0; --round)
            low = std::exchange(high, low ^ scrambled(high, round));
        number = high << half_bits_ | low;
    } while (number >= count_);
    return number;
}

WarpTurns::WarpTurns(std::uint32_t seed, const LaunchShape& shape, std::uint64_t block, bool by_lanes)
    : key_(mixed_key(~launch_key(seed, shape), block)),
      by_lanes_(by_lanes),
      turns_(divide_up(static_cast<std::uint32_t>(shape.block.count()), by_lanes ? 1 : warp_lanes)) {}

std::optional<WarpLanes> WarpTurns::next() {
    if (taken_ == turns_) return std::nullopt;
    const auto number = static_cast<std::uint32_t>(Permutation(turns_, key_).at(taken_++));
    return by_lanes_ ? WarpLanes{0, LaneMask{1} << number} : WarpLanes{number};
}

void WarpTurns::start_round(bool after_barrier) {
    taken_ = 0;
    if (after_barrier) key_ = mixed_key(~key_, 0);
}

BlockTurns::BlockTurns(std::uint32_t seed, const LaunchShape& shape)
    : blocks_(shape.grid.count()), order_(blocks_, launch_key(seed, shape)) {}

std::optional<std::uint64_t> BlockTurns::next() {
    while (next_place_ < blocks_)
        if (const std::uint64_t block = order_.at(next_place_++); block >= next_number_) return block;
    return std::nullopt;
}

std::optional<std::uint64_t> BlockTurns::earliest() {
    while (next_number_ < blocks_)
        if (const std::uint64_t block = next_number_++; order_.place_of(block) >= next_place_) return block;
    return std::nullopt;
}

}  // namespace wf::sim
