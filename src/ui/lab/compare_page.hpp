#pragma once

#include <optional>
#include <string>
#include <vector>

#include "lab/compare.hpp"
#include "lab/schedule.hpp"
#include "scene/gallery.hpp"
#include "studio/worker.hpp"
#include "ui/files/file_dialog.hpp"
#include "ui/lab/setup.hpp"

namespace wf::ui {

/// A pinned version or another scene (A) beside the scene as it stands (B): their totals, their times on a GPU, and
/// where their results differ.
class ComparePage {
  public:
    explicit ComparePage(const studio::Wake& wake) : loader_(wake), worker_(wake) {}

    void update();
    /// Compares again whenever B has changed.
    void draw(const LabSetup& setup);

  private:
    struct Outcome {
        lab::Comparison comparison;
        lab::Table map;
        play::FrameRequest a;
        play::FrameRequest b;
        bool has_totals = false;
    };

    void pin(play::FrameRequest request);
    /// Compiles a built-in scene, or the file at an absolute path, in the background, and pins it.
    void load(const std::string& scene);
    void choose_a(const LabSetup& setup);
    void start(const LabSetup& setup);
    void take(Outcome outcome);
    void draw_versions(const LabSetup& setup);
    void draw_details(const Outcome& outcome);

    std::optional<play::FrameRequest> pinned_;
    std::string pinned_title_;
    std::optional<LabSetup> compared_;
    std::optional<Outcome> outcome_;
    std::string problem_;
    std::vector<scene::GalleryTopic> gallery_;
    int architecture_ = 0;
    FileDialog dialog_;
    studio::Worker<play::FrameRequest> loader_;
    studio::Worker<Outcome> worker_;
};

}  // namespace wf::ui
