#include "inspect/probes/write_starts.hpp"

#include <algorithm>
#include <mutex>

#include "inspect/run/lane_pieces.hpp"

namespace wf::inspect {
namespace {

std::int32_t counted_from(std::int32_t first, std::int32_t start) {
    return start == no_start ? no_start : static_cast<std::int32_t>(std::int64_t{start} - first);
}

bool has_layout(std::span<const std::int32_t> starts, std::int32_t first, std::span<const std::int32_t> layout) {
    using Half = PieceWords::Half;
    const auto differences = [first = static_cast<std::uint32_t>(first)](Half seen, Half expected) {
        return (seen == std::uint32_t{no_start} ? seen : seen - first) ^ expected;
    };
    std::size_t at = 0;
    for (; at + piece_lanes <= starts.size(); at += piece_lanes)
        if (PieceWords::at(&starts[at]).any(PieceWords::at(&layout[at]), differences)) return false;
    for (; at < starts.size(); ++at)
        if (counted_from(first, starts[at]) != layout[at]) return false;
    return true;
}

Stride join_spacings(const Spacing& threads, const Spacing& blocks, std::int64_t block_extent) {
    Stride stride{threads.constant(), blocks.constant()};
    if (threads.varies() || blocks.varies()) return stride;
    if (stride.thread && stride.block.value_or(*stride.thread * block_extent) == *stride.thread * block_extent)
        stride.overall = stride.thread;
    else if (block_extent == 1)
        stride.overall = stride.block;
    return stride;
}

}  // namespace

void Spacing::compare(std::span<const std::int32_t> first, const std::int32_t* second) {
    for (std::size_t at = 0; at < first.size() && !varies_; ++at)
        if (first[at] != no_start && second[at] != no_start) add(std::int64_t{second[at]} - first[at]);
}

WriteStarts::WriteStarts(const LaunchShape& shape, int workers)
    : shape_(shape),
      block_threads_(shape.block.count()),
      blocks_(shape.grid.count(), {}),
      layouts_(shape.grid.count() * block_threads_, 0, Pages::small),
      workers_(static_cast<std::size_t>(workers)) {}

std::span<const std::int32_t> WriteStarts::layout(std::uint32_t number) const {
    return {layouts_.data() + (number - 1) * block_threads_, block_threads_};
}

void WriteStarts::add_layout(Worker& worker, std::span<const std::int32_t> starts, std::int32_t first) {
    worker.layout = ++layout_count_;
    std::ranges::transform(starts, &layouts_[(worker.layout - 1) * block_threads_],
                           [first](std::int32_t start) { return counted_from(first, start); });
    worker.layout_writers = static_cast<std::uint32_t>(std::ssize(starts) - std::ranges::count(starts, no_start));
    const std::size_t row = shape_.block.x;
    const std::size_t layer = row * shape_.block.y;
    for (std::size_t at = 0; at < starts.size(); at += row)
        worker.x.compare(starts.subspan(at, row - 1), starts.data() + at + 1);
    for (std::size_t at = 0; at < starts.size(); at += layer)
        worker.y.compare(starts.subspan(at, layer - row), starts.data() + at + row);
}

void WriteStarts::add(int worker, std::uint64_t first_block, std::span<const std::int32_t> starts, std::size_t stride) {
    Worker& own = workers_[static_cast<std::size_t>(worker)];
    BlockStart* block = &blocks_[first_block];
    for (std::size_t at = 0; at < starts.size(); at += stride, ++block) {
        const std::span threads = starts.subspan(at, block_threads_);
        const auto first = std::ranges::find_if(threads, [](std::int32_t start) { return start != no_start; });
        if (first == threads.end()) continue;
        if (own.layout == 0 || (block_threads_ > 1 && !has_layout(threads, *first, layout(own.layout))))
            add_layout(own, threads, *first);
        *block = {own.layout, *first};
        own.writers += own.layout_writers;
    }
}

Spacing WriteStarts::spacing_of_blocks(std::size_t step, std::size_t extent) const {
    Spacing all;
    std::mutex adding;
    const std::size_t length = step * extent;
    for_each_part(extent == 1 ? 0 : blocks_.size(), [&](std::size_t first, std::size_t end) {
        Spacing spacing;
        // Pairs that are like the one before tell nothing new.
        std::tuple<std::uint32_t, std::uint32_t, std::int64_t> latest;
        for (std::size_t run = first - first % length; run < end && !spacing.varies(); run += length) {
            for (std::size_t at = std::max(run, first); at < std::min(run + length - step, end); ++at) {
                const BlockStart one = blocks_[at];
                const BlockStart two = blocks_[at + step];
                const std::int64_t distance = std::int64_t{two.start} - one.start;
                const std::tuple pair(one.layout, two.layout, distance);
                if (pair == latest || one.layout == 0 || two.layout == 0) continue;
                latest = pair;
                Spacing of_layouts;
                of_layouts.compare(layout(one.layout), layout(two.layout).data());
                spacing.add(of_layouts, distance);
                if (spacing.varies()) break;
            }
        }
        const std::scoped_lock lock(adding);
        all.add(spacing);
    });
    return all;
}

void WriteStarts::fill(WritePattern& pattern) const {
    Worker all;
    for (const Worker& worker : workers_) {
        all.writers += worker.writers;
        all.x.add(worker.x);
        all.y.add(worker.y);
    }
    pattern.writers = all.writers;
    if (const BlockStart first = blocks_.front(); first.layout != 0 && layout(first.layout).front() != no_start)
        pattern.origin = first.start;
    pattern.x = join_spacings(all.x, spacing_of_blocks(1, shape_.grid.x), shape_.block.x);
    pattern.y = join_spacings(all.y, spacing_of_blocks(shape_.grid.x, shape_.grid.y), shape_.block.y);
}

}  // namespace wf::inspect
