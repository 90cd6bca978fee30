#include "studio/live/framing.hpp"

#include <algorithm>

namespace wf::studio {

Placement fit_with_overlay(Size picture, const OverlayLayer* overlay, bool flip, Size target) {
    Size whole = picture;
    if (overlay) whole = {std::max(whole.width, overlay->size.width), std::max(whole.height, overlay->size.height)};
    Placement placement = Placement::fit(whole, target);
    if (flip) placement.top += (whole.height - picture.height) * placement.zoom;
    return placement;
}

}  // namespace wf::studio
