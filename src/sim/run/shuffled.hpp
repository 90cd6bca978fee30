#pragma once

#include <cstdint>
#include <functional>

#include "sim/run/interpreter.hpp"

namespace wf::sim {

/// How many blocks of a shuffled launch can be under way at once. Observers know each as a worker.
inline constexpr int shuffled_workers = 2;

/// Runs a launch's blocks and their warps in the seed's order. It uses one core, since blocks that race would else give
/// another result every time. `job_of` gives a block's job, whose batches are single blocks, or null to leave it out.
/// Throws Cancelled.
void run_shuffled(std::uint32_t seed, const LaunchShape& shape, const std::function<const Job*(std::uint64_t)>& job_of,
                  Outcome& total);

}  // namespace wf::sim
