#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "trial/patterns.hpp"
#include "trial/questions.hpp"

namespace wf::trial {
namespace {

using scene::ArgumentRole;

/// Each argument is given one of these. Being primes, they can be told apart in a product.
constexpr std::array<std::int64_t, 8> marker_values{37, 41, 43, 47, 53, 59, 61, 67};
constexpr Size marker_room{72, 72};

std::vector<Dim3> every_block(const LaunchShape& shape) {
    std::vector<Dim3> blocks;
    for (std::uint32_t y = 0; y < shape.grid.y; ++y) {
        for (std::uint32_t x = 0; x < shape.grid.x; ++x) blocks.push_back({x, y, 0});
    }
    return blocks;
}

/// A run in which each open argument has its marker value, on a grid that is large enough for any two of them.
std::optional<Sample> marked_run(const Subject& subject, std::span<const std::string> names) {
    const bool in_line = subject.scene.launches[main_launch_index(subject.scene)].dimensions == 1;
    scene::Settings settings{
        .size = marker_room,
        .grid = in_line ? "width * height / block.x + 1" : "(width / block.x + 1, height / block.y + 1)"};
    for (std::size_t index = 0; index < names.size(); ++index)
        settings.values[names[index]] = fmt::to_string(marker_values.at(index));
    return subject.sampler.take(subject.scene, settings, Purpose::values, every_block);
}

/// A `frame` that picks one of many pictures in the buffer cannot follow the clock, or it would soon leave the first.
void observe_frame_number(const Subject& subject, scene::Observed& observed) {
    const auto& arguments = subject.scene.launches[main_launch_index(subject.scene)].arguments;
    const auto ticks = std::ranges::find(arguments, scene::Binding::Role::ticks, &scene::Binding::role);
    if (ticks == arguments.end() || !subject.scene.own_launch || !subject.scene.has_picture) return;
    const auto sample = subject.sampler.take(subject.scene, {}, Purpose::addresses, corner_blocks);
    if (sample && !sample->stored.empty() &&
        *sample->stored.begin() >= sampled_tick * static_cast<std::int64_t>(sample->size.area()))
        observed.roles[ticks->name] = {ArgumentRole::value};
}

}  // namespace

void observe_roles(const Subject& subject, scene::Observed& observed) {
    observe_frame_number(subject, observed);
    const std::vector<std::string>& all = subject.open.integers;
    const auto names = std::span(all).first(std::min(all.size(), marker_values.size()));
    const auto sample = names.empty() ? std::nullopt : marked_run(subject, names);
    const auto steps = sample && sample->complete ? steps_of(sample->stores) : std::nullopt;
    if (!steps) return;
    // Where a thread paints a whole row, the step between threads is that row.
    const bool row_a_thread = steps->row == 0 && steps->pixel > widest_pixel;
    const std::int64_t pixels = divide_up(end_of(sample->stores), steps->pixel);
    const auto give = [&](std::size_t index, ArgumentRole role, Origin origin = Origin::observed) {
        observed.roles[names[index]] = {role, origin};
    };

    for (std::size_t first = 0; first < names.size(); ++first) {
        const std::int64_t one = marker_values.at(first);
        if (pixels == one && steps->row == 0 && !row_a_thread) return give(first, ArgumentRole::count);
        for (std::size_t second = 0; second < names.size(); ++second) {
            const std::int64_t other = marker_values.at(second);
            // A filter may leave out a border.
            const bool has_rows =
                row_a_thread ? steps->pixel % one == 0 && pixels == other
                             : steps->row_length() == one && pixels <= one * other && pixels > one * (other - 2) - 3;
            if (!has_rows && (steps->row != 0 || pixels != one * other)) continue;
            if (first == second) return give(first, ArgumentRole::side);
            const auto row =
                has_rows ? one : coherent_row(*sample, subject.scene.format.element, steps->pixel, {one, other});
            // Where nothing tells the two apart, the width is taken to come first.
            give(row == other ? second : first, ArgumentRole::width, row ? Origin::observed : Origin::guessed);
            give(row == other ? first : second, ArgumentRole::height, row ? Origin::observed : Origin::guessed);
            return;
        }
    }
}

}  // namespace wf::trial
