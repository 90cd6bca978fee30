#pragma once

#include <memory>
#include <vector>

#include "studio/inspect/grid_labels.hpp"
#include "ui/viewport/picture_area.hpp"

namespace wf::ui {

/// The indices of blocks and threads over the 2D view. They are laid out again only when something has changed.
class IndexLabels {
  public:
    /// `grid` may be null. `margins` is what other marks cover at the view's left and top.
    void draw(const PictureArea& area, const std::shared_ptr<const studio::GridLabels>& grid, ImVec2 margins);

  private:
    std::shared_ptr<const studio::GridLabels> grid_;
    studio::LabelRoom room_;
    std::vector<studio::GridLabel> labels_;
};

}  // namespace wf::ui
