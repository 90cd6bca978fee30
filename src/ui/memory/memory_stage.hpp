#pragma once

#include <memory>

#include "diagram/diagram.hpp"
#include "widgets/drawing_painter.hpp"

namespace wf::ui {

/// The memory view's diagram, and what the pointer does in it. It is drawn again only when something has changed.
class MemoryStage {
  public:
    /// Fills `size` at the cursor. Clicks, drags and the wheel change `view`, which stands in for that of `options`.
    void draw(ImVec2 size, const std::shared_ptr<const diagram::Snapshot>& snapshot, diagram::DiagramOptions options,
              MemoryView& view);
    void clear() { *this = {}; }

    const std::shared_ptr<const diagram::Diagram>& diagram() const { return diagram_; }

  private:
    void name_parts(ImVec2 corner) const;

    std::shared_ptr<const diagram::Diagram> diagram_;
    diagram::DiagramOptions options_;
    std::string dragged_;  ///< The name of the sheet on which the button went down.
    DrawingPainter painter_;
};

}  // namespace wf::ui
