#include "ui/shell/panes.hpp"

#include <algorithm>

namespace wf::ui {
namespace {

using studio::PanelPlace;

constexpr float full_code_width = 42;

PanelPlace place_of_panel(ImVec2 room, OpenPanes open, PanelPlace wanted) {
    if (!open.code || !open.side || open.lesson) return PanelPlace::right;
    if (wanted != PanelPlace::automatic) return wanted;
    // Judged by the default sizes, so that dragging an edge never rearranges the window.
    const studio::Preferences usual;
    if (room.x >= 2 * (full_code_width + usual.side_width)) return PanelPlace::right;
    constexpr float height_of_25_lines = 36;
    const bool code_fits_above = open.formula || room.y * (1 - usual.panel_share) >= height_of_25_lines;
    // With less, the picture would be no more than a strip.
    constexpr float least_height_for_two = 34;
    return code_fits_above || room.y < least_height_for_two ? PanelPlace::under_code : PanelPlace::under_picture;
}

}  // namespace

PaneSizes arrange_panes(ImVec2 room, OpenPanes open, const studio::Preferences& preferences) {
    const float spare = room.x - std::max(18.0F, room.x * (open.lesson ? 0.3F : 0.36F));
    PaneSizes sizes{.place = place_of_panel(room, open, preferences.panel_place)};
    const bool under_code = sizes.place == PanelPlace::under_code;
    if (sizes.place != PanelPlace::right) {
        sizes.side_height =
            open.folded  ? tab_row_height
            : under_code ? room.y * preferences.panel_share
                         : std::min(preferences.panel_height.value_or(std::min(18.0F, 0.42F * room.y)), 0.7F * room.y);
    } else if (open.side) {
        sizes.side_width = std::max(std::min(preferences.side_width, spare - (open.code ? 26 : 0)), least_side_width);
    }
    if (open.code) {
        const float usual = std::min(full_code_width, room.x * (open.presenting ? 0.55F : 0.46F));
        sizes.code_width = std::max(std::min(preferences.code_width.value_or(usual), spare - sizes.side_width),
                                    under_code ? least_side_width : least_code_width);
    }
    return sizes;
}

}  // namespace wf::ui
