#pragma once

#include "reader/model.hpp"

namespace wf::reader {

/// Understands a source without compiling it. Throws SceneError.
Scene read_scene(const Source& source, const Settings& settings = {});

}  // namespace wf::reader
