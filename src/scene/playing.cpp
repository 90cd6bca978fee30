#include "scene/playing.hpp"

#include <algorithm>
#include <cmath>

#include "scene/expression.hpp"

namespace wf::scene {

bool is_logarithmic(Range range) { return range.low > 0 && range.high >= 100 * range.low; }

bool can_play(const Scene& scene, const Control& control) {
    if (!scene.has_picture || control.initial.size() != 1 || control.type == Scalar::boolean) return false;
    const auto uses = [&](const std::string& expression) {
        return expression.find(control.name) != std::string::npos &&
               variables_in(parse_expression(expression)).contains(control.name);
    };
    const auto shapes_launch = [&](const LaunchSpec& launch) {
        return uses(launch.block) || uses(launch.grid) || uses(launch.shared) ||
               std::ranges::any_of(launch.arguments, uses, &Binding::expression);
    };
    const auto shapes_array = [&](const BufferSpec& buffer) { return std::ranges::any_of(buffer.shape, uses); };
    return std::ranges::none_of(scene.launches, shapes_launch) && std::ranges::none_of(scene.buffers, shapes_array);
}

std::optional<Play> play_of(const Control& control, const Settings& settings) {
    if (control.initial.size() != 1) return std::nullopt;
    if (const auto found = settings.plays.find(control.name); found != settings.plays.end()) return found->second;
    return settings.values.contains(control.name) ? std::nullopt : control.play;
}

double played_value(const Control& control, const Play& play, double first, Time time) {
    const auto [low, high] = control.range;
    const bool by_ratio = is_logarithmic(control.range);
    first = std::clamp(first, std::min(low, high), std::max(low, high));
    const double from = by_ratio ? std::log(first / low) / std::log(high / low) : (first - low) / (high - low);
    const double along = std::abs(std::remainder(from + (time.seconds() - play.start) / play.seconds, 2));
    const double value = by_ratio ? low * std::pow(high / low, along) : std::lerp(low, high, along);
    return is_real(control.type) ? value : std::round(value);
}

Value value_at(const Control& control, const Settings& settings, Time time) {
    Value value = value_of(control, settings);
    if (const auto play = play_of(control, settings)) value[0] = played_value(control, *play, value[0], time);
    return value;
}

void start_playing(Settings& settings, const Control& control, Time now, double seconds) {
    if (play_of(control, settings)) stop_playing(settings, control, now);
    // To the millisecond, since it is saved in the file.
    settings.plays[control.name] = {seconds, std::round(now.seconds() * 1000) / 1000};
}

void stop_playing(Settings& settings, const Control& control, Time now) {
    set_value(settings, control, value_at(control, settings, now));
}

bool changes_with_time(const Scene& scene, const Settings& settings) {
    const auto plays = [&](const Control& control) { return play_of(control, settings).has_value(); };
    return scene.uses_time || scene.stateful || std::ranges::any_of(scene.controls, plays);
}

}  // namespace wf::scene
