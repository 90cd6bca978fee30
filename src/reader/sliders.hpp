#pragma once

#include <string>
#include <vector>

#include "reader/cuda/code.hpp"
#include "scene/scene.hpp"

// The directives `@play NAME seconds=4 start=0` and `@slider NAME range=0..1`.
namespace wf::reader {

/// Gives the scene's controls what these directives say. One that names no control is passed over: it may be prose, or
/// be left from a slider that an edit has removed.
void read_slider_directives(const Code& code, scene::Scene& scene);

/// Changes to a scene's text.
struct SliderEdits {
    std::vector<Replacement> replacements;
    std::vector<std::string> new_lines;
};

/// What makes the file play the sliders that play under these settings, and no others.
SliderEdits play_edits(const Code& code, const scene::Scene& scene, const scene::Settings& settings);
/// What gives the control that range: its own `@range` where it has one, and else a `@slider`.
SliderEdits range_edits(const Code& code, const scene::Scene& scene, const scene::Control& control, Range range);

}  // namespace wf::reader
