#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "sim/generate/circuit.hpp"
#include "sim/run/lanes.hpp"

// What machine code is generated from, and what it is given when it runs.

namespace wf::sim {

/// Of those that a run reads, and of those that it writes.
inline constexpr std::size_t most_run_rows = 62;
inline constexpr std::size_t most_run_accesses = 64;
inline constexpr std::size_t most_run_stores = 8;
inline constexpr std::size_t most_noted_rows = 256;
inline constexpr std::size_t first_noted_row = 2 * most_run_rows;

/// Where the lanes of one vector are expected to load from.
enum class Pattern : std::uint8_t {
    same,         ///< One place.
    consecutive,  ///< Each just after its neighbour's.
    near,         ///< Within one vector's bytes from the first lane's place.
    scattered
};

/// Loads, or stores, whose addresses differ by constants, so that one check serves them all. Unless it is `uniform`, a
/// lane's address is `base + (index << shift) + constant`.
struct AccessGroup {
    std::size_t first_access = 0;  ///< Among those of the run. Its `Window` is the group's.
    bool stores = false;
    Word size = 0;
    std::int32_t lowest = 0;  ///< Of the constants.
    std::int32_t highest = 0;
    bool shared = false;     ///< It is in shared memory.
    bool per_block = false;  ///< It loads from there, and the batch has several blocks.
    bool uniform = false;
    Pattern pattern = Pattern::scattered;
    /// Without one the index is the address's low word, and the code compares the high word with the window's.
    std::optional<std::array<Wire, 2>> base;
    Word shift = 0;
    bool is_signed = false;
    bool words_apart = false;  ///< The addresses of any two lanes differ by whole words.

    /// The bytes that one lane reaches, from first to last. Less than a word is loaded as a whole one.
    Word span() const {
        return static_cast<Word>(highest - lowest) + (stores ? size : std::max<Word>(size, sizeof(Word)));
    }
};

/// A row that is written.
struct RowResult {
    Wire wire = 0;
    std::size_t row = 0;  ///< In `Arguments::rows`.
    bool merges = false;  ///< Only its active lanes are.
};

/// A value that each turn of a loop hands to the next.
struct Carry {
    Wire variable = 0;
    Wire first = 0;
    Wire next = 0;
};

/// The work for each vector. It writes nothing but its notes until all its checks have passed.
struct Pass {
    std::vector<RowResult> results;
    std::vector<Wire> masks;     ///< Predicates, which go to `Arguments::masks` as one bit a lane.
    std::vector<Wire> pointers;  ///< They check bounds, so they are needed even if their loads are not.
    std::vector<Wire> notes;
    std::optional<Wire> doubt;  ///< If any of its bits is set, a check has failed.
    /// With any, it is repeated until the first has no bit left. Its results and masks are their variables.
    std::vector<Carry> carries;
};

struct Plan {
    explicit Plan(InstructionSet set) : circuit(set) {}

    Circuit circuit;
    std::vector<AccessGroup> groups;
    std::vector<RowResult> uniform_results;  ///< Only their first warp's words are written.
    std::vector<Wire> uniform_pointers;
    std::optional<Wire> uniform_doubt;  ///< If any of its bits is set, all lanes take a branch the other way.
    Pass quick;
    /// For vectors that do not follow their loads' patterns.
    std::optional<Pass> gathering;
};

/// The memory that an access is expected to reach: a buffer, a variable or a shared array.
struct Window {
    std::uint64_t start = 0;  ///< Its address in the kernel.
    std::uint64_t size = 0;   ///< 0 if generated code may not reach it.
    std::byte* host = nullptr;
    std::uint32_t region = 0;
    bool shared = false;

    // How the access moves from one call to the next. A step that it has made twice running is its stride.
    std::intptr_t last_place = 0;
    std::ptrdiff_t last_step = 0;
    std::ptrdiff_t stride = 0;
};

/// Which indices of a group are in bounds during one call.
struct GroupBounds {
    std::array<Word, 2> base;
    std::byte* host;  ///< Where the lowest of its accesses goes for `first_index`.
    Word first_index;
    Word last_step;      ///< From the first index to the last.
    Word vector_starts;  ///< How many of them a whole vector in the group's pattern can start at.
    Word high_word;
    std::ptrdiff_t stride;     ///< The code asks the cache for what lies this far beyond each vector's place.
    std::intptr_t last_place;  ///< One of those places, which the code notes.
};

/// Unless the code is `done`, it may have written the results of some vectors.
enum class Ending : std::uint8_t { done, failed, other_way };

struct Arguments {
    std::array<Word*, first_noted_row + most_noted_rows> rows;
    const LaneMask* active;
    Word first_lane;  ///< No lane outside these is active.
    Word end_lane;

    Window* windows;
    Word block_stride;
    Word gathered_lanes;  ///< Counts those that `Plan::quick` could not do.
    std::array<GroupBounds, most_run_accesses> bounds;

    alignas(64) std::array<std::array<LaneMask, max_batch_warps>, 2> masks;
    Word most_turns;
    /// How often a loop turned, for each eight lanes at which a step of the code starts.
    std::array<Word, max_batch_lanes / 8> turns;
    alignas(64) std::array<Word, max_batch_lanes> shared_starts;
};

}  // namespace wf::sim
