#pragma once

#include <cstdlib>
#include <optional>

#include "core/error.hpp"
#include "core/text.hpp"

namespace wf::test {

/// How many changes WARPFIELD_SOAK asks the soak tests to make. Without it they make a short run.
inline std::optional<int> long_soak_changes() {
    const char* asked = std::getenv("WARPFIELD_SOAK");
    if (asked == nullptr) return std::nullopt;
    const std::optional<int> changes = to_number<int>(asked);
    if (!changes || *changes < 100) throw Error("WARPFIELD_SOAK must be a number of changes, 100 or more.");
    return changes;
}

}  // namespace wf::test
