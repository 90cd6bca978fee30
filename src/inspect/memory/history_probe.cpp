#include "inspect/memory/history_probe.hpp"

#include <algorithm>
#include <limits>

#include "ptx/opcodes.hpp"

namespace wf::inspect {

sim::Interest HistoryProbe::begin() {
    regions_ = catalogue_.map(watched);
    region_of_.resize(catalogue_.arrays().size());
    for (std::uint32_t region = 0; region < regions_.size(); ++region)
        if (regions_[region].array != nullptr) region_of_[regions_[region].index] = region;
    costs_.emplace(watched.regions, merged_.emplace(*watched.module));
    return {.lines = true, .accesses = true, .syncs = true};
}

bool HistoryProbe::keeps(std::size_t bytes) {
    history_.truncated = history_.truncated || bytes_ + bytes > max_bytes;
    if (!history_.truncated) bytes_ += bytes;
    return !history_.truncated;
}

bool HistoryProbe::watches(const ptx::Function& function, const ptx::Instruction& instruction) {
    return is_one_of(instruction, {"st", "sust", "atom", "red"}) && sources_.watches(function, instruction);
}

void HistoryProbe::on_line(const sim::Step& step, std::uint32_t /*count*/) {
    // The simulator gives an instruction that has no line the one before it, which may not have run.
    if (history_.truncated || step.user_line == 0 || step.instruction->position.line == 0) return;
    std::vector<int>& lines = history_.phases.back().lines;
    const auto place = std::ranges::lower_bound(lines, step.user_line);
    if (place == lines.end() || *place != step.user_line) lines.insert(place, step.user_line);
}

std::uint32_t HistoryProbe::units_of(const sim::Step& step, const WarpAccess& part, std::uint32_t region) {
    const ptx::Space space = watched.regions[region].space;
    const LaneMask good = part.lanes & ~part.dropped;
    if (good == 0 || space == ptx::Space::constant || is_one_of(*step.instruction, {"tex", "tld4"})) return 0;
    PerLane<std::uint32_t> regions;
    regions.fill(region);
    auto words = std::bit_cast<PerLane<std::uint32_t>>(part.offsets);
    LaneSet lanes;
    lanes.add(0, good);
    sim::BatchAccess access{.kind = part.kind,
                            .size = part.size,
                            .good = lanes,
                            .regions = {regions.data()},
                            .words = {words.data()},
                            .lowest = std::numeric_limits<std::int32_t>::max()};
    for_each_lane(good, [&](int lane) {
        access.lowest = std::min<std::int64_t>(access.lowest, part.offsets[lane]);
        access.highest = std::max<std::int64_t>(access.highest, part.offsets[lane]);
    });
    costs_->begin(*step.instruction, access);
    return costs_->units(0, good, space == ptx::Space::shared);
}

void HistoryProbe::on_access(const sim::Step& step, const sim::Access& access) {
    constexpr std::int64_t furthest = std::numeric_limits<std::int32_t>::max();
    for (LaneMask left = step.lanes; left != 0 && !history_.truncated;) {
        const std::uint32_t region = access.region[std::countr_zero(left)];
        WarpAccess part{.kind = access.kind, .line = step.user_line, .warp = step.warp, .size = access.size};
        for_each_lane(left, [&](int lane) {
            if (access.region[lane] != region) return;
            part.lanes |= lane_bit(lane);
            part.offsets[lane] = static_cast<std::int32_t>(std::clamp(access.offset[lane], -furthest, furthest));
        });
        left &= ~part.lanes;
        if (region == sim::Access::no_region || regions_[region].array == nullptr || !keeps(sizeof part)) continue;
        part.array = regions_[region].index;
        part.dropped = part.lanes & ~good_lanes(step, access);
        part.units = units_of(step, part, region);
        history_.phases.back().accesses.push_back(part);
    }
}

void HistoryProbe::after(const sim::Step& step) {
    const std::vector<CellWrite>& writes = values_.writes;
    std::uint64_t work = 0;
    std::vector<ValueId> parts;
    while (next_write_ < writes.size() && !history_.truncated) {
        const CellWrite& first = writes[next_write_];
        if (first.kind == CellWrite::Kind::kept) {
            ++next_write_;
            continue;
        }
        // A vector store writes an element in several parts.
        for (parts.clear(); next_write_ < writes.size() && writes[next_write_].cell == first.cell &&
                            writes[next_write_].thread == first.thread;
             ++next_write_)
            parts.push_back(writes[next_write_].own);
        const Array& array = catalogue_.arrays()[first.cell.array];
        constexpr std::size_t allocations = 64;
        if (!keeps(sizeof(Change) + allocations + array.element.bytes)) break;
        const std::span<const std::byte> value = step.state->bytes_of(region_of_[first.cell.array])
                                                     .subspan(array.offset_of(first.cell.element), array.element.bytes);
        history_.phases.back().changes.push_back({first.cell,
                                                  first.thread,
                                                  first.line,
                                                  {value.begin(), value.end()},
                                                  values_.graph.own_reads(parts, Change::max_from, work)});
    }
    sources_.charge(work);
}

void HistoryProbe::on_sync(const sim::Step& step, const sim::Sync& sync) {
    if (sync.kind == sim::Sync::Kind::block) barrier_line_ = step.user_line;
}

void HistoryProbe::on_barrier_release(int /*worker*/, Dim3 /*block*/, std::uint32_t /*barrier*/) {
    if (!keeps(sizeof(Phase) + history_.phases.back().lines.size() * sizeof(int))) return;
    history_.phases.back().barrier_line = barrier_line_;
    history_.phases.emplace_back();
}

}  // namespace wf::inspect
