#pragma once

#include "reader/model.hpp"
#include "scene/observed.hpp"

namespace wf::reader {

/// Understands a source without compiling it. Throws SceneError.
Scene read_scene(const Source& source, const Settings& settings = {});
/// The same with what a trial run has observed. Sets `open` to what a trial run could still tell.
Scene read_scene(const Source& source, const Settings& settings, const Observed& observed, OpenQuestions& open);

}  // namespace wf::reader
