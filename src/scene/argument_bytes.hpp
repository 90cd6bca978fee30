#pragma once

#include <cstddef>

#include "core/time.hpp"
#include "scene/plan.hpp"

// The bytes that a kernel is passed for a value, or finds in a `__constant__` variable.
namespace wf::scene {

/// What the arguments that stay the same from frame to frame are made from.
struct FixedInputs {
    const Scene& scene;
    const Settings& settings;
    const Plan& plan;
    LaunchShape shape;
    PixelFormat format;
    Range range;
};

/// Fills in all but the time and the mouse. `value` has room for `Binding::bytes`.
void fill_fixed(const Binding& binding, const FixedInputs& inputs, std::byte* value);
void fill_moment(const Binding& binding, Time time, Point mouse, std::byte* value);

}  // namespace wf::scene
