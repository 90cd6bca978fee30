#include "scene/settings.hpp"

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/text.hpp"

namespace wf::scene {

void set_fastest(Settings& settings, bool fastest) {
    settings.block = fastest ? FastestLaunch::block : default_block;
    settings.grid.clear();
    settings.pixels_per_thread = fastest ? FastestLaunch::pixels_per_thread : 1;
    settings.fast_math = fastest;
}

void assign(Settings& settings, std::string_view assignment) {
    const auto equals = assignment.find('=');
    const std::string name(trim(assignment.substr(0, equals)));
    const std::string value(equals == std::string_view::npos ? "" : trim(assignment.substr(equals + 1)));
    if (name.empty() || value.empty()) {
        throw UsageError(fmt::format("'{}' sets nothing: write NAME=VALUE, such as wavelength=0.5.", assignment));
    }
    settings.values[name] = value;
    settings.constants[name] = value;
}

}  // namespace wf::scene
