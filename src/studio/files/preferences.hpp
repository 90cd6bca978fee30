#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "core/geometry.hpp"
#include "picture/backdrop.hpp"

namespace wf::studio {

/// Where the side panel goes while the code is open too.
enum class PanelPlace { automatic, right, under_code, under_picture };

/// How the user arranged the window.
struct Preferences {
    static constexpr float min_zoom = 0.75F;
    static constexpr float max_zoom = 2;
    static constexpr float min_panel_share = 0.2F;
    static constexpr float max_panel_share = 0.8F;

    std::optional<Size> window;       ///< Before the display's scale. Unset until the user resizes it.
    float zoom = 1;                   ///< Of all text and widgets.
    float side_width = 20;            ///< In heights of the text.
    std::optional<float> code_width;  ///< Unset, it follows the window's.
    PanelPlace panel_place = PanelPlace::automatic;
    float panel_share = 0.42F;          ///< Of the height, under the code.
    std::optional<float> panel_height;  ///< Under the picture. Unset, it follows the window's.
    std::optional<float> sheet_width;   ///< Of the code pane while it shows a formula.
    std::optional<float> sheet_height;  ///< Unset, it follows the formula's length.
    Theme theme = Theme::dark;
    std::string screen;  ///< The name of the one to fill. Empty: the window's own.

    bool operator==(const Preferences&) const = default;
};

/// The window's size on a screen of that size: as it was left if that fits, else most of the screen.
Size opening_size(const Preferences& preferences, Size screen);

/// Gives the default for whatever is missing, damaged or out of range.
Preferences read_preferences(const std::filesystem::path& file);
/// Throws Error.
void write_preferences(const std::filesystem::path& file, const Preferences& preferences);

}  // namespace wf::studio
