#pragma once

#include <cstdint>
#include <optional>

#include "launch/executor.hpp"

namespace wf {

/// The index of the thread or block with that number, counting x first.
inline Dim3 index_in(Dim3 shape, std::uint64_t number) {
    const std::uint64_t row = number / shape.x;
    return {static_cast<std::uint32_t>(number % shape.x), static_cast<std::uint32_t>(row % shape.y),
            static_cast<std::uint32_t>(row / shape.y)};
}

/// The timeout to report instead of starting a legal launch that would run for too long by its size alone. Nothing
/// else would end it: only loops and calls are watched.
std::optional<Fault> oversized_launch(const LaunchShape& shape);

}  // namespace wf
