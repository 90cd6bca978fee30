#include "ui/shell/panes.hpp"

#include <algorithm>

namespace wf::ui {
namespace {

using studio::PanelPlace;

constexpr float full_code_width = 42;
constexpr float full_sheet_width = 34;
constexpr float code_row_height = 1.3F;

PanelPlace place_of_panel(ImVec2 room, OpenPanes open, PanelPlace wanted) {
    if (!open.code || !open.side || open.lesson) return PanelPlace::right;
    if (wanted != PanelPlace::automatic) return wanted;
    if (open.sheet_rows > 0) return PanelPlace::under_code;
    // Judged by the default sizes, so that dragging an edge never rearranges the window.
    const studio::Preferences usual;
    if (room.x >= 2 * (full_code_width + usual.side_width)) return PanelPlace::right;
    const bool code_fits_above = room.y * (1 - usual.panel_share) >= tab_row_height + 25 * code_row_height;
    // With less, the picture would be no more than a strip.
    constexpr float least_height_for_two = 34;
    return code_fits_above || room.y < least_height_for_two ? PanelPlace::under_code : PanelPlace::under_picture;
}

float panel_height(float room, OpenPanes open, PanelPlace place, const studio::Preferences& preferences) {
    if (open.folded) return tab_row_height;
    if (place == PanelPlace::under_picture)
        return std::min(preferences.panel_height.value_or(std::min(18.0F, 0.42F * room)), 0.7F * room);
    if (open.sheet_rows == 0) return room * preferences.panel_share;
    // A sheet has buttons above and below it. It keeps rows to spare for its help and a mistake's message, and grows in
    // steps, or the panel would move at each new line.
    const int rows = (open.sheet_rows + 7) / 4 * 4;
    const float fitted = std::min(2 * tab_row_height + 0.5F + static_cast<float>(rows) * code_row_height, 0.55F * room);
    return std::max(room - preferences.sheet_height.value_or(fitted), least_side_height);
}

}  // namespace

PaneSizes arrange_panes(ImVec2 room, OpenPanes open, const studio::Preferences& preferences) {
    const float spare = room.x - std::max(18.0F, room.x * (open.lesson ? 0.3F : 0.36F));
    PaneSizes sizes{.place = place_of_panel(room, open, preferences.panel_place)};
    const bool under_code = sizes.place == PanelPlace::under_code;
    if (sizes.place != PanelPlace::right) {
        sizes.side_height = panel_height(room.y, open, sizes.place, preferences);
    } else if (open.side) {
        sizes.side_width = std::max(std::min(preferences.side_width, spare - (open.code ? 26 : 0)), least_side_width);
    }
    if (open.code) {
        const bool sheet = open.sheet_rows > 0;
        const float usual = sheet ? std::min(full_sheet_width, room.x * (open.presenting ? 0.45F : 0.36F))
                                  : std::min(full_code_width, room.x * (open.presenting ? 0.55F : 0.46F));
        const float wanted = (sheet ? preferences.sheet_width : preferences.code_width).value_or(usual);
        sizes.code_width =
            std::max(std::min(wanted, spare - sizes.side_width), under_code ? least_side_width : least_code_width);
    }
    return sizes;
}

}  // namespace wf::ui
