#include <algorithm>
#include <cmath>
#include <utility>

#include "trial/patterns.hpp"
#include "trial/questions.hpp"

namespace wf::trial {
namespace {

/// Larger than any picture that a kernel has written into it, so that only the kernel's own test stops its threads.
constexpr Size ample{8192, 8192};
/// The most that a filter leaves out along the edges.
constexpr std::int64_t widest_border = 16;

enum class Axis { x, y };

scene::Settings ample_grid(const scene::Scene& scene) {
    const bool in_line = scene.launches[main_launch_index(scene)].dimensions == 1;
    return {.size = ample, .grid = in_line ? "width * height / block.x" : "(width / block.x, height / block.y)"};
}

/// How many threads along the axis come before those that store nothing. Nothing if the last of them still stores.
std::optional<std::int64_t> threads_that_store(const Subject& subject, Dim3 grid, Axis axis) {
    const auto reach_of = [&](std::uint32_t block) -> std::optional<std::int64_t> {
        const auto sample = subject.sampler.take(
            subject.scene, ample_grid(subject.scene), Purpose::addresses,
            [&](const LaunchShape&) { return std::vector{axis == Axis::x ? Dim3{block, 0, 0} : Dim3{0, block, 0}}; });
        if (!sample || !sample->complete) return std::nullopt;
        std::int64_t reach = 0;
        for (const auto& [place, span] : sample->stores)
            reach = std::max(reach, (axis == Axis::x ? place.x : place.y) + 1);
        return reach;
    };
    std::uint32_t storing = 0;
    std::uint32_t idle = (axis == Axis::x ? grid.x : grid.y) - 1;
    if (reach_of(idle) != 0) return std::nullopt;
    while (idle - storing > 1) {
        const std::uint32_t middle = storing + (idle - storing) / 2;
        const auto reach = reach_of(middle);
        if (!reach) return std::nullopt;
        (*reach > 0 ? storing : idle) = middle;
    }
    return reach_of(storing);
}

void conclude_size(std::int64_t width, std::int64_t height, Origin origin, const Subject& subject,
                   scene::Observed& observed) {
    if (std::min(width, height) < least_side || std::max(width, height) > max_picture_side) return;
    const Size size{static_cast<int>(width), static_cast<int>(height)};
    const scene::Scene& scene = subject.scene;
    if (size == scene.size && origin <= scene.size_origin) return;
    // `2 * n * n` bytes may be a picture twice as wide as it is high.
    const bool fills_allocation =
        origin == Origin::observed &&
        size.area() * scene.format.element_bytes() * static_cast<std::size_t>(std::max(scene.format.channels, 1)) ==
            subject.open.allocated_bytes;
    if (subject.open.sides_known && size != Size{scene.size.height, scene.size.width} && !fills_allocation) return;
    observed.size = size;
    observed.size_origin = origin;
}

void size_of_rows(const Subject& subject, const Steps& steps, const LaunchShape& shape, scene::Observed& observed) {
    const Size taken = subject.scene.size;
    const bool is_taken = !subject.scene.size_is_default;
    const std::int64_t width = steps.row_length();
    // Rows as long as the grid are `gridDim`'s doing. Rows as long as the picture is high are a question of order.
    if (width < least_side || width == std::int64_t{shape.grid.x} * shape.block.x ||
        width == std::int64_t{shape.grid.y} * shape.block.y)
        return;
    if (is_taken && width == taken.height && width != taken.width && steps.x_counts_rows) return;
    if (subject.open.sides_known && width == taken.width) return;

    const auto columns = threads_that_store(subject, shape.grid, steps.x_counts_rows ? Axis::y : Axis::x);
    // Rows that overlap or have gaps are a mistake in the index, which the size must not hide.
    if (columns && (*columns > width || *columns + widest_border < width)) return;
    if (!columns && is_taken && width == taken.height && !subject.open.sides_known) return;

    const auto allocated = static_cast<std::int64_t>(subject.open.allocated_bytes);
    const auto rows = threads_that_store(subject, shape.grid, steps.x_counts_rows ? Axis::x : Axis::y);
    if (rows) {
        conclude_size(width, *rows + width - columns.value_or(width), Origin::observed, subject, observed);
    } else if (allocated > 0 && allocated % steps.row == 0) {
        conclude_size(width, allocated / steps.row, Origin::observed, subject, observed);
    } else if (!is_taken || width != taken.width) {
        conclude_size(width, width, Origin::guessed, subject, observed);
    }
}

void size_of_line(const Subject& subject, const Steps& steps, const LaunchShape& shape, scene::Observed& observed) {
    const std::int64_t allocated = static_cast<std::int64_t>(subject.open.allocated_bytes) / steps.pixel;
    const std::int64_t count = threads_that_store(subject, shape.grid, Axis::x).value_or(allocated);
    // A kernel that is told the number of pixels stops wherever we tell it to.
    if (std::cmp_equal(count, ample.area())) return;
    const auto root = static_cast<std::int64_t>(std::lround(std::sqrt(static_cast<double>(count))));
    if (root < least_side || root > max_picture_side) return;
    std::vector<std::int64_t> widths;
    for (std::int64_t width = root / 3; width <= root * 3; ++width) {
        if (count % width == 0) widths.push_back(width);
    }
    if (widths.empty()) return;

    scene::Settings settings = ample_grid(subject.scene);
    const int side = static_cast<int>(std::min<std::int64_t>(root + 1, max_picture_side));
    settings.size = Size{side, side};
    const auto sample = subject.sampler.take(subject.scene, settings, Purpose::values, [&](const LaunchShape& line) {
        return runs_of_blocks(line, {count / 2, count / 4}, 2 * widths.back());
    });
    const auto width = sample ? coherent_row(*sample, subject.scene.format.element, steps.pixel, widths) : std::nullopt;
    if (width) {
        conclude_size(*width, count / *width, Origin::observed, subject, observed);
    } else if (root * root == count && std::cmp_not_equal(count, subject.scene.size.area())) {
        conclude_size(root, root, Origin::guessed, subject, observed);
    }
}

}  // namespace

void observe_size(const Subject& subject, scene::Observed& observed) {
    if (!subject.open.size) return;
    const auto corner =
        subject.sampler.take(subject.scene, ample_grid(subject.scene), Purpose::addresses, corner_blocks);
    const auto steps = corner && corner->complete ? steps_of(corner->stores) : std::nullopt;
    if (!steps) return;
    // A thread that paints several pixels says nothing of how wide one is.
    const Span first = corner->stores.begin()->second;
    const auto element = static_cast<std::int64_t>(subject.scene.format.element_bytes());
    const std::int64_t channels = subject.scene.format.channels;
    const bool one_pixel = channels != 0 ? steps->pixel == channels * element
                                         : steps->pixel <= 4 * std::max<std::int64_t>(element, corner->store_bytes);
    if (!one_pixel || first.end - first.begin > steps->pixel) return;
    if (steps->row != 0) return size_of_rows(subject, *steps, corner->shape, observed);
    if (corner->shape.grid.y == 1) size_of_line(subject, *steps, corner->shape, observed);
}

void observe_margin(const Subject& subject, scene::Observed& observed) {
    const auto size = subject.open.size_with_margin;
    if (!size) return;
    const auto sample = subject.sampler.take(subject.scene, {}, Purpose::addresses, middle_blocks);
    const auto steps = sample ? steps_of(sample->stores) : std::nullopt;
    if (steps && steps->row != 0) {
        observed.has_margin = steps->row_length() == size->width;
    } else {
        // A host may allocate more than its kernel needs, but hardly less.
        observed.has_margin = size->width < subject.scene.size.width;
    }
}

}  // namespace wf::trial
