#include "inspect/explain/index_mistakes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <utility>

#include "inspect/explain/index_names.hpp"
#include "inspect/maps/footprint.hpp"

namespace wf::inspect::mistakes {
namespace {

const KernelLaunch& launch_of(const Evidence& evidence, const WriteMap& writes) {
    return evidence.sequence.launches[writes.pattern.launch];
}

int channels_of(const WriteMap& writes) { return writes.array.pixels ? writes.array.pixels->channels : 1; }

IndexProposer proposer_for(const Evidence& evidence, const WriteMap& writes) {
    return index_proposer(evidence.listing.main_file(), launch_of(evidence, writes), writes.array, writes.pattern.line);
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

std::optional<Explanation> missing_term(const Evidence& evidence, const WriteMap& writes, char axis) {
    const Dim3 block = writes.grid().shape.block;
    const Stride& stride = axis == 'x' ? writes.pattern.x : writes.pattern.y;
    const std::uint32_t block_extent = axis == 'x' ? block.x : block.y;
    const auto explained = [&](std::string cause) {
        return Explanation{
            .cause = std::move(cause),
            .fix = fmt::format("A thread's own place along {0} is blockIdx.{0} * blockDim.{0} + threadIdx.{0}.", axis),
            .proposals = proposer_for(evidence, writes).own_place(std::string(1, axis)),
            .particular_launch = true};
    };
    if (stride.block == 0)
        return explained(
            fmt::format("Every block along {0} writes the same {1}s: the index does not depend on blockIdx.{0}.", axis,
                        writes.noun()));
    if (stride.thread == 0)
        return explained(fmt::format(
            "The {1} threads along a block's {0} all write the same {2}: the index does not depend on threadIdx.{0}.",
            axis, block_extent, writes.noun()));
    if (!stride.thread || !stride.block || stride.overall || *stride.block % *stride.thread != 0) return std::nullopt;
    const std::int64_t factor = *stride.block / *stride.thread;
    // The threads of a 2D block may rightly be numbered straight through.
    if (factor <= 0 || factor > 1024 || std::cmp_equal(factor, block.count())) return std::nullopt;
    // So may each thread write several elements, a block's length apart.
    const std::uint64_t each = writes.pattern.bytes / writes.pattern.writers / writes.array.element.bytes;
    if (each > 1 && factor % block_extent == 0) return std::nullopt;
    // And blocks may overlap, if only their inner threads store.
    if (std::cmp_less(factor, block_extent) && !evidence.conflicts.overwrites.contains(writes.index))
        return std::nullopt;
    return explained(fmt::format("The index multiplies blockIdx.{0} by {1}, but a block has {2} threads along {0}.",
                                 axis, factor, block_extent));
}

std::optional<Explanation> channel_factor(const Evidence& evidence, const WriteMap& writes) {
    if (!writes.array.pixels) return std::nullopt;
    const PixelFormat format = *writes.array.pixels;
    const std::int64_t pixel = writes.element_bytes();
    const std::int64_t step = writes.pattern.x.overall.value_or(0);
    const auto each = static_cast<std::int64_t>(writes.pattern.bytes / std::max(writes.pattern.writers, 1U));
    const IndexProposer proposer = proposer_for(evidence, writes);
    if (step > 0 && step < pixel && each > step)
        return Explanation{
            .cause = fmt::format("Neighbouring threads write {} apart, but a pixel takes {}: one for each channel.",
                                 counted(static_cast<std::uint64_t>(step) / format.element_bytes(), "element"),
                                 format.channels),
            .fix = fmt::format("Multiply the index by the number of channels: {} * ({}).", format.channels,
                               proposer.index_text()),
            .proposals = proposer.times_channels(format.channels),
            .slip = true};
    if (format.channels > 1 && step == pixel * format.channels && each <= pixel)
        return Explanation{
            fmt::format("Neighbouring threads write {} pixels apart, though each element of the picture is already a "
                        "whole pixel.",
                        format.channels),
            fmt::format("Do not multiply the index by {}: the pixel is {}.", format.channels, proposer.index_text())};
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

/// The grid that covers the array with blocks of those many elements: alone, and then with each guard.
std::vector<Proposal> larger_grids(const Evidence& evidence, const WriteMap& writes, Footprint::Form form, Dim3 covered,
                                   const std::string& fix) {
    const auto blocks = [](std::size_t length, std::uint32_t each) {
        return static_cast<std::uint32_t>(divide_up<std::size_t>(length, each));
    };
    NeededGrid grid{launch_of(evidence, writes).line,
                    {blocks(writes.size.width, covered.x), blocks(writes.size.height, covered.y)},
                    covered};
    if (form == Footprint::Form::line) grid.blocks = {blocks(writes.count, covered.x)};
    if (form == Footprint::Form::columns) {
        std::swap(grid.blocks.x, grid.blocks.y);
        std::swap(grid.covered.x, grid.covered.y);
    }
    std::vector<Proposal> proposals{{.grid = grid}};
    for (Proposal& guard : proposer_for(evidence, writes).guard(form))
        proposals.push_back(
            {.replacements = std::move(guard.replacements), .fix = fix + " " + guard.fix, .grid = grid});
    return proposals;
}

Dim3 sides(std::int64_t x, std::int64_t y) { return {static_cast<std::uint32_t>(x), static_cast<std::uint32_t>(y)}; }

}  // namespace

std::optional<Explanation> row_stride(const Evidence& evidence, const WriteMap& writes, bool exact) {
    const std::int64_t element = writes.element_bytes();
    const Size size = writes.size;
    const std::optional<std::int64_t> row = writes.pattern.y.overall;
    if (!writes.has_rows() || !writes.array.strides.empty() || writes.pattern.x.overall != element || !row ||
        *row % (element * size.width) == 0)
        return std::nullopt;
    // A 2D launch may rightly be numbered straight through, to be turned into x and y again or not to need them.
    if (evidence.accesses.unflattened.contains(writes.index) ||
        (exact && (!writes.array.pixels || evidence.reads_memory || writes.pattern.writers < size.area())))
        return std::nullopt;

    const LaunchShape& shape = writes.grid().shape;
    const IndexProposer proposer = proposer_for(evidence, writes);
    const std::string& width = proposer.names().width;
    const std::string distance = distance_text(writes, *row);
    Explanation mistake{
        writes.array.pixels
            ? fmt::format("Rows are written {} apart in a picture {} wide, so each is shifted against the one before "
                          "and the picture is sheared.",
                          distance, size.width)
            : fmt::format("Rows are written {} apart, but a row of {} has {}.", distance, writes.whole(), size.width),
        fmt::format("Take the width of {} as the length of a row: the {} is {}.", writes.whole(), writes.noun(),
                    proposer.index_text())};
    mistake.proposals = proposer.row_length();
    if (*row == element * shape.grid.x * shape.block.x) {
        mistake.cause += fmt::format(" That is gridDim.x * blockDim.x = {} * {}, which counts threads, not {}s.",
                                     shape.grid.x, shape.block.x, writes.noun());
        mistake.slip = true;
        mistake.fix_line = line_before_store(evidence, writes, "gridDim.x");
        mistake.fix = fmt::format("A row is as long as {} is wide: use {} in place of gridDim.x * blockDim.x.",
                                  writes.whole(), width);
    } else if (*row == element * size.height) {
        mistake.cause += writes.array.pixels ? " That is the picture's height." : " The index uses its number of rows.";
    } else if (*row * channels_of(writes) == element * size.width) {
        mistake.cause += fmt::format(" Only x is multiplied by the {} channels.", channels_of(writes));
        mistake.fix = fmt::format("Multiply the whole index: {} * ({}).", channels_of(writes), proposer.index_text());
    }
    return mistake;
}

std::optional<Explanation> index_term(const Evidence& evidence, const WriteMap& writes) {
    const WritePattern& pattern = writes.pattern;
    if (auto mistake = channel_factor(evidence, writes)) return mistake;
    const IndexProposer proposer = proposer_for(evidence, writes);
    if (pattern.x.block == 0 && pattern.y.block == 0)
        return Explanation{
            .cause = fmt::format("All {} blocks write the same tile: the index does not depend on blockIdx.",
                                 writes.grid().blocks()),
            .fix = "Add the block's offset: blockIdx.x * blockDim.x + threadIdx.x, and along y likewise.",
            .proposals = proposer.own_place("xy"),
            .particular_launch = true};
    if (const auto footprint = find_footprint(writes);
        footprint && is_transposed(*footprint, writes.grid().shape.block, writes.size))
        return Explanation{
            .cause = fmt::format(
                "x and y are swapped in the index: it moves on a whole row for each x, and one {} for each y.",
                writes.noun()),
            .fix = fmt::format("If x is the column, as the grid has it, the {} is {}. (Only if x is meant as the "
                               "row, swap the grid's x and y instead.)",
                               writes.noun(), proposer.index_text()),
            .proposals = proposer.transposed(),
            .particular_launch = true};
    if (auto mistake = missing_term(evidence, writes, 'x')) return mistake;
    return pattern.x.overall || pattern.y.thread == 0 ? missing_term(evidence, writes, 'y') : std::nullopt;
}

std::optional<Explanation> overlapping_tiles(const Evidence& evidence, const WriteMap& writes) {
    const auto [grid, block, shared_bytes] = writes.grid().shape;
    const WritePattern& pattern = writes.pattern;
    const bool line = grid.y * block.y == 1;
    if (pattern.x.thread != writes.element_bytes() || !pattern.x.block || !writes.array.strides.empty() ||
        (!line && (!writes.has_rows() || !pattern.y.block)) || evidence.conflicts.overwrites.contains(writes.index))
        return std::nullopt;
    if (!line && pattern.y.thread != writes.element_bytes() * writes.size.width) return std::nullopt;
    const std::int64_t across = *pattern.x.block / writes.element_bytes();
    const std::int64_t down = line ? 1 : *pattern.y.block / (writes.element_bytes() * writes.size.width);
    const std::int64_t width = line ? static_cast<std::int64_t>(writes.count) : writes.size.width;
    const std::int64_t height = line ? 1 : writes.size.height;
    if (across <= 0 || down <= 0 || across > block.x || down > block.y || (across == block.x && down == block.y) ||
        (across * grid.x >= width && down * grid.y >= height))
        return std::nullopt;
    const auto area = [&](std::int64_t x, std::int64_t y) {
        return line ? fmt::format("{}", x) : fmt::format("{} x {}", x, y);
    };
    const std::string fix = fmt::format("Divide by the tile, not by the block: {}{} blocks.", rounded_up(width, across),
                                        line ? "" : " by " + rounded_up(height, down));
    return Explanation{.cause = fmt::format(
                           "The blocks overlap: each has {} threads, but writes a tile of only {}. So the grid covers "
                           "{} of {} {}s.",
                           area(block.x, block.y), area(across, down), area(across * grid.x, down * grid.y),
                           area(width, height), writes.noun()),
                       .fix = fix,
                       .fix_line = launch_of(evidence, writes).line,
                       .proposals = larger_grids(evidence, writes, line ? Footprint::Form::line : Footprint::Form::rows,
                                                 sides(across, down), fix),
                       .slip = true,
                       .particular_launch = true};
}

/// Whether something that the launch's own kernel does depends on `threadIdx.y` or `blockIdx.y`. The optimiser has
/// removed what is read and never used.
bool uses_y(std::string_view optimised_ptx, const KernelLaunch& launch) {
    const std::size_t start = optimised_ptx.find(fmt::format(".entry {}(", launch.symbol));
    if (start == std::string_view::npos) return false;
    const std::string_view kernel = optimised_ptx.substr(start, optimised_ptx.find(".entry ", start + 1) - start);
    return kernel.find("%tid.y") != std::string_view::npos || kernel.find("%ctaid.y") != std::string_view::npos;
}

std::optional<Explanation> flat_launch(const Evidence& evidence, const WriteMap& writes) {
    const KernelLaunch& launch = launch_of(evidence, writes);
    const Size size = writes.size;
    // With no guard, the last block's spare threads run on into the next row.
    const std::size_t top_row = std::min(writes.writers.size(), std::size_t{launch.shape.block.x} + size.width);
    if (!writes.has_rows() || launch.shape.grid.y * launch.shape.block.y > 1 || size.height == 1 ||
        !uses_y(evidence.sequence.ptx, launch) ||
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
        launch.line,
        {},
        true};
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
    Explanation mistake{.fix_line = launch.line};
    const auto completed = [&] {
        mistake.proposals =
            larger_grids(evidence, writes, footprint->form, sides(block_width, block_height), mistake.fix);
        if (line_before_store(evidence, writes, "if") == 0)
            mistake.fix += fmt::format(" Then send the spare threads away, before line {}.", writes.pattern.line);
        mistake.particular_launch = !mistake.slip;
        return mistake;
    };
    if (footprint->form == Footprint::Form::line) {
        const std::size_t count = writes.count;
        if (std::cmp_greater_equal(footprint->width, count)) return std::nullopt;
        mistake.cause = fmt::format("The grid covers {} of {}.", fmt::group_digits(footprint->width),
                                    all_of(writes, counted(count, writes.noun())));
        mistake.slip = std::cmp_greater(footprint->width + block_width, count);
        mistake.fix = fmt::format("{}: {} blocks.", mistake.slip ? "Round the grid up" : "Launch enough blocks",
                                  rounded_up(static_cast<std::int64_t>(count), block_width));
        return completed();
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
        mistake.slip = true;
        mistake.cause += " The size divided by the block was rounded down.";
        mistake.fix = fmt::format("Round the grid up: {} by {} blocks.", needed[0], needed[1]);
    } else if (down * block_width + block_width > size.width && across * block_height + block_height > size.height) {
        mistake.slip = true;
        mistake.cause += fmt::format(" Its axes are swapped: gridDim.x must count {}.",
                                     turned ? "down the rows" : "across the columns");
        mistake.fix = fmt::format("Swap them: {} by {} blocks.", needed[0], needed[1]);
    } else {
        mistake.fix = fmt::format("Launch enough blocks: {} by {}.", needed[0], needed[1]);
    }
    return completed();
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
    return Explanation{
        .cause = fmt::format("The grid covers {}, and {}.", cover, fault),
        .fix = fmt::format("Let the threads that have no {} leave before they touch memory.", writes.noun()),
        .proposals = proposer_for(evidence, writes).guard(footprint->form),
        .slip = true};
}

std::vector<Proposal> crossed_guard(const Evidence& evidence, const WriteMap& writes) {
    return proposer_for(evidence, writes).crossed_guard();
}

}  // namespace wf::inspect::mistakes
