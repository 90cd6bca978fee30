#include "studio/files/preferences.hpp"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "core/error.hpp"
#include "core/files.hpp"

namespace wf::studio {
namespace {

/// In the order of PanelPlace.
constexpr std::array<std::string_view, 4> panel_place_names{"automatic", "right", "under_code", "under_picture"};

}  // namespace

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
    preferences.panel_height = number("panel_height", 2, 200);
    preferences.sheet_width = number("sheet_width", 10, 200);
    preferences.sheet_height = number("sheet_height", 2, 200);
    const auto word = [&](const char* key) {
        const auto found = saved.find(key);
        return found != saved.end() && found->is_string() ? found->get<std::string>() : "";
    };
    if (word("theme") == to_string(Theme::light)) preferences.theme = Theme::light;
    preferences.screen = word("screen");
    if (const auto* place = std::ranges::find(panel_place_names, word("panel_place"));
        place != panel_place_names.end()) {
        preferences.panel_place = static_cast<PanelPlace>(place - panel_place_names.begin());
    } else if (const auto older = saved.find("panel_under_code"); older != saved.end() && *older == false) {
        preferences.panel_place = PanelPlace::right;
    }
    return preferences;
}

void write_preferences(const std::filesystem::path& file, const Preferences& preferences) {
    nlohmann::json saved{{"version", 1},
                         {"zoom", preferences.zoom},
                         {"side_width", preferences.side_width},
                         {"theme", to_string(preferences.theme)},
                         {"panel_place", panel_place_names.at(static_cast<std::size_t>(preferences.panel_place))},
                         {"panel_share", preferences.panel_share}};
    if (preferences.window) {
        saved["window_width"] = preferences.window->width;
        saved["window_height"] = preferences.window->height;
    }
    if (preferences.code_width) saved["code_width"] = *preferences.code_width;
    if (preferences.panel_height) saved["panel_height"] = *preferences.panel_height;
    if (preferences.sheet_width) saved["sheet_width"] = *preferences.sheet_width;
    if (preferences.sheet_height) saved["sheet_height"] = *preferences.sheet_height;
    if (!preferences.screen.empty()) saved["screen"] = preferences.screen;
    // A screen's name is whatever bytes its maker gave it.
    write_file(file, saved.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + '\n');
}

}  // namespace wf::studio
