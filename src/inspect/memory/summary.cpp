#include "inspect/memory/summary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "inspect/memory/catalogue.hpp"

namespace wf::inspect {
namespace {

std::span<const Phase> phases_until(const Trace& trace, std::size_t step) {
    return std::span(trace.history->phases).first(std::min(step, trace.history->phases.size()));
}

/// Up to the end of that launch.
bool was_never_written(const Survey& survey, Cell cell, std::size_t last_launch) {
    if (cell.array >= survey.sequence().arrays.size()) return false;
    for (std::size_t launch = 0; launch <= last_launch; ++launch)
        if (const auto writers = survey.writers(launch, cell.array);
            !writers.empty() && writers[cell.element] != no_thread)
            return false;
    const InitialArray& array = survey.sequence().arrays[cell.array];
    if (array.unset.empty()) return starts_empty(survey, cell.array, last_launch);
    const std::size_t first = array.offset_of(cell.element);
    for (std::size_t byte = first; byte < first + array.element.bytes; ++byte)
        if (byte >= array.unset.size() || !array.unset[byte]) return false;
    return true;
}

}  // namespace

bool starts_empty(const Survey& survey, std::uint32_t array, std::size_t launch) {
    const std::vector<InitialArray>& initial = survey.sequence().arrays;
    if (array >= initial.size() || !initial[array].output || !initial[array].contents.empty()) return false;
    // An output that is read first, as a histogram's is, builds on its zeros.
    return std::ranges::none_of(survey.uses(launch),
                                [&](const ArrayUse& use) { return use.array == array && use.read; });
}

std::vector<std::string> mistakes_behind(const Survey& survey, const Trace& trace) {
    std::vector<std::string> sentences;
    sentences.reserve(trace.bad_reads.size() + 1);
    for (const std::uint32_t array : trace.bad_reads)
        sentences.push_back(
            array < survey.arrays().size()
                ? fmt::format("A read of {} for it was out of bounds or misaligned.", survey.arrays()[array].name)
                : "A read for it went to a bad address.");
    if (const std::size_t count = trace.read_unwritten.size(); count > 0)
        sentences.push_back(fmt::format("{}{} read for it before being written.",
                                        to_string(trace.read_unwritten.front(), survey),
                                        count == 1 ? " was" : fmt::format(" and {} more were", count - 1)));
    return sentences;
}

LaneMask selected_lanes(const Selection& selection, std::uint32_t warp) {
    if (selection.thread)
        return *selection.thread / warp_size == warp ? lane_bit(static_cast<int>(*selection.thread % warp_size)) : 0;
    return selection.warp.value_or(warp) == warp ? ~LaneMask{0} : 0;
}

CellSets source_cells(const Trace& trace) {
    CellSets cells;
    for (const Source& source : trace.sources) {
        std::vector<std::uint32_t>& elements = cells[source.cell.array];
        if (elements.empty() || elements.back() != source.cell.element) elements.push_back(source.cell.element);
    }
    return cells;
}

Touches touches_of(const Survey& survey, const Trace& trace, std::size_t step) {
    Touches touches;
    for (const Phase& phase : phases_until(trace, step)) {
        for (const WarpAccess& access : phase.accesses) {
            const LaneMask lanes = access.lanes & selected_lanes(trace.selection, access.warp);
            touches.dropped += static_cast<std::uint64_t>(std::popcount(lanes & access.dropped));
            if ((lanes & ~access.dropped) == 0) continue;
            const Array& array = survey.arrays()[access.array];
            const std::size_t bytes = array.bytes();
            auto& elements = (access.kind == AccessKind::load ? touches.read : touches.written)[access.array];
            for_each_lane(lanes & ~access.dropped, [&](int lane) {
                for_each_part_of(array, bytes, access.offsets[lane], access.size, [&](ElementPart part) {
                    if (elements.empty() || elements.back() != part.element) elements.push_back(part.element);
                });
            });
        }
    }
    for (CellSets* cells : {&touches.read, &touches.written}) {
        for (auto& [array, elements] : *cells) {
            std::ranges::sort(elements);
            elements.erase(std::ranges::unique(elements).begin(), elements.end());
        }
    }
    return touches;
}

std::optional<std::vector<std::byte>> value_of(const Survey& survey, const Trace& trace, std::size_t step) {
    const Cell cell = trace.selection.cell.value();
    const SurveyedArray& array = survey.arrays()[cell.array];
    if (array.space != ptx::Space::shared) {
        if (was_never_written(survey, cell, trace.launch)) return std::nullopt;
        const std::span<const std::byte> bytes =
            survey.before(trace.launch + 1, cell.array).subspan(array.offset_of(cell.element), array.element.bytes);
        return std::vector(bytes.begin(), bytes.end());
    }
    if (trace.history->truncated && step >= trace.history->phases.size()) return std::nullopt;
    for (const Phase& phase : phases_until(trace, step) | std::views::reverse)
        for (const Change& change : phase.changes | std::views::reverse)
            if (change.cell == cell) return change.value;
    return std::nullopt;
}

}  // namespace wf::inspect
