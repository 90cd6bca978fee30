#pragma once

#include <memory>
#include <stop_token>
#include <vector>

#include "play/launcher.hpp"
#include "ptx/module.hpp"
#include "ptx/thinning.hpp"

namespace wf::play {

/// Whether a frame is one launch that leaves nothing behind for the next, and takes the picture only once.
bool is_one_painting(const scene::Scene& scene);

/// Whether some of a frame's blocks paint on zeros just what they do in the whole frame. See `sim::Share`.
bool can_be_shared(const compile::Program& program, const ptx::Module& its_code);

/// Paints coarse frames in the simulator: it runs a few threads of the real launch, and spreads their pixels.
class Preview {
  public:
    /// Both must outlive it. Throws SceneError.
    Preview(Executor& simulator, const compile::Program& program);

    /// Runs about one thread in `spacing` squared. False if that would not show what the whole launch paints, and then
    /// the picture may hold anything.
    bool paint(Launcher& launcher, SceneMemory& memory, const FrameInputs& inputs, const Layout& layout, int spacing,
               const std::stop_token& stop);

  private:
    const scene::Scene& scene_;
    std::unique_ptr<ptx::ThinnedKernel> kernel_;  ///< Null if the scene can have no preview.
    std::vector<std::byte> noise_;
};

}  // namespace wf::play
