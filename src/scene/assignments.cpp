#include "scene/assignments.hpp"

namespace wf::scene {

void check_assignments(std::span<const Scene* const> scenes, const Settings& settings) {
    for (const auto& [name, value] : settings.values) {
        for (std::size_t index = 0; index < scenes.size(); ++index) {
            try {
                check_settings(*scenes[index], {.values = {{name, value}}});
                break;
            } catch (const UsageError&) {
                if (index + 1 == scenes.size()) throw;
            }
        }
    }
}

}  // namespace wf::scene
