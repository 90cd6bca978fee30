#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "core/executor.hpp"

namespace wf::sim {

class Observer;

struct Options {
    int threads = 0;  ///< 0 uses every core.
    /// A block that runs longer is taken to be in an endless loop. The unit is one instruction for up to 32 lanes
    /// (wider ones count a little more), so a timeout is repeatable. The default lasts a few seconds.
    std::uint64_t instruction_limit = 400'000'000;
    /// Sees every launch, which then runs the PTX exactly as written. It must outlive the executor.
    Observer* observer = nullptr;
};

/// Its launches have finished when they return.
std::unique_ptr<Executor> make_executor(const Options& options = {});

/// The memory of a buffer that a simulator allocated, with no copy.
std::span<std::byte> host_bytes(Buffer& buffer);
std::span<const std::byte> host_bytes(const Buffer& buffer);

}  // namespace wf::sim
