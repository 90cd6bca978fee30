#pragma once

#include <vector>

#include "export/legend.hpp"
#include "picture/view.hpp"

namespace wf::output {

/// Where the parts of an exported picture lie. What is not shown has an empty box.
struct Page {
    /// `picture` is the size of what the 2D view shows, in the kernel's pixels. The legend takes the margin that costs
    /// the picture least. Only a picture that fills the file pixel for pixel has it on top, as scaling would spoil
    /// that.
    Page(Size output, Size picture, const View& view, const Legend& legend);

    float em;  ///< The size of text, in pixels.
    Box flat;
    Box surface;
    std::vector<Box> plots;  ///< The cross-section first. None if they would be too small to read.
    Box key;                 ///< The legend's.
    LegendShape key_shape = LegendShape::rows;
    bool key_over_picture = false;
};

}  // namespace wf::output
