#include "studio/preferences.hpp"

#include <nlohmann/json.hpp>

#include "core/error.hpp"
#include "core/files.hpp"

namespace wf::studio {

Preferences read_preferences(const std::filesystem::path& file) {
    Preferences preferences;
    nlohmann::json saved;
    try {
        saved = nlohmann::json::parse(read_file(file, 1 << 16), nullptr, false);
    } catch (const Error&) {
        return preferences;
    }
    const auto read = [&]<typename Number>(const char* key, Number& value, double low, double high) {
        const auto found = saved.find(key);
        if (found != saved.end() && found->is_number() && *found >= low && *found <= high) value = found->get<Number>();
    };
    read("window_width", preferences.window.width, 640, max_picture_side);
    read("window_height", preferences.window.height, 400, max_picture_side);
    read("zoom", preferences.zoom, Preferences::min_zoom, Preferences::max_zoom);
    read("side_width", preferences.side_width, 10, 200);
    read("code_width", preferences.code_width, 10, 200);
    return preferences;
}

void write_preferences(const std::filesystem::path& file, const Preferences& preferences) {
    const nlohmann::json saved{{"version", 1},
                               {"window_width", preferences.window.width},
                               {"window_height", preferences.window.height},
                               {"zoom", preferences.zoom},
                               {"side_width", preferences.side_width},
                               {"code_width", preferences.code_width}};
    write_file(file, saved.dump(2) + '\n');
}

}  // namespace wf::studio
