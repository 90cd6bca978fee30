#include "ui/shell/panes.hpp"

#include <algorithm>

namespace wf::ui {

PaneSizes arrange_panes(ImVec2 room, OpenPanes open, const studio::Preferences& preferences) {
    constexpr float full_code_width = 42;
    // Judged by the default widths, so that dragging an edge never rearranges the window.
    const bool narrow = room.x < 2 * (full_code_width + studio::Preferences{}.side_width);
    const bool stacked = open.code && open.side && narrow && preferences.panel_under_code && !open.lesson;
    const float spare = room.x - std::max(18.0F, room.x * (open.lesson ? 0.3F : 0.36F));

    PaneSizes sizes;
    if (stacked) {
        sizes.side_height = room.y * preferences.panel_share;
    } else if (open.side) {
        sizes.side_width = std::max(std::min(preferences.side_width, spare - (open.code ? 26 : 0)), least_side_width);
    }
    if (open.code) {
        const float usual = std::min(full_code_width, room.x * (open.presenting ? 0.55F : 0.46F));
        sizes.code_width = std::max(std::min(preferences.code_width.value_or(usual), spare - sizes.side_width),
                                    stacked ? least_side_width : least_code_width);
    }
    return sizes;
}

}  // namespace wf::ui
