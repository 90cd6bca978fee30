#pragma once

#include <deque>
#include <filesystem>
#include <future>
#include <optional>

#include "studio/files/preferences.hpp"
#include "studio/live/timings.hpp"
#include "studio/studio.hpp"
#include "ui/files/file_dialog.hpp"
#include "ui/scene_tab/arguments_panel.hpp"
#include "ui/shell/gallery.hpp"
#include "ui/shell/presentation.hpp"
#include "ui/shell/time_bar.hpp"
#include "ui/shell/window.hpp"
#include "ui/tool_list.hpp"
#include "ui/viewport/viewport.hpp"
#include "widgets/tiles.hpp"
#include "widgets/toasts.hpp"

namespace wf::ui {

/// Lays the panels out, hands out the commands, and carries out those of the window's own menus.
class Shell {
  public:
    Shell(Window& window, studio::Studio& studio, studio::Preferences& preferences, std::optional<Rgba> background);

    /// Between the window's `begin_frame` and `end_frame`, after the studio's update.
    void draw(Toasts& toasts, double real_seconds);
    void present(studio::Slides slides) { presentation_.start(std::move(slides)); }

    void send(Command command) { commands_.send(std::move(command)); }
    bool busy() const { return tools_.busy() || !screenshots_.empty(); }
    bool done() const { return done_; }
    float zoom() const;

  private:
    void take_events();
    void dispatch_commands();
    void carry_out(MenuCommand command);
    void fill_next_screen();
    bool shows_memory() const { return studio_.document.view.mode == ViewMode::memory; }
    Image screenshot() const;
    void start_screenshot();
    void draw_dialogs();
    void draw_sides(Rect& room);
    void draw_centre(Rect room, Toasts& toasts);
    void draw_plots(Rect& room);
    void draw_array_row(bool with_zoom);
    void draw_scene_tab();
    const scene::Scene* scene() const;

    Window& window_;
    studio::Studio& studio_;
    studio::Preferences& preferences_;
    WindowState state_;
    CommandQueue commands_;
    Viewport viewport_;
    TimeBar time_bar_;
    Gallery gallery_;
    ArgumentsPanel arguments_;
    Presentation presentation_;
    FileDialog folder_dialog_;
    studio::Timings timings_;
    std::deque<std::shared_future<std::filesystem::path>> screenshots_;  ///< Being written. Closing waits for them.
    int screenshots_wanted_ = 0;                                         ///< They wait for the exact frame.
    bool full_screen_ = false;  ///< By the user's own choice, presenting aside.
    bool told_of_loss_ = false;
    bool done_ = false;
    ToolList tools_;
};

}  // namespace wf::ui
