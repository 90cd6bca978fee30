#pragma once

#include "picture/image.hpp"
#include "picture/overlay_layer.hpp"
#include "picture/placement.hpp"

namespace wf::output {

/// The 2D view with no GL: the same area filter and the same lines. `picture` is as shown, so already flipped;
/// `overlay` may be null.
Image draw_flat(const Image& picture, const OverlayLayer* overlay, bool flip, const Placement& placement, Size output);

/// `over` on top of `under`, by its alpha times `cover`.
Rgba blended(Rgba under, Rgba over, float cover = 1);

}  // namespace wf::output
