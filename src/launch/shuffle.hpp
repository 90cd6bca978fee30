#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace wf {

/// The order in which the simulator runs a launch. With no seed, blocks start in order and a block's warps run in step.
/// With one, blocks and warps take turns in an order that the seed decides, so that a race shows in the result.
struct Shuffle {
    std::optional<std::uint32_t> seed;

    explicit operator bool() const { return seed.has_value(); }
    bool operator==(const Shuffle&) const = default;
};

inline constexpr std::string_view shuffle_needs_simulator =
    "A GPU's order of warps and blocks cannot be chosen, so a shuffled scene runs in the simulator.";

/// Reads a seed, or `off`. Throws Error.
Shuffle parse_shuffle(std::string_view text);
std::string to_string(Shuffle shuffle);

}  // namespace wf
