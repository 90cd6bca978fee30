#include "studio/files/preferences.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/error.hpp"
#include "core/files.hpp"

namespace wf::studio {

Size opening_size(const Preferences& preferences, Size screen) {
    const int width = std::max(std::min(screen.width, screen.height * 16 / 9) * 3 / 4, 1280);
    const Size wanted = preferences.window.value_or(Size{width, width * 9 / 16});
    return {std::min(wanted.width, screen.width), std::min(wanted.height, screen.height)};
}

Preferences read_preferences(const std::filesystem::path& file) {
    Preferences preferences;
    nlohmann::json saved;
    try {
        saved = nlohmann::json::parse(read_file(file, 1 << 16), nullptr, false);
    } catch (const Error&) {
        return preferences;
    }
    const auto number = [&](const char* key, float low, float high) -> std::optional<float> {
        const auto found = saved.find(key);
        if (found == saved.end() || !found->is_number() || *found < low || *found > high) return std::nullopt;
        return found->get<float>();
    };
    const auto width = number("window_width", 640, max_picture_side);
    const auto height = number("window_height", 400, max_picture_side);
    if (width && height) preferences.window = Size{static_cast<int>(*width), static_cast<int>(*height)};
    preferences.zoom = number("zoom", Preferences::min_zoom, Preferences::max_zoom).value_or(preferences.zoom);
    preferences.side_width = number("side_width", 10, 200).value_or(preferences.side_width);
    preferences.code_width = number("code_width", 10, 200);
    preferences.panel_share = number("panel_share", Preferences::min_panel_share, Preferences::max_panel_share)
                                  .value_or(preferences.panel_share);
    if (const auto found = saved.find("panel_under_code"); found != saved.end() && found->is_boolean()) {
        preferences.panel_under_code = found->get<bool>();
    }
    return preferences;
}

void write_preferences(const std::filesystem::path& file, const Preferences& preferences) {
    nlohmann::json saved{{"version", 1},
                         {"zoom", preferences.zoom},
                         {"side_width", preferences.side_width},
                         {"panel_under_code", preferences.panel_under_code},
                         {"panel_share", preferences.panel_share}};
    if (preferences.window) {
        saved["window_width"] = preferences.window->width;
        saved["window_height"] = preferences.window->height;
    }
    if (preferences.code_width) saved["code_width"] = *preferences.code_width;
    write_file(file, saved.dump(2) + '\n');
}

}  // namespace wf::studio
