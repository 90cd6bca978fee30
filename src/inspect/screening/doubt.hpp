#pragma once

#include <cstdint>

namespace wf::inspect {

/// What a screen could not rule out, or that it ran out of time.
enum class Doubt : std::uint8_t { time, bad_access, race, barrier, unset, not_finite, narrowing, division };

}  // namespace wf::inspect
