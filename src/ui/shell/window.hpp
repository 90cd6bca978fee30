#pragma once

#include <atomic>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/geometry.hpp"
#include "picture/backdrop.hpp"
#include "studio/stopwatch.hpp"
#include "ui/shell/screens.hpp"

struct GLFWwindow;

namespace wf::ui {

/// The desktop window, with its GL, ImGui and ImPlot contexts, and the pace of its frames.
class Window {
  public:
    enum class Visibility { shown, hidden };
    /// Which card draws the window, on a computer with two. See gpu/render_offload.hpp.
    enum class Card { desktops, nvidia };

    /// The connection to the display. It must outlive the window.
    struct DisplayConnection {
        explicit DisplayConnection(Card card);
        DisplayConnection(const DisplayConnection&) = delete;
        DisplayConnection& operator=(const DisplayConnection&) = delete;
        ~DisplayConnection();

        /// What a window may cover of the main monitor, before the display's scale.
        Size screen_size() const;

        bool offloading = false;  ///< Whether we have asked for NVIDIA's card, and not been refused.
    };

    /// `size` grows with the display's scale. Throws an Error that names what the system lacks.
    Window(DisplayConnection& display, Size size, Visibility visibility = Visibility::shown);
    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;
    ~Window();

    /// Takes in events. Unless `animating`, it first sleeps until something happens; with `ticking`, for at most a
    /// fraction of a second.
    void wait(bool animating, bool ticking);
    /// Ends a `wait`. Any thread may call it.
    void wake();
    /// `zoom` enlarges the text and widgets beyond what the display and the window's size call for.
    void begin_frame(float zoom, Theme theme);
    void end_frame();

    /// Whether every key and click so far has been acted on and drawn.
    bool input_settled() const { return frames_owed_ == 0; }
    /// As the constructor takes it.
    Size size() const;

    bool take_close_request();
    std::vector<std::filesystem::path> take_dropped();

    void set_title(const std::string& title);
    bool full_screen() const;
    /// Fills the screen of that name, or its own if there is none; or leaves full screen. Call it every frame.
    void set_full_screen(bool full, const std::string& screen);
    /// Those that are plugged in now, the main one first.
    std::vector<Screen> screens() const;
    /// The name of the screen after the one that `set_full_screen` fills when it is given `screen`.
    std::string screen_after(const std::string& screen) const;
    /// On Wayland, a window is not told which screen it is on.
    bool knows_its_screen() const;

  private:
    float display_scale() const;
    float widget_scale(float zoom) const;
    std::optional<Point> windowed_centre() const;

    GLFWwindow* window_ = nullptr;
    std::vector<std::filesystem::path> dropped_;
    std::string title_;
    int windowed_x_ = 0;
    int windowed_y_ = 0;
    Size windowed_size_;
    std::string asked_screen_;  ///< By the last `set_full_screen`.
    float scale_ = 0;
    double shortest_frame_ = 0;
    int frames_owed_ = 3;
    bool minimised_ = false;  ///< Asking X11 would wait until it has shown the last frame.
    std::atomic<bool> woken_ = false;
    studio::Stopwatch since_frame_;
    studio::Stopwatch since_activity_;
};

}  // namespace wf::ui
