#pragma once

#include "picture/view.hpp"
#include "studio/inspect/playback.hpp"

namespace wf::ui {

/// The row under the picture: the choice of overlay, and its legend. Returns whether slow motion was asked for or
/// dismissed. In a presentation it shows the legend alone.
bool overlay_bar(Overlay& overlay, const output::Legend& key, bool slow_motion, bool presenting);
/// Pause, step and scrub. The playback must have its motion.
void slow_motion_bar(studio::Playback& playback);
void read_slow_motion_keys(studio::Playback& playback);

/// The one after it in the menu, and after the last, none.
Overlay next_overlay(Overlay overlay);

}  // namespace wf::ui
