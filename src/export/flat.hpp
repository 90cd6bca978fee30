#pragma once

#include "export/contours.hpp"
#include "picture/backdrop.hpp"
#include "picture/image.hpp"
#include "picture/overlay_layer.hpp"
#include "picture/placement.hpp"

namespace wf::output {

/// The 2D view with no GL: the same area filter and the same lines. `picture` is as shown, so already flipped;
/// `overlay` and `contours` may be null.
Image draw_flat(const Image& picture, const OverlayLayer* overlay, bool flip, const Placement& placement, Size output,
                Backdrop backdrop = {}, const Contours* contours = nullptr);

}  // namespace wf::output
