#pragma once

#include <memory>
#include <optional>

#include "render/render_target.hpp"
#include "studio/lessons/lesson_check.hpp"
#include "ui/viewport/picture_area.hpp"

namespace wf::ui {

/// The picture that a lesson asks for: small in its page, and in the learner's own picture's place while pointed at.
class GoalView {
  public:
    /// Once a frame, before any drawing. `goal` may be null.
    void update(const std::shared_ptr<const studio::GoalPicture>& goal);
    void thumbnail();
    void cover(const PictureArea& area) const;

  private:
    std::shared_ptr<const studio::GoalPicture> goal_;
    std::optional<render::RenderTarget> texture_;
    bool pointed_at_ = false;
    bool comparing_ = false;  ///< It was pointed at in the last frame.
};

}  // namespace wf::ui
