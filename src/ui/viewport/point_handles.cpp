#include "ui/viewport/point_handles.hpp"

#include <algorithm>
#include <cmath>

namespace wf::ui {

std::vector<Handle> point_handles(const scene::Scene& scene, scene::Settings& settings, Size size) {
    // As in a field, the shorter side spans -1..1, and y points up.
    const double unit = std::min(size.width, size.height) / 2.0;
    const double centre_x = size.width / 2.0;
    const double centre_y = size.height / 2.0;
    std::vector<Handle> handles;
    for (const scene::Control& control : scene.controls) {
        if (!control.point) continue;
        const scene::Value value = scene::value_of(control, settings);
        const auto move = [=, &control, &settings](Point to) {
            // Three decimals read well in a saved file. Adding 0 turns -0 into 0.
            const auto rounded = [&](double pixels) { return std::round(pixels / unit * 1000) / 1000 + 0.0; };
            scene::set_value(settings, control, scene::Value{rounded(to.x - centre_x), rounded(centre_y - to.y)});
        };
        const Point at{static_cast<float>(centre_x + value[0] * unit), static_cast<float>(centre_y - value[1] * unit)};
        handles.push_back({.name = control.name, .label = control.name, .at = at, .move = move});
    }
    return handles;
}

}  // namespace wf::ui
