#pragma once

#include <atomic>
#include <optional>

#include "lab/sweep.hpp"
#include "studio/worker.hpp"
#include "ui/files/file_dialog.hpp"
#include "ui/lab/setup.hpp"

namespace wf::ui {

/// Every block shape's time as a heat map. A click applies one to `settings`.
class SweepPage {
  public:
    explicit SweepPage(const studio::Wake& wake) : worker_(wake) {}

    void update();
    void draw(const LabSetup& setup, scene::Settings& settings);
    bool busy() const { return worker_.busy(); }

  private:
    void draw_result(const LabSetup& setup, scene::Settings& settings);

    std::optional<LabSetup> swept_;
    std::optional<lab::Sweep> sweep_;
    int pixels_shown_ = 1;
    FileDialog csv_dialog_;
    std::atomic<float> progress_ = 0;
    studio::Worker<lab::Sweep> worker_;
};

}  // namespace wf::ui
