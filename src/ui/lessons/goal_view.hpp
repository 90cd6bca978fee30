#pragma once

#include <memory>
#include <optional>

#include "render/render_target.hpp"
#include "studio/lessons/expected_result.hpp"
#include "ui/viewport/picture_area.hpp"

namespace wf::ui {

/// What a lesson asks for, in its page. While a picture is pointed at, it also takes the place of the learner's own.
class GoalView {
  public:
    /// Once a frame, before any drawing. `goal` may be null.
    void update(const std::shared_ptr<const studio::ExpectedResult>& goal);
    /// `report` is on the learner's work, and may be null.
    void draw(const inspect::Report* report);
    void cover(const PictureArea& area) const;

  private:
    void thumbnail();

    std::shared_ptr<const studio::ExpectedResult> goal_;
    std::optional<render::RenderTarget> texture_;
    bool pointed_at_ = false;
    bool comparing_ = false;  ///< It was pointed at in the last frame.
};

}  // namespace wf::ui
