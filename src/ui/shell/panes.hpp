#pragma once

#include <imgui.h>

#include "studio/files/preferences.hpp"

// How the code and the side panel share the window with the picture. All lengths are in ems.
namespace wf::ui {

inline constexpr float least_code_width = 14;
inline constexpr float least_side_width = 17.5F;
inline constexpr float least_side_height = 8;
inline constexpr float tab_row_height = 2.25F;

struct OpenPanes {
    bool code = false;
    bool side = false;
    bool lesson = false;  ///< Its text and its code each need the window's whole height, and its picture is small.
    bool presenting = false;
    int sheet_rows = 0;   ///< Of a formula's sheet, if the code pane shows one. It needs less room than a kernel.
    bool folded = false;  ///< Only the tabs are left of a panel that lies under something.
};

struct PaneSizes {
    studio::PanelPlace place = studio::PanelPlace::right;  ///< Never `automatic`.
    float code_width = 0;
    float side_width = 0;   ///< Of the side panel as a column of its own.
    float side_height = 0;  ///< Of the side panel under the code or the picture.
};

/// Where `room` is small, the panes give way in the picture's favour, and the preferences keep their sizes.
PaneSizes arrange_panes(ImVec2 room, OpenPanes open, const studio::Preferences& preferences);

}  // namespace wf::ui
