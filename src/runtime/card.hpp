#pragma once

#include <cstddef>

/// The card that the runtime reports: a small one of compute capability 7.5, which every machine simulates alike.
namespace wf::runtime::card {

inline constexpr int architecture = 75;
inline constexpr int multiprocessors = 4;
inline constexpr int kilohertz = 1'000'000;
inline constexpr int block_threads = 1024;
// Of one multiprocessor.
inline constexpr int threads_at_once = 1024;
inline constexpr int blocks_at_once = 16;
inline constexpr std::size_t most_shared_bytes = 64 << 10;
/// Only the hardware's own compiler knows. With this many, registers never limit a block.
inline constexpr int registers_of_a_thread = 32;

inline constexpr std::size_t pitch_alignment = 512;
inline constexpr std::size_t texture_alignment = 512;
inline constexpr std::size_t texture_pitch_alignment = 32;

}  // namespace wf::runtime::card
