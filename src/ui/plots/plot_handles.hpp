#pragma once

#include <vector>

#include "picture/frame.hpp"
#include "ui/viewport/handle.hpp"

namespace wf::ui {

// Each puts its handles on the picture, or takes them off.
void switch_section(View& view);
void switch_watch(View& view);

/// The ends and the middle of the view's cross-section, and its watched pixel. They change `view`, which must outlive
/// them.
std::vector<Handle> plot_handles(const Layout& layout, View& view);

}  // namespace wf::ui
