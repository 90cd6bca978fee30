#include "inspect/explain/index_mistakes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "inspect/maps/footprint.hpp"

namespace wf::inspect::mistakes {
namespace {

using Role = scene::Binding::Role;

const scene::Launch& painter_of(const Evidence& evidence) {
    return evidence.plan.launches[evidence.writes.pattern.launch];
}

std::int64_t pixel_bytes(const Evidence& evidence) {
    return static_cast<std::int64_t>(evidence.writes.layout.format.bytes());
}

/// The kernel's own name for the width or the height, or else the number.
std::string side_name(const Evidence& evidence, Role role) {
    const auto& arguments = painter_of(evidence).arguments;
    if (const auto found = std::ranges::find(arguments, role, &scene::Binding::role); found != arguments.end())
        return found->name;
    std::string number = std::to_string(role == Role::width ? evidence.plan.size.width : evidence.plan.size.height);
    for (const auto& [name, value] : evidence.listing.scene_file().constants())
        if (value == number) return name;
    return number;
}

std::string guard_text(const Evidence& evidence, Footprint::Form form) {
    const std::string width = side_name(evidence, Role::width);
    const std::string height = side_name(evidence, Role::height);
    return form == Footprint::Form::line ? fmt::format("if (i >= {} * {}) return;", width, height)
                                         : fmt::format("if (x >= {} || y >= {}) return;", width, height);
}

/// The last line of the kernel, up to its store, in which `words` stand; 0 if there is none.
int line_before_store(const Evidence& evidence, std::string_view words) {
    const WritePattern& pattern = evidence.writes.pattern;
    for (int line = pattern.line; line >= evidence.scene.launches[pattern.launch].kernel_line && line > 0; --line)
        if (spell(evidence.listing.scene_file().line(line)).find(words) != std::string::npos) return line;
    return 0;
}

std::string distance_text(const Evidence& evidence, std::int64_t bytes) {
    const auto size = static_cast<std::uint64_t>(std::abs(bytes));
    const auto pixel = static_cast<std::uint64_t>(pixel_bytes(evidence));
    return size % pixel == 0 ? counted(size / pixel, "pixel") : counted(size, "byte");
}

std::optional<Explanation> missing_term(const Stride& stride, char axis, Dim3 block) {
    const std::uint32_t block_extent = axis == 'x' ? block.x : block.y;
    const std::string fix =
        fmt::format("Give each thread a place of its own: {0} = blockIdx.{0} * blockDim.{0} + threadIdx.{0}.", axis);
    if (stride.block == 0)
        return Explanation{
            fmt::format("Every block along {0} paints the same pixels: the index does not depend on blockIdx.{0}.",
                        axis),
            fix};
    if (stride.thread == 0)
        return Explanation{fmt::format("The {1} threads along a block's {0} all paint the same pixel: the index does "
                                       "not depend on threadIdx.{0}.",
                                       axis, block_extent),
                           fix};
    if (!stride.thread || !stride.block || stride.overall || *stride.block % *stride.thread != 0) return std::nullopt;
    const std::int64_t factor = *stride.block / *stride.thread;
    // The threads of a 2D block may rightly be numbered straight through.
    if (factor <= 0 || factor > 1024 || std::cmp_equal(factor, block.count())) return std::nullopt;
    return Explanation{fmt::format("The index multiplies blockIdx.{0} by {1}, but a block has {2} threads along {0}.",
                                   axis, factor, block_extent),
                       fix};
}

/// x runs down the picture, yet the grid suits a picture whose x runs across, perhaps but for being rounded down.
bool is_transposed(const Footprint& footprint, Dim3 block, Size size) {
    const auto covers = [&](Size wanted, Dim3 slack) {
        return footprint.width + slack.y > wanted.width && footprint.height + slack.x > wanted.height;
    };
    const Size turned{size.height, size.width};
    const Dim3 exactly{1, 1};
    return footprint.form == Footprint::Form::columns &&
           ((covers(turned, exactly) && !covers(size, exactly)) || (covers(turned, block) && !covers(size, block)));
}

std::string rounded_up(std::int64_t pixels, std::int64_t block) {
    return fmt::format("({} + {}) / {} = {}", pixels, block - 1, block, divide_up(pixels, block));
}

}  // namespace

std::optional<Explanation> row_stride(const Evidence& evidence) {
    const WriteMap& writes = evidence.writes;
    const std::int64_t pixel = pixel_bytes(evidence);
    const Size size = evidence.plan.size;
    const std::optional<std::int64_t> row = writes.pattern.y.overall;
    if (writes.pattern.x.overall != pixel || !row || *row % (pixel * size.width) == 0) return std::nullopt;
    // A 2D launch may rightly be numbered straight through, to be turned into x and y again or not to need them.
    const bool exact = evidence.accesses.out_of_bounds.threads.count() == 0 &&
                       evidence.conflicts.overwritten_pixels.count() == 0 &&
                       std::ranges::count(writes.writers, no_thread) == 0;
    if (evidence.accesses.unflattens_index ||
        (exact && (evidence.reads_memory || writes.pattern.writers < size.area())))
        return std::nullopt;

    const LaunchShape& shape = writes.grid().shape;
    Explanation mistake{fmt::format("Rows are written {} apart in a picture {} wide, so each is shifted against the "
                                    "one before and the picture is sheared.",
                                    distance_text(evidence, *row), size.width),
                        fmt::format("Take the picture's width as the length of a row: the pixel is y * {} + x.",
                                    side_name(evidence, Role::width))};
    if (*row == pixel * shape.grid.x * shape.block.x) {
        mistake.cause += fmt::format(" That is gridDim.x * blockDim.x = {} * {}, which counts threads, not pixels.",
                                     shape.grid.x, shape.block.x);
        mistake.fix_line = line_before_store(evidence, "gridDim.x");
        mistake.fix = fmt::format("A row is as long as the picture is wide: use {} in place of gridDim.x * blockDim.x.",
                                  side_name(evidence, Role::width));
    } else if (*row == pixel * size.height) {
        mistake.cause += " That is the picture's height.";
    } else if (*row * static_cast<std::int64_t>(writes.layout.format.channels) == pixel * size.width) {
        mistake.cause += fmt::format(" Only x is multiplied by the {} channels.", writes.layout.format.channels);
        mistake.fix = fmt::format("Multiply the whole index: {} * (y * {} + x).", writes.layout.format.channels,
                                  side_name(evidence, Role::width));
    }
    return mistake;
}

std::optional<Explanation> index_term(const Evidence& evidence) {
    const WritePattern& pattern = evidence.writes.pattern;
    const PixelFormat format = evidence.writes.layout.format;
    const std::int64_t pixel = pixel_bytes(evidence);
    const std::string width = side_name(evidence, Role::width);
    const std::int64_t step = pattern.x.overall.value_or(0);
    const auto each = static_cast<std::int64_t>(pattern.bytes / std::max(pattern.writers, 1U));
    if (step > 0 && step < pixel && each > step)
        return Explanation{
            fmt::format("Neighbouring threads write {} apart, but a pixel takes {}: one for each channel.",
                        counted(static_cast<std::uint64_t>(step) / format.element_bytes(), "element"), format.channels),
            fmt::format("Multiply the index by the number of channels: {} * (y * {} + x).", format.channels, width)};
    if (format.channels > 1 && step == pixel * format.channels && each <= pixel)
        return Explanation{
            fmt::format("Neighbouring threads write {} pixels apart, though each element of the picture is already a "
                        "whole pixel.",
                        format.channels),
            fmt::format("Do not multiply the index by {}: the pixel is y * {} + x.", format.channels, width)};
    const Dim3 block = evidence.writes.grid().shape.block;
    if (pattern.x.block == 0 && pattern.y.block == 0)
        return Explanation{fmt::format("All {} blocks paint the same tile: the index does not depend on blockIdx.",
                                       evidence.writes.grid().blocks()),
                           "Add the block's offset: x = blockIdx.x * blockDim.x + threadIdx.x, and y likewise."};
    if (const auto footprint = find_footprint(evidence.writes);
        footprint && is_transposed(*footprint, block, evidence.plan.size))
        return Explanation{
            "x and y are swapped in the index: it moves on a whole row for each x, and one pixel for each y.",
            fmt::format("If x is the column, as the grid has it, the pixel is y * {} + x. (Only if x is meant as the "
                        "row, swap the grid's x and y instead.)",
                        width)};
    if (auto mistake = missing_term(pattern.x, 'x', block)) return mistake;
    return pattern.x.overall || pattern.y.thread == 0 ? missing_term(pattern.y, 'y', block) : std::nullopt;
}

std::optional<Explanation> flat_launch(const Evidence& evidence) {
    const scene::Launch& launch = painter_of(evidence);
    const Size size = evidence.plan.size;
    const std::vector<ThreadId>& writers = evidence.writes.writers;
    // With no guard, the last block's spare threads run on into the next row.
    const std::size_t top_row = std::min(writers.size(), std::size_t{launch.shape.block.x} + size.width);
    if (launch.shape.grid.y * launch.shape.block.y > 1 || size.height == 1 || !evidence.uses_y ||
        !std::ranges::all_of(std::span(writers).subspan(top_row), [](ThreadId writer) { return writer == no_thread; }))
        return std::nullopt;
    return Explanation{
        fmt::format("The kernel takes its row from y, but the launch is a single row of {}, so threadIdx.y and "
                    "blockIdx.y are always 0.",
                    counted(evidence.writes.grid().threads(), "thread")),
        fmt::format(
            "Give the block and the grid two dimensions, each as a dim3: with blocks of 16 x 16, {} by {} blocks.",
            rounded_up(size.width, 16), rounded_up(size.height, 16)),
        launch.line};
}

std::optional<Explanation> short_grid(const Evidence& evidence) {
    const std::optional<Footprint> footprint = find_footprint(evidence.writes);
    if (!footprint) return std::nullopt;
    const Size size = evidence.plan.size;
    const scene::Launch& launch = painter_of(evidence);
    const bool turned = footprint->form == Footprint::Form::columns;
    const Dim3 grid = launch.shape.grid;
    const std::int64_t block_width = footprint->width / (turned ? grid.y : grid.x);
    const std::int64_t block_height = footprint->height / (turned ? grid.x : grid.y);
    const std::string guard = fmt::format(" Then send the spare threads away, before line {}: {}",
                                          evidence.writes.pattern.line, guard_text(evidence, footprint->form));
    const bool guarded = line_before_store(evidence, "if") != 0;
    Explanation mistake{.fix_line = launch.line};
    if (footprint->form == Footprint::Form::line) {
        const auto area = static_cast<std::int64_t>(size.area());
        if (footprint->width >= area) return std::nullopt;
        mistake.cause = fmt::format("The grid covers {} of {}.", fmt::group_digits(footprint->width),
                                    counted(size.area(), "pixel"));
        mistake.fix =
            fmt::format("Round the grid up: {} blocks.{}", rounded_up(area, block_width), guarded ? "" : guard);
        return mistake;
    }
    if (footprint->width >= size.width && footprint->height >= size.height) return std::nullopt;
    mistake.cause = fmt::format("The grid covers {} x {} of {} x {} pixels.", footprint->width, footprint->height,
                                size.width, size.height);
    std::array needed{rounded_up(size.width, block_width), rounded_up(size.height, block_height)};
    if (turned) std::swap(needed[0], needed[1]);
    const std::int64_t across = footprint->width / block_width;
    const std::int64_t down = footprint->height / block_height;
    if (across * block_width + block_width > size.width && down * block_height + block_height > size.height) {
        mistake.cause += " The size divided by the block was rounded down.";
        mistake.fix = fmt::format("Round the grid up: {} by {} blocks.", needed[0], needed[1]);
    } else if (down * block_width + block_width > size.width && across * block_height + block_height > size.height) {
        mistake.cause += fmt::format(" Its axes are swapped: gridDim.x must count {}.",
                                     turned ? "down the rows" : "across the columns");
        mistake.fix = fmt::format("Swap them: {} by {} blocks.", needed[0], needed[1]);
    } else {
        mistake.fix = fmt::format("Launch enough blocks: {} by {}.", needed[0], needed[1]);
    }
    if (!guarded) mistake.fix += guard;
    return mistake;
}

std::optional<Explanation> missing_guard(const Evidence& evidence) {
    const std::optional<Footprint> footprint = find_footprint(evidence.writes);
    const Size size = evidence.plan.size;
    if (!footprint || !footprint->overhangs(size)) return std::nullopt;
    const std::string fix = fmt::format("Let them leave first: {}", guard_text(evidence, footprint->form));
    const std::string_view fault = evidence.writes.pattern.writers == evidence.writes.grid().threads()
                                       ? "the spare threads carry on"
                                       : "not all the spare threads stop";
    if (footprint->form == Footprint::Form::line)
        return Explanation{fmt::format("The grid covers {} for a picture of {}, and {}.",
                                       counted(static_cast<std::uint64_t>(footprint->width), "pixel"),
                                       fmt::group_digits(size.area()), fault),
                           fix};
    return Explanation{fmt::format("The grid covers {} x {} for a picture of {} x {}, and {}.", footprint->width,
                                   footprint->height, size.width, size.height, fault),
                       fix};
}

}  // namespace wf::inspect::mistakes
