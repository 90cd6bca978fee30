#pragma once

#include "studio/live/shown_frame.hpp"

namespace wf::ui {

/// Whether there is anything to choose or to name: the frame has several arrays, or one that is no picture.
bool offers_arrays(const studio::ShownFrame& shown);

/// A button for each array, or a list if they would take more than two lines of `width`.
void array_chooser(const studio::ShownFrame& shown, View& view, float width);
/// A shows the next array, and Shift+A the one before.
void read_array_keys(const studio::ShownFrame& shown, View& view);

}  // namespace wf::ui
