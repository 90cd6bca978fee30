#pragma once

#include <filesystem>

#include "core/geometry.hpp"

namespace wf::studio {

/// How the user arranged the window.
struct Preferences {
    static constexpr float min_zoom = 0.75F;
    static constexpr float max_zoom = 2;

    Size window{1280, 720};  ///< Before the display's scale.
    float zoom = 1;          ///< Of all text and widgets.
    float side_width = 20;   ///< In heights of the text.
    float code_width = 42;

    bool operator==(const Preferences&) const = default;
};

/// Gives the default for whatever is missing, damaged or out of range.
Preferences read_preferences(const std::filesystem::path& file);
/// Throws Error.
void write_preferences(const std::filesystem::path& file, const Preferences& preferences);

}  // namespace wf::studio
