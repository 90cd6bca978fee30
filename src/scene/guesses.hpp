#pragma once

#include <string>
#include <vector>

#include "scene/scene.hpp"

namespace wf::scene {

/// The guesses that the scene rests on under these settings. What a trial run observed is no guess.
std::vector<Note> guesses(const Scene& scene, const Settings& settings);

/// The option or directive that states what the note is about, such as `--set zoom=VALUE`. Empty if none does.
std::string settling_option(const Note& note);

/// The note's text and then, if there is one, a sentence that names its settling option.
std::string with_settling_option(const Note& note);

}  // namespace wf::scene
