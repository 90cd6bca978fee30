#pragma once

#include <map>
#include <stop_token>
#include <utility>
#include <vector>

#include "compile/program.hpp"
#include "core/time.hpp"
#include "launch/executor.hpp"
#include "play/memory.hpp"
#include "scene/plan.hpp"

namespace wf::play {

/// What a frame's launches are given, beyond the scene's own memory.
struct FrameInputs {
    Time time;
    Point mouse;
    Buffer* picture = nullptr;
    Buffer* heights = nullptr;
    Buffer* colormap = nullptr;
};

/// A plan's launches with their arguments laid out, so that a frame has only the time, the mouse and the sliders that
/// play to fill in.
class Launcher {
  public:
    /// The program must outlive it.
    Launcher(const compile::Program& program, scene::Plan plan, const scene::Settings& settings, PixelFormat format,
             Range range);

    const scene::Plan& plan() const { return plan_; }
    /// Whether it would launch exactly as `other` does.
    bool same_values(const Launcher& other) const {
        return fixed_ == other.fixed_ && variables_ == other.variables_ && playing_ == other.playing_;
    }
    bool plays() const { return !playing_.empty(); }
    void write_variables(Module& module) const;
    void launch(Module& module, const SceneMemory& memory, const FrameInputs& inputs, const std::stop_token& stop);

  private:
    using Bytes = std::vector<std::byte>;

    /// Stores the values of the sliders that play, and returns whether the binding holds any.
    bool fill_playing(const scene::Binding& binding, Time time, std::byte* value) const;

    const compile::Program* program_;
    scene::Plan plan_;
    std::vector<Bytes> variables_;
    std::vector<Bytes> fixed_;   ///< The arguments of all launches in a row, with time and mouse at zero.
    std::vector<Bytes> values_;  ///< The same for this frame.
    std::vector<Argument> arguments_;
    std::map<std::size_t, std::pair<scene::Play, double>> playing_;  ///< By control, with the value at its start.
};

}  // namespace wf::play
