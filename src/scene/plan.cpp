#include "scene/plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <climits>
#include <cmath>
#include <utility>

#include "core/text.hpp"
#include "scene/expression.hpp"
#include "scene/recorded.hpp"

namespace wf::scene {
namespace {

/// Throws an Error if the array is not one that every card can keep as that texture.
Texture sized_for(Texture texture, const Array& array) {
    const auto dimensions = static_cast<std::size_t>(texture.dimensions);
    if (dimensions != 0 && dimensions != array.shape.size()) {
        throw Error(fmt::format("{0} is fetched with tex{1}D, so it needs {2}, as in // @buffer {0}{3} init=random.",
                                array.name, dimensions, counted(dimensions, "extent"),
                                std::string_view("[16][16][16]").substr(0, 4 * dimensions)));
    }
    const std::size_t longest = std::array<std::size_t, 4>{1 << 27, 131'072, 65'536, 16'384}.at(dimensions);
    std::vector<std::size_t> sides = dimensions == 0 ? std::vector{array.count()} : array.shape;
    if (std::ranges::max(sides) > longest)
        throw Error(fmt::format("{} is too large for its kind of texture, whose sides have at most {}.", array.name,
                                counted(longest, "texel")));
    std::ranges::reverse(sides);
    sides.resize(3, 1);
    texture.size = {static_cast<std::uint32_t>(sides[0]), static_cast<std::uint32_t>(sides[1]),
                    static_cast<std::uint32_t>(sides[2])};
    texture.pitch = texture.row_bytes();
    return texture;
}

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
            fmt::format("'{}' is not a shape. Write XxY, or arithmetic on width, height, block.x and the @set names, "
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

NamedNumbers numbers_of(const Scene& scene, const Settings& settings) {
    NamedNumbers numbers = scene.named_constants;
    for (const Control& control : scene.controls) {
        const bool names_side = scene.has_picture && (control.name == "width" || control.name == "height");
        if (control.initial.size() == 1 && !names_side) numbers[control.name] = value_of(control, settings)[0];
    }
    return numbers;
}

/// Makes a plan in the order in which its parts depend on each other: the size, the arrays, and then the launches.
class Planner {
  public:
    Planner(const Scene& scene, const Settings& settings)
        : scene_(scene),
          settings_(settings),
          plan_{.numbers = numbers_of(scene, settings),
                .main_index = main_launch_index(scene),
                .shuffle = shuffle_of(scene, settings)} {}

    Plan plan(Limits limits) {
        settle_size();
        for (const BufferSpec& buffer : scene_.buffers) plan_.arrays.push_back(array_of(buffer));
        if (scene_.recorded) plan_.arrays = scene_.recorded->arrays;
        for (const LaunchSpec& spec : scene_.launches) {
            const Launch& launch = plan_.launches.emplace_back(launch_of(spec));
            if (limits == Limits::enforced) check_launch(launch.shape, scene_.source.name, launch.line);
        }
        return std::move(plan_);
    }

  private:
    static int line_of(const LaunchSpec& spec) { return spec.line > 0 ? spec.line : spec.kernel_line; }
    Variables variables(Dim3 block) const { return {plan_.size, block, &plan_.numbers}; }

    void take_size_of_image() {
        const std::filesystem::path& image = settings_.image.empty() ? scene_.image : settings_.image;
        if (!scene_.uses_image || !scene_.size_is_default || image.empty()) return;
        plan_.size = image_size(image);
    }

    /// The picture follows a width or a height that is set, since the kernel would otherwise paint another shape.
    void take_set_side(const Binding& argument) {
        for (const Binding& member : argument.members) take_set_side(member);
        const std::string* const set = set_value_of(argument);
        if (set == nullptr || is_real(argument.scalar)) return;
        const auto side =
            static_cast<int>(std::clamp(evaluate(parse_expression(*set), {plan_.size}).value_or(0), 0.0, 1e9));
        const bool is_width = argument.role == Binding::Role::width;
        if (is_width) plan_.size.width = side;
        if (argument.role == Binding::Role::height || (is_width && scene_.sizing == Sizing::square))
            plan_.size.height = side;
    }

    /// What `--set` gives an argument that is no control; null if nothing.
    const std::string* set_value_of(const Binding& argument) const {
        const auto set = settings_.values.find(argument.name);
        const bool applies = set != settings_.values.end() && is_worked_out(scene_, argument.name);
        return applies && !argument.is_pointer() && argument.role != Binding::Role::controls ? &set->second : nullptr;
    }

    void settle_size() {
        plan_.size = scene_.size;
        plan_.size_origin = scene_.size_origin;
        if (!scene_.takes_size()) {
            if (scene_.buffers.empty()) return;
            const std::vector<std::size_t> shape = extents_of(scene_.buffers[scene_.first_output]);
            const auto side = [](std::size_t length) {
                return static_cast<int>(std::min<std::size_t>(length, INT_MAX));
            };
            plan_.size = {side(shape.back()), shape.size() > 1 ? side(shape[shape.size() - 2]) : 1};
            return;
        }
        if (settings_.size) {
            plan_.size = *settings_.size;
            plan_.size_origin = Origin::stated;
        } else {
            take_size_of_image();
            for (const Binding& argument : scene_.launches[plan_.main_index].arguments) take_set_side(argument);
        }
        try {
            check_size(plan_.size);
        } catch (const Error& error) {
            refuse_launch(scene_, settings_.size ? 0 : scene_.launches.back().line, error.what());
        }
        if (scene_.sizing == Sizing::square)
            plan_.size.width = plan_.size.height = std::min(plan_.size.width, plan_.size.height);
    }

    std::vector<std::size_t> extents_of(const BufferSpec& buffer) const {
        const Variables known = variables(block_of(scene_.launches[plan_.main_index]));
        std::vector<double> extents;
        double count = 1;
        for (const std::string& text : buffer.shape) {
            const auto extent = evaluate(parse_expression(text), known);
            if (!extent || *extent < 1) {
                refuse_launch(scene_, buffer.line,
                              fmt::format("The buffer {} needs at least one element in each dimension, but [{}] {}.",
                                          buffer.array_name, text,
                                          extent ? fmt::format("is {}", *extent + 0.0) : "is not a number"));
            }
            count *= extents.emplace_back(std::trunc(*extent));
        }
        if (count * static_cast<double>(buffer.element.bytes) > max_buffer_bytes) {
            refuse_launch(scene_, buffer.line,
                          fmt::format("The buffer {} would have {:.0f} elements of {} bytes, and the limit is 4 GiB.",
                                      buffer.array_name, count, buffer.element.bytes));
        }
        std::vector<std::size_t> shape(extents.size());
        std::ranges::transform(extents, shape.begin(), [](double extent) { return static_cast<std::size_t>(extent); });
        return shape;
    }

    Array array_of(const BufferSpec& buffer) const {
        Array array{.name = buffer.array_name, .element = buffer.element, .shape = extents_of(buffer)};
        if (buffer.use == BufferSpec::Use::image && buffer.format.channels != 0)
            array = Array::picture(buffer.array_name,
                                   {static_cast<int>(array.shape[1]), static_cast<int>(array.shape[0])}, buffer.format);
        array.shape_origin = buffer.shape_origin;
        if (scene_.has_picture && buffer.is_per_pixel())
            array.shape_origin = std::min(array.shape_origin, plan_.size_origin);
        array.format_origin = buffer.format_origin;
        array.output = buffer.output;
        try {
            check_contents(buffer.contents, array);
            if (buffer.texture) array.placement.texture = sized_for(*buffer.texture, array);
        } catch (const Error& error) {
            refuse_launch(scene_, buffer.line, error.what());
        }
        return array;
    }

    bool takes_block(const LaunchSpec& spec) const {
        return settings_.block && !scene_.recorded && (spec.adjustable || (spec.block.empty() && spec.dimensions == 2));
    }

    Dim3 block_of(const LaunchSpec& spec) const {
        if (takes_block(spec)) return *settings_.block;
        if (!spec.block.empty()) return shape_from(spec.block, variables(default_block), scene_, line_of(spec));
        return usual_block(spec);
    }

    Dim3 default_grid(const LaunchSpec& spec, Dim3 block) const {
        const auto blocks = [](std::uint64_t elements, std::uint64_t each) {
            const std::uint64_t needed = divide_up(elements, std::max<std::uint64_t>(each, 1));
            return static_cast<std::uint32_t>(std::min<std::uint64_t>(needed, UINT32_MAX));
        };
        std::vector<std::size_t> shape{static_cast<std::size_t>(plan_.size.height),
                                       static_cast<std::size_t>(plan_.size.width)};
        if (!scene_.has_picture) shape = spec.covered ? plan_.arrays[*spec.covered].shape : std::vector<std::size_t>();
        shape.insert(shape.begin(), 3 - shape.size(), 1);
        const std::size_t depth = shape[0];
        const std::size_t height = shape[1];
        const std::size_t width = shape[2];
        if (scene_.kind != Kind::kernel) {
            return {blocks(width, std::uint64_t{block.x} * static_cast<std::uint64_t>(scene_.pixels_per_thread)),
                    blocks(height, std::uint64_t{block.y} * block.z)};
        }
        if (spec.dimensions == 1 && block.y == 1) return {blocks(width * height * depth, block.x)};
        return {blocks(width, block.x), blocks(height, block.y), spec.dimensions == 3 ? blocks(depth, block.z) : 1};
    }

    void apply_values(Binding& argument) const {
        for (Binding& member : argument.members) apply_values(member);
        if (!argument.slots.empty() || !argument.members.empty())
            argument.origin = origin_of_parts(argument, scene_, settings_);
        const std::string* const set = set_value_of(argument);
        if (set == nullptr) return;
        argument.origin = Origin::stated;
        const bool is_side = argument.role == Binding::Role::width || argument.role == Binding::Role::height;
        if (is_side && !settings_.size && !is_real(argument.scalar) && scene_.takes_size()) return;
        argument.role = Binding::Role::expression;
        argument.expression = *set;
    }

    Launch launch_of(const LaunchSpec& spec) const {
        const bool takes_grid = spec.adjustable && !settings_.grid.empty();
        Launch launch{.kernel = spec.kernel,
                      .shape = {.block = block_of(spec)},
                      .block_origin = takes_block(spec) ? Origin::stated : spec.block_origin,
                      .grid_origin = takes_grid ? Origin::stated : spec.grid_origin,
                      .line = line_of(spec),
                      .grid_expression = takes_grid ? settings_.grid : spec.grid,
                      .paints = spec.paints(),
                      .arguments = spec.arguments};
        LaunchShape& shape = launch.shape;
        const Variables known = variables(shape.block);
        shape.grid = launch.grid_expression.empty() ? default_grid(spec, shape.block)
                                                    : shape_from(launch.grid_expression, known, scene_, launch.line);
        if (!spec.shared.empty()) shape.shared_bytes = shape_from(spec.shared, known, scene_, launch.line).x;
        for (Binding& argument : launch.arguments) apply_values(argument);
        return launch;
    }

    const Scene& scene_;
    const Settings& settings_;
    Plan plan_;
};

}  // namespace

Plan make_plan(const Scene& scene, const Settings& settings, Limits limits) {
    return Planner(scene, settings).plan(limits);
}

double argument_value(const Binding& binding, const Plan& plan, const LaunchShape& shape) {
    return evaluate(parse_expression(binding.expression), {plan.size, shape.block, &plan.numbers}).value_or(0);
}

}  // namespace wf::scene
