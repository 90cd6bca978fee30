#pragma once

#include <initializer_list>
#include <stop_token>

#include "inspect/run/probe.hpp"
#include "launch/replay.hpp"
#include "sim/executor.hpp"

namespace wf::inspect {

/// What is kept for each element of an array must fit in memory.
inline constexpr Size largest_watched_picture{7680, 4800};
inline constexpr std::size_t max_watched_elements =
    std::size_t{largest_watched_picture.width} * largest_watched_picture.height;

/// Replays the sequence on a simulator of its own while the probes watch. Either all of them are `BatchProbe`s, or
/// none. Throws SceneError and Cancelled.
RunReport observe(const LaunchSequence& sequence, Replay::Code code, std::initializer_list<Probe*> probes,
                  const std::stop_token& stop, sim::Options options = {});

/// Throws a SceneError (`unsupported`) if the array is an output that is too large to be watched.
void check_watchable(const Array& array);
/// The same for every array, and for the number of threads.
void check_watchable(const LaunchSequence& sequence);

}  // namespace wf::inspect
