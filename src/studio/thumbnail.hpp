#pragma once

#include <stop_token>

#include "picture/image.hpp"
#include "scene/source.hpp"
#include "studio/run_target.hpp"

namespace wf::studio {

/// The scene a little way in, in 2D, at about that size. A picture of fixed size keeps its shape. A scene with no
/// picture shows its arrays with its `@view` selection, or else what it prints. Throws Error.
Image paint_thumbnail(const RunTarget& target, const scene::Source& source, Size size,
                      const std::stop_token& stop = {});

}  // namespace wf::studio
