#pragma once

#include <filesystem>
#include <optional>

#include "core/geometry.hpp"

namespace wf::studio {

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
    bool panel_under_code = true;     ///< Where three columns would leave the picture less than half of the window.
    float panel_share = 0.42F;        ///< Of the height, under the code.

    bool operator==(const Preferences&) const = default;
};

/// The window's size on a screen of that size: as it was left if that fits, else most of the screen.
Size opening_size(const Preferences& preferences, Size screen);

/// Gives the default for whatever is missing, damaged or out of range.
Preferences read_preferences(const std::filesystem::path& file);
/// Throws Error.
void write_preferences(const std::filesystem::path& file, const Preferences& preferences);

}  // namespace wf::studio
