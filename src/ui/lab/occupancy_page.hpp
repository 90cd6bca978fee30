#pragma once

#include <optional>

#include "lab/occupancy.hpp"
#include "studio/worker.hpp"
#include "ui/lab/setup.hpp"

namespace wf::ui {

/// What the kernel needs and how many of its blocks fit: on the GPU in use, or else on a card of the user's choice.
class OccupancyPage {
  public:
    explicit OccupancyPage(const studio::Wake& wake) : worker_(wake) {}

    void update();
    void draw(const LabSetup& setup);

  private:
    int known_card_ = 0;
    // What `resources_` is for, or soon will be.
    std::shared_ptr<const compile::Program> program_;
    int architecture_ = 0;
    std::optional<lab::Resources> resources_;
    studio::Worker<lab::Resources> worker_;
};

}  // namespace wf::ui
