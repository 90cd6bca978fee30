#pragma once

#include <optional>

#include "studio/backend_choice.hpp"
#include "studio/document.hpp"
#include "studio/live/live_scene.hpp"
#include "studio/live/timings.hpp"
#include "ui/toolbox.hpp"

// The panels that keep no state of their own.
namespace wf::ui {

/// The scene's sliders, switches and colours.
void controls_panel(const scene::Scene& scene, scene::Settings& settings);
/// Size, block, grid and what is compiled in. `program` is null if the scene has never compiled.
void launch_panel(const compile::Program* program, const studio::ShownFrame& shown, scene::Settings& settings,
                  bool& follow_view);
/// Colour map, range and the 3D view's options.
void view_panel(const Layout& layout, View& view);

/// Why the scene does not run.
void failure_notice(const studio::Failure& failure, bool old_picture, EditorMarks& marks);
/// The faults of its threads, and what they printed. Nothing, if all is well.
void messages_panel(studio::LiveScene& live, EditorMarks& marks);

/// The back end and its path, the launch, and the times.
void status_bar(const studio::LiveScene& live, Time now, studio::BackendChoice& backend_choice, const Toolbox& tools,
                const studio::Timings& timings);
/// Items that choose the back end, the path and the guards.
void backend_menu(studio::BackendChoice& backend_choice);

inline constexpr const char* keys_dialog = "Keys and mouse";
inline constexpr const char* terms_dialog = "CUDA terms";
/// Draws either of them, if it is open.
void help_dialogs(const Toolbox& tools);

}  // namespace wf::ui
