#include "play/preview.hpp"

#include <algorithm>

#include "play/gaps.hpp"
#include "play/trial.hpp"
#include "ptx/independence.hpp"
#include "sim/executor.hpp"

namespace wf::play {
namespace {

ptx::Thinning thinning_for(const scene::Scene& scene, const LaunchShape& shape, Size size, std::uint32_t spacing) {
    const std::uint32_t row = shape.grid.x * shape.block.x;
    // One long line of threads, with one for each pixel, wraps at the picture's edge.
    if (shape.grid.y * shape.block.y == 1 && row >= size.area())
        return {static_cast<std::uint32_t>(size.width), spacing, spacing};
    // Each thread's pixels lie far apart in their row, so skipping more than every other one leaves wide gaps.
    if (scene.pixels_per_thread > 1 && scene.kind != scene::Kind::kernel)
        return {row, 2, std::min(divide_up(spacing * spacing, 2U), 32U)};
    return {row, spacing, spacing};
}

}  // namespace

bool is_one_painting(const scene::Scene& scene) {
    if (!scene.has_picture || scene.stateful || scene.has_device_variables || scene.in_place || scene.recorded ||
        scene.launches.size() != 1) {
        return false;
    }
    return std::ranges::count(scene.launches[0].arguments, scene::Binding::Role::picture, &scene::Binding::role) == 1;
}

bool can_be_shared(const compile::Program& program, const ptx::Module& its_code) {
    if (!is_one_painting(program.scene) || !program.scene.picture_start.empty()) return false;
    return ptx::has_independent_blocks(its_code, *its_code.find_function(program.entries.front()));
}

Preview::Preview(Executor& simulator, const compile::Program& program) : scene_(program.scene) {
    if (simulator.backend() == Backend::sim && is_one_painting(scene_))
        kernel_ = ptx::ThinnedKernel::load(simulator, program.ptx, program.entries.front());
}

bool Preview::paint(Launcher& launcher, SceneMemory& memory, const FrameInputs& inputs, const Layout& layout,
                    int spacing, const std::stop_token& stop) {
    if (!kernel_) return false;
    const LaunchShape& shape = launcher.plan().main_launch().shape;
    if (!ptx::ThinnedKernel::can_thin(shape)) return false;
    const ptx::Thinning thinning = thinning_for(scene_, shape, layout.size, static_cast<std::uint32_t>(spacing));
    kernel_->thinning = thinning;

    // Noise tells the pixels that were painted from the rest, even where they are all of one colour.
    if (noise_.size() != layout.picture_bytes()) noise_ = trial_noise(layout.picture_bytes());
    inputs.picture->write(noise_);
    memory.reset(scene::BufferSpec::Use::scratch);
    launcher.write_variables(*kernel_);
    launcher.launch(*kernel_, memory, inputs, stop);
    const bool heights = inputs.heights != nullptr && layout.has_heights;
    return fill_gaps({.layout = layout,
                      .pixels = sim::host_bytes(*inputs.picture),
                      .heights = heights ? sim::host_bytes(*inputs.heights) : std::span<std::byte>(),
                      .noise = noise_,
                      .blank = scene_.picture_start,
                      .share = 1.0 / (thinning.across * thinning.down),
                      .spacing = spacing});
}

}  // namespace wf::play
