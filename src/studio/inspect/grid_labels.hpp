#pragma once

#include <string>
#include <vector>

#include "inspect/run/numbering.hpp"
#include "picture/drawing.hpp"
#include "picture/palette.hpp"
#include "picture/placement.hpp"
#include "picture/view.hpp"

namespace wf::studio {

/// A block's or a thread's index. It brings its own background, so it can be read on any picture.
struct GridLabel {
    bool of_block = false;
    std::string text;
    Area plate;
    float em = 0;

    Rgba ink() const { return of_block ? palette::white : palette::black; }
    Rgba ground() const { return palette::with_alpha(of_block ? palette::black : palette::white, 215); }
};

/// A 2D view that is to be labelled. Lengths are in the view's pixels.
struct LabelRoom {
    Placement placement;
    Area visible;
    bool flip = false;
    float em = 16;            ///< Of the text around the view.
    float number_height = 0;  ///< How much of the middle of each cell its number takes; 0 if there are none.

    bool operator==(const LabelRoom&) const = default;
};

/// Finds where blocks and threads have room for their indices. A label lies within cells that belong to its owner.
class GridLabels {
  public:
    /// `threads` has the owner of each of the `cells`, which may reach past the picture, or `no_thread`.
    GridLabels(inspect::Numbering numbering, Size picture, Size cells, std::vector<inspect::ThreadId> threads,
               Overlay overlay);

    /// No two overlap, and none covers a number.
    std::vector<GridLabel> lay_out(const LabelRoom& room) const;

  private:
    class Layout;

    inspect::Numbering numbering_;
    Size picture_;
    Size cells_;
    std::vector<inspect::ThreadId> threads_;
    Overlay overlay_;
    Size largest_block_;  ///< The most cells side by side, and above each other, that one block has.
    Size largest_thread_;
};

/// Onto a 2D view that fills the image.
void paint_labels(const std::vector<GridLabel>& labels, Image& image);

}  // namespace wf::studio
