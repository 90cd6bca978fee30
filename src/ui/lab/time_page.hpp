#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "lab/timing.hpp"
#include "studio/live/shown_frame.hpp"
#include "studio/worker.hpp"
#include "ui/lab/setup.hpp"

namespace wf::ui {

/// The kernel's time against the store floor, and beside the other costs of a frame.
class TimePage {
  public:
    explicit TimePage(const studio::Wake& wake) : worker_(wake) {}

    void update(const studio::ShownFrame& shown);
    /// Measures again whenever the launch has changed.
    void draw(const LabSetup& setup);

  private:
    void draw_frames() const;

    // What the figures are of.
    std::shared_ptr<const compile::Program> program_;
    scene::Plan plan_;
    std::optional<gpu::Path> path_;

    std::optional<LabSetup> measured_;
    std::optional<lab::Speed> speed_;
    std::string problem_;
    std::uint64_t serial_ = 0;
    // Seconds, in each of the last frames.
    std::vector<double> kernels_;
    std::vector<double> transfers_;
    studio::Worker<lab::Speed> worker_;
};

}  // namespace wf::ui
