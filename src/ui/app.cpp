#include "ui/app.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <utility>

#include "studio/files/folders.hpp"
#include "ui/shell/shell.hpp"
#include "widgets/context.hpp"

namespace wf::ui {
namespace {

/// What a script needs in order to wait for the window rather than for a clock.
void progress_landmarks(const Window& window, const studio::LiveScene& live) {
    landmark_at("frame", {}, ImGui::GetIO().DisplaySize, std::to_string(ImGui::GetFrameCount()));
    landmark_at("painted", {}, {}, std::to_string(live.shown().serial));
    landmark_at("settled", {}, {}, live.settled() ? "on" : "off");
    if (window.input_settled() && ImGui::IsMousePosValid()) landmark_at("pointer", ImGui::GetMousePos(), {1, 1});
}

}  // namespace

void run_window(StartupOptions start) {
    const std::filesystem::path preferences_file = studio::config_folder() / "window.json";
    const studio::Preferences saved = studio::read_preferences(preferences_file);
    studio::Preferences preferences = saved;
    preferences.theme = start.theme.value_or(saved.theme);

    // The simulator has no use for NVIDIA's card, which is left asleep.
    Window::DisplayConnection display(start.backend == Backend::sim ? Window::Card::desktops : Window::Card::nvidia);
    const Size first_size = start.window.value_or(studio::opening_size(preferences, display.screen_size()));
    Window window(display, first_size);
    const char* const landmark_file = std::getenv("WARPFIELD_LANDMARKS");
    WidgetContext widgets(landmark_file ? landmark_file : "");
    studio::Studio studio(start.backend, [&window] { window.wake(); });
    studio.document.open(std::move(start.opening));
    studio.clock.set_playing(!start.paused);
    Shell shell(window, studio, preferences, start.background);
    if (start.slides) shell.present(std::move(*start.slides));
    if (start.run) shell.send(command::RunProgram{start.run});

    const std::stop_callback wake_to_stop(start.stop, studio.wake);
    studio::Stopwatch watch;
    while (!shell.done() && !start.stop.stop_requested()) {
        window.wait(studio.live.wants_update() || shell.busy(), !widgets.toasts.empty());
        const double real_seconds = watch.lap();
        studio.update(real_seconds);
        window.begin_frame(shell.zoom(), preferences.theme);
        shell.draw(widgets.toasts, real_seconds);
        progress_landmarks(window, studio.live);
        window.end_frame();
        widgets.landmarks.write();
    }

    if (!start.window && window.size() != first_size) preferences.window = window.size();
    if (preferences.theme == start.theme) preferences.theme = saved.theme;
    try {
        if (preferences != saved) studio::write_preferences(preferences_file, preferences);
    } catch (const Error& error) {
        fmt::print(stderr, "warning: {}\n", error.what());
    }
}

}  // namespace wf::ui
