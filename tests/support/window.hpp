#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "picture/image.hpp"
#include "support/display.hpp"
#include "support/process.hpp"
#include "support/scratch.hpp"

namespace wf::test {

/// A named part of the window: see src/widgets/landmarks.hpp.
struct Landmark {
    std::string name;
    int x = 0;
    int y = 0;
    Size size;  ///< Empty if it is scrolled out of sight.
    std::string value;
};

/// Runs the real `warpfield` on an X server, and uses it as a person would: with real clicks and keys, by what is on
/// the screen. Each action returns once the window has drawn its effect. Whatever does not come about within a
/// generous limit throws, which fails the test and lists what the window showed.
class Window {
  public:
    /// Whether Xvfb (or a display to use) and xdotool are there.
    static bool available();

    /// Its settings and its working folder are in a temporary folder, unless `environment` names XDG folders.
    explicit Window(const std::vector<std::string>& arguments, const Environment& environment = {},
                    Size size = {1280, 720});
    ~Window();

    const std::filesystem::path& folder() const { return scratch_.path(); }
    /// The program's process id.
    int process();

    // What the window shows now.
    std::vector<Landmark> landmarks() const;
    std::optional<Landmark> find(std::string_view name) const;
    bool has(std::string_view name) const { return find(name).has_value(); }

    void wait_until(const std::string& what, const std::function<bool()>& condition);
    /// Waits for a landmark of that name whose value contains `part`.
    Landmark wait_for(std::string_view name, std::string_view part = {});
    void wait_gone(std::string_view name);
    std::string value(std::string_view name) { return wait_for(name).value; }
    /// Waits until the scene as it stands is built and painted. Unless it is paused, that may be never.
    void settle();
    /// Waits for that many more pictures.
    void wait_pictures(int count = 1);

    /// Moves to that fraction of the landmark's width and height, first scrolling it into sight.
    void hover(std::string_view name, double x = 0.5, double y = 0.5);
    void click(std::string_view name, double x = 0.5, double y = 0.5, int button = 1);
    /// Moves to a pixel of the picture in the 2D view, counted from its top left.
    void hover_pixel(int x, int y);
    void click_pixel(int x, int y);
    /// From where the pointer is, by that many pixels.
    void drag(int right, int down, int button = 1);
    /// The same with the left button, which stays down until `let_go`.
    void hold_and_move(int right, int down);
    void let_go();
    /// Positive is away from the user.
    void wheel(int notches);
    /// In xdotool's words: `space`, `ctrl+s`, `F12`. Several may follow each other, with spaces between.
    void key(std::string_view keys);
    void type(const std::string& text);
    /// Replaces the text of a field, or the value of a slider, and presses Enter.
    void enter(std::string_view name, const std::string& text);
    /// Opens a `choice_row` and picks from it.
    void choose(const std::string& name, const std::string& option);
    void resize(Size size);

    /// The screen's pixels within a landmark; `frame` is the whole window, and `picture` the picture in the 2D view.
    Image pixels(std::string_view name = "frame");

    /// As a task bar sees them.
    std::string desktop_class() const;
    Image icon() const;

    /// Presses Ctrl+Q, and gives the exit status.
    int quit();
    /// As the title bar's button does, which works while a dialog is open.
    void click_close();
    int wait_for_exit();
    /// As `kill -9` does.
    void kill();

  private:
    std::optional<int> exit_status();
    void xdotool(std::vector<std::string> arguments) const;
    void await_pointer(int x, int y);
    void move_to(int x, int y);
    void await_input();
    [[noreturn]] void give_up(const std::string& why) const;

    Scratch scratch_;
    VirtualDisplay display_;
    reproc::process app_;
    std::string window_id_;
    int pointer_x_ = 0;
    int pointer_y_ = 0;
};

}  // namespace wf::test

/// Starts a test that drives the window.
#define WF_NEEDS_WINDOW() \
    if (!::wf::test::Window::available()) GTEST_SKIP() << "Xvfb or xdotool is missing."
