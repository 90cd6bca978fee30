#include "inspect/explain/gaps.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace wf::inspect {
namespace {

/// The smallest rectangle and the shortest run of elements that hold all that is no gap.
struct FilledPart {
    int left = 0;
    int top = 0;
    int right = -1;
    int bottom = -1;
    std::size_t first = 0;
    std::size_t last = 0;
    std::size_t count = 0;

    bool is_rectangle() const { return count == Size{right - left + 1, bottom - top + 1}.area(); }
    bool is_run() const { return count == last - first + 1; }
};

FilledPart filled_part(const WriteMap& writes, const ElementSet& gaps) {
    FilledPart part{.left = writes.size.width};
    for (std::size_t number = 0; number < gaps.size(); ++number) {
        if (gaps[number]) continue;
        const Pixel pixel = writes.pixel(number);
        if (part.count++ == 0) std::tie(part.first, part.top) = std::pair(number, pixel.y);
        std::tie(part.last, part.bottom) = std::pair(number, pixel.y);
        part.left = std::min(part.left, pixel.x);
        part.right = std::max(part.right, pixel.x);
    }
    return part;
}

/// Whether an input of the output's size is read further than the output is written, as by a filter.
bool reads_neighbours(const Evidence& evidence, const WriteMap& writes, const FilledPart& part) {
    return std::ranges::any_of(evidence.accesses.read_spans, [&](const auto& entry) {
        const auto& [index, span] = entry;
        const Array& input = evidence.sequence.arrays[index];
        return input.count() == writes.count && (input.element_at(span.lowest).value_or(part.first) < part.first ||
                                                 input.element_at(span.highest).value_or(part.last) > part.last);
    });
}

}  // namespace

ElementSet find_gaps(const Evidence& evidence, const WriteMap& writes) {
    ElementSet gaps(writes.writers.size());
    // A histogram only adds to its array, and a bin that nothing falls into rightly keeps its first value.
    if ((!writes.array.pixels && writes.pattern.only_atomics) || writes.is_complete()) return gaps;
    // Work that is done in place may look at an element and leave it as it is.
    const auto read = evidence.accesses.read_elements.find(writes.index);
    const bool may_keep = writes.pattern.writers > 0 && read != evidence.accesses.read_elements.end();
    for (std::size_t number = 0; number < gaps.size(); ++number)
        gaps[number] = writes.writers[number] == no_thread && !(may_keep && read->second.contains(number));
    return gaps;
}

std::string describe_gaps(const WriteMap& writes, const ElementSet& gaps) {
    const auto first = static_cast<std::size_t>(std::find(gaps.begin(), gaps.end(), true) - gaps.begin());
    const auto last = static_cast<std::size_t>(gaps.rend() - std::find(gaps.rbegin(), gaps.rend(), true) - 1);
    const std::string named = element_in_words(writes.array, first);
    if (first == last) return fmt::format("No thread writes {}.", named);
    if (!writes.has_rows()) {
        const bool all = std::cmp_equal(std::count(gaps.begin(), gaps.end(), true), last - first + 1);
        return fmt::format("No thread writes {} {} {}.", named, all ? "to" : "or others as far as",
                           element_in_words(writes.array, last));
    }
    int left = writes.size.width;
    int right = 0;
    for (std::size_t number = first; number <= last; ++number) {
        if (!gaps[number]) continue;
        left = std::min(left, writes.pixel(number).x);
        right = std::max(right, writes.pixel(number).x);
    }
    const auto span = [](std::string_view noun, int from, int to) {
        return from == to ? fmt::format("{} {}", noun, from) : fmt::format("{}s {} to {}", noun, from, to);
    };
    const std::string rows = span("row", writes.pixel(first).y, writes.pixel(last).y);
    if (left == 0 && right == writes.size.width - 1)
        return fmt::format("{}s in {} are never written, the first of them {}.",
                           capitalised(std::string(writes.noun())), rows, named);
    return fmt::format("No thread writes {} or others within {} and {}.", named, span("column", left, right), rows);
}

GapPattern pattern_of_gaps(const Evidence& evidence, const WriteMap& writes, const ElementSet& gaps) {
    const FilledPart part = filled_part(writes, gaps);
    const Size size = writes.size;
    const GapPattern surrounded = 2 * part.count > gaps.size() ? GapPattern::border : GapPattern::shape;
    if (writes.has_rows() && part.is_rectangle()) {
        const bool opposite =
            (part.left > 0) == (part.right < size.width - 1) && (part.top > 0) == (part.bottom < size.height - 1);
        const bool filtered = surrounded == GapPattern::border && reads_neighbours(evidence, writes, part);
        return opposite || filtered ? surrounded : GapPattern::cut_off;
    }
    if (part.is_run()) return part.first > 0 && part.last + 1 < gaps.size() ? surrounded : GapPattern::cut_off;
    const Stride& stride = writes.pattern.x;
    const bool all_write_evenly = writes.pattern.writers == writes.grid().threads() && stride.thread.value_or(0) != 0;
    const bool leaves_room = stride.overall && std::abs(*stride.overall) != writes.element_bytes();
    return all_write_evenly || leaves_room ? GapPattern::cut_off : GapPattern::shape;
}

}  // namespace wf::inspect
