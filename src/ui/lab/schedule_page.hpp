#pragma once

#include <memory>
#include <optional>

#include "lab/schedule.hpp"
#include "studio/worker.hpp"
#include "ui/commands.hpp"
#include "ui/lab/setup.hpp"

namespace wf::ui {

/// Which SM ran each block and when, as the GPU recorded it.
class SchedulePage {
  public:
    explicit SchedulePage(const studio::Wake& wake) : worker_(wake) {}

    void update();
    void draw(const LabSetup& setup, CommandQueue& commands);
    /// Forgets a schedule that is of another program or launch.
    void keep_only_for(const compile::Program* program, const scene::Plan& plan);
    const std::shared_ptr<const Schedule>& schedule() const { return schedule_; }

  private:
    void draw_blocks();

    std::optional<LabSetup> recorded_;
    std::shared_ptr<const Schedule> schedule_;
    lab::Table timeline_;
    int fact_ = 0;
    studio::Worker<Schedule> worker_;
};

}  // namespace wf::ui
