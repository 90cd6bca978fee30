#pragma once

#include <optional>
#include <string>

#include "lab/compare.hpp"
#include "lab/schedule.hpp"
#include "studio/worker.hpp"
#include "ui/lab/setup.hpp"

namespace wf::ui {

/// A pinned version (A) beside the scene as it stands (B): both times, and where the pixels differ.
class ComparePage {
  public:
    explicit ComparePage(const studio::Wake& wake) : worker_(wake) {}

    void update();
    /// Compares again whenever B has changed.
    void draw(const LabSetup& setup);

  private:
    struct Outcome {
        lab::Comparison comparison;
        lab::Table map;
    };

    std::optional<play::FrameRequest> pinned_;
    std::string pinned_title_;
    std::optional<LabSetup> compared_;
    std::optional<Outcome> outcome_;
    std::string problem_;
    studio::Worker<Outcome> worker_;
};

}  // namespace wf::ui
