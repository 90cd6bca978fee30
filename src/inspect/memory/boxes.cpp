#include "inspect/memory/boxes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <numeric>

namespace wf::inspect {
namespace {

/// The elements that have one index in the slowest dimension.
struct BoxedSlice {
    std::size_t index = 0;
    std::vector<IndexBox> boxes;
};

/// How many slices from the first on are alike and evenly spaced. Two that lie apart are no pattern.
std::size_t run_length(std::span<const BoxedSlice> slices) {
    if (slices.size() == 1) return 1;
    const std::size_t step = slices[1].index - slices[0].index;
    std::size_t count = 1;
    while (count < slices.size() && slices[count].index == slices[0].index + count * step &&
           slices[count].boxes == slices[0].boxes)
        ++count;
    return step == 1 || count > 2 ? count : 1;
}

}  // namespace

std::vector<IndexBox> boxes_of(std::span<const std::uint32_t> elements, std::span<const std::size_t> shape) {
    if (shape.empty()) return std::vector<IndexBox>(elements.size());
    const std::size_t each = std::accumulate(shape.begin() + 1, shape.end(), std::size_t{1}, std::multiplies());
    std::vector<BoxedSlice> slices;
    while (!elements.empty()) {
        const std::size_t slice = elements.front() / each;
        std::size_t count = 1;
        while (count < elements.size() && elements[count] / each == slice) ++count;
        // The last dimension's slices are single elements, which are all alike.
        slices.push_back({slice % shape.front(), shape.size() > 1 ? boxes_of(elements.first(count), shape.subspan(1))
                                                                  : std::vector<IndexBox>()});
        elements = elements.subspan(count);
    }

    std::vector<IndexBox> boxes;
    for (std::span<const BoxedSlice> left = slices; !left.empty();) {
        const std::size_t count = run_length(left);
        const IndexRun run{left[0].index, left[count - 1].index, count > 1 ? left[1].index - left[0].index : 1};
        if (shape.size() == 1) boxes.push_back({run});
        for (const IndexBox& rest : left[0].boxes) {
            IndexBox& box = boxes.emplace_back(rest);
            box.insert(box.begin(), run);
        }
        left = left.subspan(count);
    }
    return boxes;
}

std::string to_string(const IndexRun& run) {
    if (run.first == run.last) return std::to_string(run.first);
    return fmt::format("{}..{}{}", run.first, run.last, run.step == 1 ? "" : fmt::format(" step {}", run.step));
}

}  // namespace wf::inspect
