#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/geometry.hpp"

// Which of a desktop's screens a window fills.
namespace wf::ui {

struct Screen {
    std::string name;  ///< The desktop's own, such as `HDMI-1`.
    int left = 0;
    int top = 0;
    Size size;
};

/// Numbers the screens that share a name, so that each can be remembered by it.
std::vector<Screen> named_apart(std::vector<Screen> screens);

/// The one called `chosen` while it is plugged in, else the one under the window's `centre`, else the first. Wayland
/// does not tell a window where it is. `screens` may not be empty.
std::size_t screen_to_fill(std::span<const Screen> screens, const std::string& chosen, std::optional<Point> centre);

}  // namespace wf::ui
