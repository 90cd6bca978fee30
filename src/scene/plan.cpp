#include "scene/plan.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "scene/expression.hpp"

namespace wf::scene {
namespace {

constexpr Dim3 default_row_block{256, 1, 1};
constexpr double max_buffer_bytes = 16.0 * max_picture_side * max_picture_side;

[[noreturn]] void refuse_launch(const Scene& scene, int line, std::string message) {
    throw SceneError(SceneError::Kind::launch,
                     {{.file = scene.source.name, .line = line, .message = std::move(message)}});
}

Dim3 shape_from(const std::string& text, const Variables& variables, const Scene& scene, int line) {
    auto sides = evaluate_all(parse_expression(text), variables);
    if (sides.empty() || sides.size() > 3 || std::ranges::count(sides, std::optional<double>()) > 0) {
        refuse_launch(
            scene, line,
            fmt::format("'{}' is not a shape. Write XxY, or arithmetic on width, height, block.x and block.y, "
                        "such as ((width+15)/16, (height+15)/16).",
                        text));
    }
    sides.resize(3, 1.0);
    // A negative side becomes 0, which is refused by name.
    const auto side = [&](std::size_t axis) {
        return static_cast<std::uint32_t>(std::clamp<double>(*sides[axis], 0, UINT32_MAX));
    };
    return {side(0), side(1), side(2)};
}

Dim3 default_grid(const Scene& scene, const LaunchSpec& spec, Size size, Dim3 block) {
    const auto blocks = [](std::uint64_t pixels, std::uint64_t each) {
        return static_cast<std::uint32_t>(divide_up(pixels, std::max<std::uint64_t>(each, 1)));
    };
    const auto width = static_cast<std::uint64_t>(size.width);
    const auto height = static_cast<std::uint64_t>(size.height);
    if (scene.kind != Kind::kernel) {
        return {blocks(width, std::uint64_t{block.x} * static_cast<std::uint64_t>(scene.pixels_per_thread)),
                blocks(height, std::uint64_t{block.y} * block.z)};
    }
    if (spec.dimensions == 1 && block.y == 1) return {blocks(width * height, block.x)};
    return {blocks(width, block.x), blocks(height, block.y)};
}

Launch plan_launch(const Scene& scene, const LaunchSpec& spec, const Settings& settings, Size size) {
    Launch launch{.kernel = spec.kernel,
                  .line = spec.line > 0 ? spec.line : spec.kernel_line,
                  .paints = spec.paints(),
                  .arguments = spec.arguments};
    LaunchShape& shape = launch.shape;
    if (settings.block && (launch.paints || (spec.block.empty() && spec.dimensions == 2))) {
        shape.block = *settings.block;
    } else if (spec.block.empty()) {
        shape.block = spec.dimensions == 1 ? default_row_block : default_block;
    } else {
        shape.block = shape_from(spec.block, {size, default_block}, scene, launch.line);
    }
    const Variables variables{size, shape.block};
    launch.grid_expression = launch.paints && !settings.grid.empty() ? settings.grid : spec.grid;
    shape.grid = launch.grid_expression.empty() ? default_grid(scene, spec, size, shape.block)
                                                : shape_from(launch.grid_expression, variables, scene, launch.line);
    if (!spec.shared.empty()) shape.shared_bytes = shape_from(spec.shared, variables, scene, launch.line).x;
    for (Binding& argument : launch.arguments) {
        const auto set = settings.values.find(argument.name);
        if (argument.role == Binding::Role::expression && set != settings.values.end())
            argument.expression = set->second;
    }
    return launch;
}

}  // namespace

const Launch& Plan::painter() const {
    return *std::find_if(launches.rbegin(), launches.rend(), [](const Launch& launch) { return launch.paints; });
}

const std::string& Plan::picture_name() const {
    return std::ranges::find(painter().arguments, Binding::Role::picture, &Binding::role)->name;
}

Plan make_plan(const Scene& scene, const Settings& settings, Limits limits) {
    Plan plan{.size = settings.size.value_or(scene.size)};
    try {
        check_size(plan.size);
    } catch (const Error& error) {
        refuse_launch(scene, settings.size ? 0 : scene.launches.back().line, error.what());
    }
    if (scene.sizing == Sizing::square)
        plan.size.width = plan.size.height = std::min(plan.size.width, plan.size.height);
    for (const LaunchSpec& spec : scene.launches) {
        const Launch& launch = plan.launches.emplace_back(plan_launch(scene, spec, settings, plan.size));
        if (limits == Limits::enforced) check_launch(launch.shape, scene.source.name, launch.line);
    }
    for (const BufferSpec& buffer : scene.buffers) {
        const double count =
            evaluate(parse_expression(buffer.count), {plan.size, plan.painter().shape.block}).value_or(0);
        if (count < 1 || count * static_cast<double>(buffer.element_bytes) > max_buffer_bytes) {
            refuse_launch(
                scene, buffer.line,
                fmt::format(
                    "The buffer {} would have {:.0f} elements of {} bytes. It needs at least one, and at most 4 GiB.",
                    buffer.name, count, buffer.element_bytes));
        }
        plan.buffer_counts.push_back(static_cast<std::size_t>(count));
    }
    return plan;
}

double argument_value(const Binding& binding, Size size, const LaunchShape& shape) {
    return evaluate(parse_expression(binding.expression), {size, shape.block}).value_or(0);
}

}  // namespace wf::scene
