#pragma once

#include <atomic>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "core/geometry.hpp"
#include "studio/stopwatch.hpp"

struct GLFWwindow;

namespace wf::ui {

/// The desktop window, with its GL, ImGui and ImPlot contexts, and the pace of its frames.
class Window {
  public:
    enum class Visibility { shown, hidden };

    /// The connection to the display. Every window makes one; keep another to ask about the screen beforehand.
    struct DisplayConnection {
        DisplayConnection();
        DisplayConnection(const DisplayConnection&) = delete;
        DisplayConnection& operator=(const DisplayConnection&) = delete;
        ~DisplayConnection();

        /// What a window may cover of the main monitor, before the display's scale.
        Size screen_size() const;
    };

    /// `size` grows with the display's scale. Throws an Error that names what the system lacks.
    explicit Window(Size size, Visibility visibility = Visibility::shown);
    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;
    ~Window();

    /// Takes in events. Unless `animating`, it first sleeps until something happens; with `ticking`, for at most a
    /// fraction of a second.
    void wait(bool animating, bool ticking);
    /// Ends a `wait`. Any thread may call it.
    void wake();
    /// `zoom` enlarges the text and widgets beyond what the display and the window's size call for.
    void begin_frame(float zoom);
    void end_frame();

    /// Whether every key and click so far has been acted on and drawn.
    bool input_settled() const { return frames_owed_ == 0; }
    /// As the constructor takes it.
    Size size() const;

    bool take_close_request();
    std::vector<std::filesystem::path> take_dropped();

    void set_title(const std::string& title);
    bool full_screen() const;
    void set_full_screen(bool full);

  private:
    float display_scale() const;
    float widget_scale(float zoom) const;

    DisplayConnection display_;  ///< Its end closes the window too.
    GLFWwindow* window_ = nullptr;
    std::vector<std::filesystem::path> dropped_;
    std::string title_;
    int windowed_x_ = 0;
    int windowed_y_ = 0;
    Size windowed_size_;
    float scale_ = 0;
    double shortest_frame_ = 0;
    int frames_owed_ = 3;
    bool minimised_ = false;  ///< Asking X11 would wait until it has shown the last frame.
    std::atomic<bool> woken_ = false;
    studio::Stopwatch since_frame_;
    studio::Stopwatch since_activity_;
};

}  // namespace wf::ui
