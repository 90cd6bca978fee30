#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "lab/timing.hpp"
#include "play/frame_request.hpp"

namespace wf::lab {

/// One way to launch a scene, and how it went.
struct SweepEntry {
    Dim3 block;
    int pixels_per_thread = 1;
    std::optional<Timing> timing;  ///< Unset if the launch is refused or faults, and in the simulator.
    std::string problem;           ///< A sentence, unless its `Outputs` are those of the scene's own launch.

    bool usable() const { return timing && problem.empty(); }
    /// The settings with this launch in them.
    scene::Settings applied_to(scene::Settings settings, const scene::Scene& scene) const;
};

struct Sweep {
    Size size;
    bool guards = true;
    std::vector<SweepEntry> trials;  ///< The first is the scene's own launch.

    const SweepEntry& own() const { return trials.front(); }
    /// The fastest with the same outputs.
    const SweepEntry& best() const;
};

struct SweepPlan {
    std::vector<Dim3> blocks;
    std::vector<int> pixels_per_thread;

    /// Powers of two, from one warp to the largest block.
    static SweepPlan usual(const scene::Scene& scene);
};

/// Each launch runs first with guards, to compare its outputs; `guards` says how it is then timed. With no `device`,
/// the simulator compares them and nothing is timed. Throws an Error if the scene's own launch faults, or
/// writes no array.
Sweep sweep(const std::shared_ptr<gpu::Device>& device, bool guards, const play::FrameRequest& request,
            const SweepPlan& plan, const std::stop_token& stop = {},
            const std::function<void(double fraction)>& progress = {});

std::string to_csv(const Sweep& sweep);

}  // namespace wf::lab
