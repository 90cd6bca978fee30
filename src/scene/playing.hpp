#pragma once

#include <optional>

#include "core/time.hpp"
#include "scene/scene.hpp"

// Sliders that play. Their values depend on the scene's time alone, so a film shows what the window did.
namespace wf::scene {

/// Whether a slider spaces its values by ratio, as one over several powers of ten does.
bool is_logarithmic(Range range);

/// Whether it is one number of a scene with a picture, on which no launch's shape and no array's size depends.
bool can_play(const Scene& scene, const Control& control);
/// How it plays, if it does. A value in the settings holds a slider that the file plays.
std::optional<Play> play_of(const Control& control, const Settings& settings);
/// Where a slider that stands at `first` at the play's start is at that time.
double played_value(const Control& control, const Play& play, double first, Time time);
/// `value_of`, or for a slider that plays, its value at that time.
Value value_at(const Control& control, const Settings& settings, Time time);

/// Goes on from where the slider stands at `now`, at `seconds` for its whole range.
void start_playing(Settings& settings, const Control& control, Time now, double seconds);
/// Holds it where it stands at `now`.
void stop_playing(Settings& settings, const Control& control, Time now);

/// Whether two moments can have different pictures.
bool changes_with_time(const Scene& scene, const Settings& settings);

}  // namespace wf::scene
