#pragma once

#include "sim/run/access.hpp"
#include "sim/run/interpreter.hpp"

// These fill in the `Usage` of an allocation that has one.

namespace wf::sim {

void track_lane(Interpreter& interpreter, const Op& op, Place place, Access::Kind kind);
void track_lanes(Interpreter& interpreter, const Op& op, const CommonRegion& reach, Access::Kind kind);

/// Lanes that are in no common region are tracked one by one, as their places are checked.
inline void track_access(Interpreter& interpreter, const Op& op, const CommonRegion& reach, Access::Kind kind) {
    if (reach.valid && interpreter.job.memory.usage(reach.first.region) != nullptr)
        track_lanes(interpreter, op, reach, kind);
}

}  // namespace wf::sim
