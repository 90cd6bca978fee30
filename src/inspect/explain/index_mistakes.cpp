#include "inspect/explain/index_mistakes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <utility>

#include "inspect/maps/footprint.hpp"

namespace wf::inspect::mistakes {
namespace {

using Meaning = LaunchArgument::Meaning;

const KernelLaunch& launch_of(const Evidence& evidence, const WriteMap& writes) {
    return evidence.sequence.launches[writes.pattern.launch];
}

int channels_of(const WriteMap& writes) { return writes.array.pixels ? writes.array.pixels->channels : 1; }

/// The source's own name for a length, or else the number: the argument that is known to be it, the only one that has
/// its value, or a constant that has.
std::string name_of_length(const Evidence& evidence, const WriteMap& writes, Meaning meaning, std::int64_t length) {
    const std::vector<LaunchArgument>& arguments = launch_of(evidence, writes).arguments;
    const auto equal = [&](const LaunchArgument& argument) { return argument.whole_number == length; };
    for (const LaunchArgument& argument : arguments)
        if (meaning != Meaning::none && argument.meaning == meaning && equal(argument)) return argument.name;
    if (!writes.array.pixels && std::ranges::count_if(arguments, equal) == 1)
        return std::ranges::find_if(arguments, equal)->name;
    std::string number = std::to_string(length);
    for (const auto& [name, value] : evidence.listing.main_file().constants())
        if (value == number) return name;
    return number;
}

std::string width_name(const Evidence& evidence, const WriteMap& writes) {
    return name_of_length(evidence, writes, Meaning::width, writes.size.width);
}

std::string guard_text(const Evidence& evidence, const WriteMap& writes, Footprint::Form form) {
    if (!writes.has_rows()) {
        const auto count = static_cast<std::int64_t>(writes.count);
        return fmt::format("if (i >= {}) return;", name_of_length(evidence, writes, Meaning::none, count));
    }
    const std::string width = width_name(evidence, writes);
    const std::string height = name_of_length(evidence, writes, Meaning::height, writes.size.height);
    return form == Footprint::Form::line ? fmt::format("if (i >= {} * {}) return;", width, height)
                                         : fmt::format("if (x >= {} || y >= {}) return;", width, height);
}

/// The last line of the kernel, up to its store, in which `words` stand; 0 if there is none.
int line_before_store(const Evidence& evidence, const WriteMap& writes, std::string_view words) {
    for (int line = writes.pattern.line; line >= launch_of(evidence, writes).kernel_line && line > 0; --line)
        if (spell(evidence.listing.main_file().line(line)).find(words) != std::string::npos) return line;
    return 0;
}

/// The distance in whole elements or else, in a picture, in channels.
std::string distance_text(const WriteMap& writes, std::int64_t bytes) {
    const auto size = static_cast<std::uint64_t>(std::abs(bytes));
    const std::size_t element = writes.array.element.bytes;
    if (size % element == 0) return counted(size / element, writes.noun());
    return counted(size / (element / channels_of(writes)), "channel");
}

std::optional<Explanation> missing_term(const WriteMap& writes, char axis) {
    const Dim3 block = writes.grid().shape.block;
    const Stride& stride = axis == 'x' ? writes.pattern.x : writes.pattern.y;
    const std::uint32_t block_extent = axis == 'x' ? block.x : block.y;
    const std::string fix =
        fmt::format("Give each thread a place of its own: {0} = blockIdx.{0} * blockDim.{0} + threadIdx.{0}.", axis);
    if (stride.block == 0)
        return Explanation{
            fmt::format("Every block along {0} writes the same {1}s: the index does not depend on blockIdx.{0}.", axis,
                        writes.noun()),
            fix};
    if (stride.thread == 0)
        return Explanation{fmt::format("The {1} threads along a block's {0} all write the same {2}: the index does "
                                       "not depend on threadIdx.{0}.",
                                       axis, block_extent, writes.noun()),
                           fix};
    if (!stride.thread || !stride.block || stride.overall || *stride.block % *stride.thread != 0) return std::nullopt;
    const std::int64_t factor = *stride.block / *stride.thread;
    // The threads of a 2D block may rightly be numbered straight through.
    if (factor <= 0 || factor > 1024 || std::cmp_equal(factor, block.count())) return std::nullopt;
    // So may each thread write several elements, a block's length apart.
    const std::uint64_t each = writes.pattern.bytes / writes.pattern.writers / writes.array.element.bytes;
    if (each > 1 && factor % block_extent == 0) return std::nullopt;
    return Explanation{fmt::format("The index multiplies blockIdx.{0} by {1}, but a block has {2} threads along {0}.",
                                   axis, factor, block_extent),
                       fix};
}

std::optional<Explanation> channel_factor(const Evidence& evidence, const WriteMap& writes) {
    if (!writes.array.pixels) return std::nullopt;
    const PixelFormat format = *writes.array.pixels;
    const std::int64_t pixel = writes.element_bytes();
    const std::int64_t step = writes.pattern.x.overall.value_or(0);
    const auto each = static_cast<std::int64_t>(writes.pattern.bytes / std::max(writes.pattern.writers, 1U));
    if (step > 0 && step < pixel && each > step)
        return Explanation{
            fmt::format("Neighbouring threads write {} apart, but a pixel takes {}: one for each channel.",
                        counted(static_cast<std::uint64_t>(step) / format.element_bytes(), "element"), format.channels),
            fmt::format("Multiply the index by the number of channels: {} * (y * {} + x).", format.channels,
                        width_name(evidence, writes))};
    if (format.channels > 1 && step == pixel * format.channels && each <= pixel)
        return Explanation{
            fmt::format("Neighbouring threads write {} pixels apart, though each element of the picture is already a "
                        "whole pixel.",
                        format.channels),
            fmt::format("Do not multiply the index by {}: the pixel is y * {} + x.", format.channels,
                        width_name(evidence, writes))};
    return std::nullopt;
}

/// x runs down the array, yet the grid suits one whose x runs across, perhaps but for being rounded down.
bool is_transposed(const Footprint& footprint, Dim3 block, Size size) {
    const auto covers = [&](Size wanted, Dim3 slack) {
        return footprint.width + slack.y > wanted.width && footprint.height + slack.x > wanted.height;
    };
    const Size turned{size.height, size.width};
    const Dim3 exactly{1, 1};
    return footprint.form == Footprint::Form::columns &&
           ((covers(turned, exactly) && !covers(size, exactly)) || (covers(turned, block) && !covers(size, block)));
}

std::string rounded_up(std::int64_t elements, std::int64_t block) {
    return fmt::format("({} + {}) / {} = {}", elements, block - 1, block, divide_up(elements, block));
}

/// `2,048 pixels`, or `1,000 elements of 'c'`.
std::string all_of(const WriteMap& writes, const std::string& amount) {
    return writes.array.pixels ? amount : fmt::format("{} of {}", amount, writes.whole());
}

}  // namespace

std::optional<Explanation> row_stride(const Evidence& evidence, const WriteMap& writes, bool exact) {
    const std::int64_t element = writes.element_bytes();
    const Size size = writes.size;
    const std::optional<std::int64_t> row = writes.pattern.y.overall;
    if (!writes.has_rows() || writes.pattern.x.overall != element || !row || *row % (element * size.width) == 0)
        return std::nullopt;
    // A 2D launch may rightly be numbered straight through, to be turned into x and y again or not to need them.
    if (evidence.accesses.unflattened.contains(writes.index) ||
        (exact && (!writes.array.pixels || evidence.reads_memory || writes.pattern.writers < size.area())))
        return std::nullopt;

    const LaunchShape& shape = writes.grid().shape;
    const std::string width = width_name(evidence, writes);
    const std::string distance = distance_text(writes, *row);
    Explanation mistake{
        writes.array.pixels
            ? fmt::format("Rows are written {} apart in a picture {} wide, so each is shifted against the one before "
                          "and the picture is sheared.",
                          distance, size.width)
            : fmt::format("Rows are written {} apart, but a row of {} has {}.", distance, writes.whole(), size.width),
        fmt::format("Take the width of {} as the length of a row: the {} is y * {} + x.", writes.whole(), writes.noun(),
                    width)};
    if (*row == element * shape.grid.x * shape.block.x) {
        mistake.cause += fmt::format(" That is gridDim.x * blockDim.x = {} * {}, which counts threads, not {}s.",
                                     shape.grid.x, shape.block.x, writes.noun());
        mistake.fix_line = line_before_store(evidence, writes, "gridDim.x");
        mistake.fix = fmt::format("A row is as long as {} is wide: use {} in place of gridDim.x * blockDim.x.",
                                  writes.whole(), width);
    } else if (*row == element * size.height) {
        mistake.cause += writes.array.pixels ? " That is the picture's height." : " The index uses its number of rows.";
    } else if (*row * channels_of(writes) == element * size.width) {
        mistake.cause += fmt::format(" Only x is multiplied by the {} channels.", channels_of(writes));
        mistake.fix = fmt::format("Multiply the whole index: {} * (y * {} + x).", channels_of(writes), width);
    }
    return mistake;
}

std::optional<Explanation> index_term(const Evidence& evidence, const WriteMap& writes) {
    const WritePattern& pattern = writes.pattern;
    if (auto mistake = channel_factor(evidence, writes)) return mistake;
    if (pattern.x.block == 0 && pattern.y.block == 0)
        return Explanation{fmt::format("All {} blocks write the same tile: the index does not depend on blockIdx.",
                                       writes.grid().blocks()),
                           "Add the block's offset: x = blockIdx.x * blockDim.x + threadIdx.x, and y likewise."};
    if (const auto footprint = find_footprint(writes);
        footprint && is_transposed(*footprint, writes.grid().shape.block, writes.size))
        return Explanation{
            fmt::format("x and y are swapped in the index: it moves on a whole row for each x, and one {} for each y.",
                        writes.noun()),
            fmt::format("If x is the column, as the grid has it, the {} is y * {} + x. (Only if x is meant as the "
                        "row, swap the grid's x and y instead.)",
                        writes.noun(), width_name(evidence, writes))};
    if (auto mistake = missing_term(writes, 'x')) return mistake;
    return pattern.x.overall || pattern.y.thread == 0 ? missing_term(writes, 'y') : std::nullopt;
}

std::optional<Explanation> flat_launch(const Evidence& evidence, const WriteMap& writes) {
    const KernelLaunch& launch = launch_of(evidence, writes);
    const Size size = writes.size;
    // With no guard, the last block's spare threads run on into the next row.
    const std::size_t top_row = std::min(writes.writers.size(), std::size_t{launch.shape.block.x} + size.width);
    if (!writes.has_rows() || launch.shape.grid.y * launch.shape.block.y > 1 || size.height == 1 || !evidence.uses_y ||
        !std::ranges::all_of(std::span(writes.writers).subspan(top_row),
                             [](ThreadId writer) { return writer == no_thread; }))
        return std::nullopt;
    return Explanation{
        fmt::format("The kernel takes its row from y, but the launch is a single row of {}, so threadIdx.y and "
                    "blockIdx.y are always 0.",
                    counted(writes.grid().threads(), "thread")),
        fmt::format(
            "Give the block and the grid two dimensions, each as a dim3: with blocks of 16 x 16, {} by {} blocks.",
            rounded_up(size.width, 16), rounded_up(size.height, 16)),
        launch.line};
}

std::optional<Explanation> short_grid(const Evidence& evidence, const WriteMap& writes) {
    const std::optional<Footprint> footprint = find_footprint(writes);
    if (!footprint) return std::nullopt;
    const Size size = writes.size;
    const KernelLaunch& launch = launch_of(evidence, writes);
    const bool turned = footprint->form == Footprint::Form::columns;
    const Dim3 grid = launch.shape.grid;
    const std::int64_t block_width = footprint->width / (turned ? grid.y : grid.x);
    const std::int64_t block_height = footprint->height / (turned ? grid.x : grid.y);
    const std::string guard = line_before_store(evidence, writes, "if") != 0
                                  ? ""
                                  : fmt::format(" Then send the spare threads away, before line {}: {}",
                                                writes.pattern.line, guard_text(evidence, writes, footprint->form));
    Explanation mistake{.fix_line = launch.line};
    if (footprint->form == Footprint::Form::line) {
        const std::size_t count = writes.count;
        if (std::cmp_greater_equal(footprint->width, count)) return std::nullopt;
        mistake.cause = fmt::format("The grid covers {} of {}.", fmt::group_digits(footprint->width),
                                    all_of(writes, counted(count, writes.noun())));
        mistake.fix = fmt::format("Round the grid up: {} blocks.{}",
                                  rounded_up(static_cast<std::int64_t>(count), block_width), guard);
        return mistake;
    }
    if (footprint->width >= size.width && footprint->height >= size.height) return std::nullopt;
    mistake.cause = writes.array.pixels
                        ? fmt::format("The grid covers {} x {} of {} x {} pixels.", footprint->width, footprint->height,
                                      size.width, size.height)
                        : fmt::format("The grid covers {} columns and {} rows, but {} has {} and {}.", footprint->width,
                                      footprint->height, writes.whole(), size.width, size.height);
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
    mistake.fix += guard;
    return mistake;
}

std::optional<Explanation> missing_guard(const Evidence& evidence, const WriteMap& writes) {
    const std::optional<Footprint> footprint = find_footprint(writes);
    if (!footprint || !footprint->overhangs(writes)) return std::nullopt;
    const Size size = writes.size;
    const bool picture = writes.array.pixels.has_value();
    const std::string cover =
        footprint->form == Footprint::Form::line
            ? fmt::format("{}{} {}", counted(static_cast<std::uint64_t>(footprint->width), writes.noun()),
                          picture ? " for a picture of" : ", but " + writes.whole() + " has",
                          fmt::group_digits(writes.count))
        : picture ? fmt::format("{} x {} for a picture of {} x {}", footprint->width, footprint->height, size.width,
                                size.height)
                  : fmt::format("{} columns and {} rows, but {} has {} and {}", footprint->width, footprint->height,
                                writes.whole(), size.width, size.height);
    const std::string_view fault = writes.pattern.writers == writes.grid().threads() ? "the spare threads carry on"
                                                                                     : "not all the spare threads stop";
    return Explanation{fmt::format("The grid covers {}, and {}.", cover, fault),
                       fmt::format("Let them leave first: {}", guard_text(evidence, writes, footprint->form))};
}

}  // namespace wf::inspect::mistakes
