#pragma once

#include "picture/backdrop.hpp"
#include "picture/drawing.hpp"

namespace wf::output {

/// The drawing on that backdrop, with no GL.
Image paint(const Drawing& drawing, Backdrop backdrop);

}  // namespace wf::output
