#pragma once

#include <cstdint>
#include <string_view>

namespace wf {

/// Summed over a frame's launches. Memory figures come from the optimised PTX, divergence from the `-G` build.
struct Statistics {
    std::uint64_t threads = 0;
    std::uint64_t warps = 0;
    std::uint64_t divergent_warps = 0;  ///< Warps whose lanes ran different statements of the user's source.
    double sectors_per_store = 0;       ///< Mean 32-byte sectors that one warp's global store touches.
    double sectors_per_load = 0;
    double instructions_per_thread = 0;
    std::uint64_t shared_accesses = 0;  ///< By whole warps.
    std::uint64_t bank_conflicts = 0;   ///< The extra passes that those needed.
    std::uint64_t barriers = 0;         ///< Passed by whole blocks.
    std::uint64_t global_atomics = 0;   ///< By single threads.
    std::uint64_t shared_atomics = 0;
    std::uint64_t global_loads = 0;  ///< By single threads.
    std::uint64_t global_stores = 0;
    std::uint64_t sectors_loaded = 0;  ///< Summed over every warp's global loads, with no cache.
    std::uint64_t sectors_stored = 0;
    std::uint64_t instructions = 0;  ///< Summed over the threads.
};

/// To be shown wherever statistics are.
inline constexpr std::string_view statistics_caveat =
    "Counted in the PTX; the hardware's own compiler optimises further.";

}  // namespace wf
