#pragma once

#include "picture/overlay_layer.hpp"
#include "picture/placement.hpp"

namespace wf::studio {

/// Fits the picture into `target` together with what its overlay, if any, shows past its edges: the spare threads.
Placement fit_with_overlay(Size picture, const OverlayLayer* overlay, bool flip, Size target);

}  // namespace wf::studio
