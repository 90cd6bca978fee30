#include "support/window.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <chrono>
#include <cstdlib>
#include <fstream>

#include "core/error.hpp"
#include "core/text.hpp"
#include "support/waiting.hpp"
#include "support/window_screen.hpp"

namespace wf::test {

std::optional<int> Window::exit_status() {
    const auto [status, error] = app_.wait(reproc::milliseconds(0));
    return error ? std::nullopt : std::optional(status);
}

bool Window::available() {
    static const bool found = run({"xdotool", "version"}).status != 127 && VirtualDisplay::available();
    return found;
}

Window::Window(const std::vector<std::string>& arguments, const Environment& environment, Size size) : display_(size) {
    Environment variables = environment;
    variables.insert({{"DISPLAY", display_.name()},
                      {"XDG_CONFIG_HOME", scratch_ / "config"},
                      {"XDG_STATE_HOME", scratch_ / "state"},
                      {"WARPFIELD_LANDMARKS", scratch_ / "landmarks"}});
    std::vector<std::string> command{"env", "-u", "WAYLAND_DISPLAY", "-u", "XDG_SESSION_TYPE"};
    for (const auto& [name, value] : variables) command.push_back(name + "=" + value);
    command.insert(command.end(), {warpfield_path(), "--window", to_string(size)});
    command.insert(command.end(), arguments.begin(), arguments.end());
    start_logged(app_, command, scratch_ / "warpfield.log");

    wait_for("frame");
    const std::string pid = std::to_string(process());
    wait_until("the window to appear", [&] {
        const std::string found =
            run({"xdotool", "search", "--onlyvisible", "--pid", pid}, {{"DISPLAY", display_.name()}}).out;
        window_id_ = split(found, "\n").front();
        return !window_id_.empty();
    });
    xdotool({"windowfocus", "--sync", window_id_});
    // Over the logo, where it points at nothing.
    xdotool({"mousemove", "--window", window_id_, "8", "8"});
    move_to(4, 4);
}

Window::~Window() {
    const std::string output = read(scratch_ / "warpfield.log");
    EXPECT_EQ(output.find("[imgui-error]"), std::string::npos) << output.substr(0, 1000);
}

int Window::process() { return app_.pid().first; }

std::vector<Landmark> Window::landmarks() const {
    std::vector<Landmark> all;
    std::ifstream file(scratch_ / "landmarks");
    for (std::string line; std::getline(file, line);) {
        const std::vector<std::string_view> fields = split(line, "\t");
        const auto number = [&](std::size_t field) { return to_number<int>(fields.at(field)).value_or(0); };
        all.push_back(
            {std::string(fields[0]), number(1), number(2), {number(3), number(4)}, std::string(fields.at(5))});
    }
    return all;
}

std::optional<Landmark> Window::find(std::string_view name) const {
    // The last of that name, because dialogs and menus are drawn after what they cover.
    std::optional<Landmark> found;
    for (Landmark& landmark : landmarks()) {
        if (landmark.name == name) found = std::move(landmark);
    }
    return found;
}

void Window::give_up(const std::string& why) const {
    std::string shown;
    for (const Landmark& landmark : landmarks()) {
        shown += fmt::format("[{}{}{}] ", landmark.name, landmark.value.empty() ? "" : " = ", landmark.value);
    }
    throw Error(fmt::format("{}\nThe window showed: {}\nIts output: {}", why, shown, read(scratch_ / "warpfield.log")));
}

void Window::wait_until(const std::string& what, const std::function<bool()>& condition) {
    const auto holds = [&] {
        // Asked first, so that what the program did just before it ended still counts.
        const std::optional<int> status = exit_status();
        if (condition()) return true;
        if (status) give_up(fmt::format("warpfield ended with status {} while we waited for {}.", *status, what));
        return false;
    };
    if (!eventually(holds, std::chrono::milliseconds(10))) give_up(fmt::format("We waited in vain for {}.", what));
}

Landmark Window::wait_for(std::string_view name, std::string_view part) {
    std::optional<Landmark> found;
    wait_until(fmt::format("'{}' to show '{}'", name, part), [&] {
        for (Landmark& landmark : landmarks()) {
            if (landmark.name == name && landmark.value.find(part) != std::string::npos) found = std::move(landmark);
        }
        return found.has_value();
    });
    return *found;
}

void Window::wait_gone(std::string_view name) {
    wait_until(fmt::format("'{}' to go", name), [&] { return !has(name); });
}

void Window::settle() {
    wait_for("settled", "on");
    await_input();  // For the layout, which follows the picture by a frame.
    wait_for("settled", "on");
}

void Window::wait_pictures(int count) {
    const long long wanted = std::stoll(value("painted")) + count;
    wait_until("another picture", [&] { return std::stoll(value("painted")) >= wanted; });
}

void Window::xdotool(std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(), "xdotool");
    const Outcome outcome = run(arguments, {{"DISPLAY", display_.name()}, {"LC_ALL", "C.UTF-8"}});
    if (outcome.status != 0) give_up(fmt::format("`{}` failed: {}", fmt::join(arguments, " "), outcome.err));
}

/// The window names the pointer's place only when it has dealt with every event, and X keeps events in order. So a
/// move is also a way to wait for all the input before it.
void Window::await_pointer(int x, int y) {
    pointer_x_ = x;
    pointer_y_ = y;
    wait_until("the window to take in the input", [&] {
        const std::optional<Landmark> pointer = find("pointer");
        return (pointer && pointer->x == x && pointer->y == y) || exit_status() == 0;
    });
}

void Window::move_to(int x, int y) {
    xdotool({"mousemove", "--window", window_id_, std::to_string(x), std::to_string(y)});
    await_pointer(x, y);
}

void Window::await_input() {
    // The input may have closed the window, so this move must not name it.
    xdotool({"mousemove_relative", "--", std::to_string((pointer_x_ ^ 1) - pointer_x_), "0"});
    await_pointer(pointer_x_ ^ 1, pointer_y_);
}

void Window::hover(std::string_view name, double x, double y) {
    wait_until(fmt::format("'{}' to come under the pointer", name), [&] {
        const Landmark target = wait_for(name);
        const Landmark panel = wait_for("frame");
        int bottom = panel.size.height;
        std::optional<Landmark> scroller;
        for (const Landmark& other : landmarks()) {
            if (other.name.starts_with("panel/") && target.x >= other.x) scroller = other;
        }
        if (scroller) bottom = scroller->y + scroller->size.height;
        const int to_x = target.x + static_cast<int>(x * target.size.width);
        const int to_y = target.y + static_cast<int>(y * target.size.height);
        const bool cut_off = scroller && target.y < bottom && to_y >= bottom;
        if (target.size.width == 0 || cut_off) {
            if (!scroller) return false;
            move_to(scroller->x + 2, scroller->y + scroller->size.height / 2);
            wheel(target.y > pointer_y_ ? -2 : 2);
            return false;
        }
        move_to(to_x, to_y);
        const std::optional<Landmark> now = find(name);
        return now && now->x == target.x && now->y == target.y && now->size == target.size;
    });
}

void Window::click(std::string_view name, double x, double y, int button) {
    hover(name, x, y);
    xdotool({"click", "--delay", "0", std::to_string(button)});
    await_input();
}

void Window::hover_pixel(int x, int y) {
    const Size size = parse_size(value("picture"));
    hover("picture", (x + 0.5) / size.width, (y + 0.5) / size.height);
}

void Window::click_pixel(int x, int y) {
    hover_pixel(x, y);
    xdotool({"click", "--delay", "0", "1"});
    await_input();
}

void Window::drag(int right, int down, int button) {
    const int x = pointer_x_ + right;
    const int y = pointer_y_ + down;
    xdotool({"mousedown", std::to_string(button)});
    move_to(x - right / 2, y - down / 2);
    move_to(x, y);
    xdotool({"mouseup", std::to_string(button)});
    await_input();
}

void Window::hold_and_move(int right, int down) {
    xdotool({"mousedown", "1"});
    move_to(pointer_x_ + right, pointer_y_ + down);
}

void Window::let_go() {
    xdotool({"mouseup", "1"});
    await_input();
}

void Window::wheel(int notches) {
    xdotool({"click", "--delay", "1", "--repeat", std::to_string(std::abs(notches)), notches > 0 ? "4" : "5"});
    await_input();
}

void Window::key(std::string_view keys) {
    for (const std::string_view chord : split(keys, " ")) {
        xdotool({"key", "--delay", "0", std::string(chord)});
        await_input();
    }
}

void Window::type(const std::string& text) {
    xdotool({"type", "--delay", "2", "--", text});
    await_input();
}

void Window::enter(std::string_view name, const std::string& text) {
    hover(name);
    xdotool({"keydown", "ctrl", "click", "--delay", "0", "1", "keyup", "ctrl"});
    await_input();
    key("ctrl+a");
    text.empty() ? key("Delete") : type(text);
    key("Return");
}

void Window::choose(const std::string& name, const std::string& option) {
    click(has(name + " list") ? name + " list" : name);
    click(name + "/" + option);
}

void Window::resize(Size size) {
    move_to(4, 4);
    xdotool({"windowsize", window_id_, std::to_string(size.width), std::to_string(size.height)});
    wait_until("the new size", [&] { return wait_for("frame").size == size; });
    await_input();
}

Image Window::pixels(std::string_view name) {
    const Landmark area = wait_for(name);
    return read_screen(display_.name(), std::stoul(window_id_), area.x, area.y, area.size);
}

int Window::quit() {
    xdotool({"key", "--delay", "0", "ctrl+q"});
    return wait_for_exit();
}

std::string Window::desktop_class() const { return window_class(display_.name(), std::stoul(window_id_)); }

Image Window::icon() const { return window_icon(display_.name(), std::stoul(window_id_)); }

void Window::click_close() { request_close(display_.name(), std::stoul(window_id_)); }

int Window::wait_for_exit() {
    wait_until("warpfield to end", [&] { return exit_status().has_value(); });
    return *exit_status();
}

void Window::kill() {
    if (const std::error_code error = app_.kill()) give_up(error.message());
    wait_for_exit();
}

}  // namespace wf::test
