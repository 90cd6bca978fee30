#include "ui/shell/screens.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace wf::ui {

std::vector<Screen> named_apart(std::vector<Screen> screens) {
    std::map<std::string, int> seen;
    for (Screen& screen : screens) {
        if (const int count = ++seen[screen.name]; count > 1) screen.name += fmt::format(" ({})", count);
    }
    return screens;
}

std::size_t screen_to_fill(std::span<const Screen> screens, const std::string& chosen, std::optional<Point> centre) {
    auto found = std::ranges::find(screens, chosen, &Screen::name);
    if (found == screens.end() && centre) {
        found = std::ranges::find_if(screens, [&](const Screen& screen) {
            const int x = static_cast<int>(centre->x) - screen.left;
            const int y = static_cast<int>(centre->y) - screen.top;
            return x >= 0 && x < screen.size.width && y >= 0 && y < screen.size.height;
        });
    }
    return found == screens.end() ? 0 : static_cast<std::size_t>(found - screens.begin());
}

}  // namespace wf::ui
