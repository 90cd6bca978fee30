#pragma once

#include <memory>
#include <optional>
#include <string>

#include "studio/run_target.hpp"

namespace wf::studio {

/// Where the live scene runs. A change takes effect within a moment, with the same scene and time.
class BackendChoice {
  public:
    /// Call with the window's GL context current. Throws gpu::Unavailable only if the GPU is `wanted`.
    explicit BackendChoice(std::optional<Backend> wanted);

    bool interop = true;  ///< False forces the copy through pinned host memory.

    const RunTarget& target() const { return shuffled_ && target_.device ? in_place_of_card_ : target_; }
    /// While the scene is shuffled, the target is the simulator, whichever back end was selected.
    void set_shuffled(bool shuffled) { shuffled_ = shuffled; }
    bool shuffled() const { return shuffled_; }
    /// The usable card, even while the simulator is chosen; else null, and `target().reason` says why.
    const std::shared_ptr<gpu::Device>& device();

    /// Stays in the simulator if there is no usable card.
    void select(Backend backend);
    void set_guards(bool guards) { target_.guards = guards; }
    /// Moves to the simulator for good, after gpu::Lost.
    void lose_gpu(const std::string& cause);
    bool lost() const { return lost_; }

  private:
    RunTarget target_;
    RunTarget in_place_of_card_;
    bool shuffled_ = false;
    std::shared_ptr<gpu::Device> device_;
    bool lost_ = false;
    bool looked_ = false;  ///< With `--backend sim`, the driver is not loaded until someone asks for the card.
};

}  // namespace wf::studio
