#pragma once

#include <optional>
#include <stop_token>

#include "launch/executor.hpp"
#include "picture/backdrop.hpp"
#include "studio/document.hpp"
#include "studio/files/slides.hpp"
#include "studio/program/program_run.hpp"

namespace wf::ui {

/// What the window opens with.
struct StartupOptions {
    studio::Opening opening;
    std::optional<Backend> backend;                 ///< Unset for automatic.
    std::optional<studio::Slides> slides;           ///< To start presenting them.
    std::optional<Size> window;                     ///< Unset: as it was last time.
    std::optional<Theme> theme;                     ///< For this run only. Unset: as it was last time.
    std::optional<Rgba> background;                 ///< Around the picture, in place of the theme's.
    std::shared_ptr<const studio::RunRequest> run;  ///< To run its `main()` at once.
    bool paused = false;
    std::stop_token stop;  ///< Closes the window, with no question.
};

/// Opens the window, and returns when it is closed. Throws Error.
///
/// If WARPFIELD_LANDMARKS names a file, each frame's landmarks are written there (see widgets/landmarks.hpp).
void run_window(StartupOptions start);

}  // namespace wf::ui
