#pragma once

#include "compile/program.hpp"
#include "picture/view.hpp"
#include "studio/document.hpp"
#include "studio/live/clock.hpp"
#include "studio/live/shown_frame.hpp"

// The sections of the Scene tab.
namespace wf::ui {

/// The scene's sliders, switches and colours.
void controls_panel(const scene::Scene& scene, studio::Document& document, studio::Clock& clock);
/// Size, block, grid and what is compiled in. `program` is null if the scene has never compiled.
void launch_panel(const compile::Program* program, const studio::ShownFrame& shown, scene::Settings& settings,
                  bool& follow_view);
/// Colour map, range and the 3D view's options.
void view_panel(const Layout& layout, View& view);

}  // namespace wf::ui
