#include "inspect/probes/cost_probe.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace wf::inspect {
namespace {

constexpr std::uint32_t sector_bytes = 32;
constexpr std::uint32_t bank_bytes = 4;
constexpr std::uint32_t bank_count = 32;

/// The different values among up to 32, which usually come in order.
class Distinct {
  public:
    void add(std::uint64_t value) {
        if (count_ != 0 && value <= highest_ &&
            (value == values_[count_ - 1] || std::ranges::count(values(), value) != 0))
            return;
        values_[count_++] = value;
        highest_ = std::max(highest_, value);
    }
    std::span<const std::uint64_t> values() const { return {values_.data(), count_}; }

  private:
    PerLane<std::uint64_t> values_;
    std::size_t count_ = 0;
    std::uint64_t highest_ = 0;
};

/// An aligned access never straddles two sectors.
std::uint64_t sectors_of(const sim::Access& access, LaneMask lanes) {
    Distinct sectors;
    for_each_lane(lanes, [&](int lane) {
        sectors.add(std::uint64_t{access.region[lane]} << 40 |
                    static_cast<std::uint64_t>(access.offset[lane]) / sector_bytes);
    });
    return sectors.values().size();
}

/// Lanes that want one word share a pass. The hardware serves 8-byte accesses by half warps and 16-byte ones by
/// quarters, and only lanes of one such group can conflict.
std::uint64_t passes_of(const PerLane<std::size_t>& addresses, std::uint32_t size, LaneMask lanes) {
    const std::uint32_t group = warp_size / std::max(1U, size / bank_bytes);
    std::uint32_t worst = 1;
    for (std::uint32_t first = 0; first < warp_size; first += group) {
        Distinct words;
        for_each_lane(lanes & first_lanes(group) << first, [&](int lane) { words.add(addresses[lane] / bank_bytes); });
        std::array<std::uint32_t, bank_count> wanted{};
        for (const std::uint64_t word : words.values()) worst = std::max(worst, ++wanted[word % bank_count]);
    }
    return worst;
}

}  // namespace

CostProbe::CostProbe(const Numbering& numbering, std::string kernel, Costs& costs, Statistics& statistics)
    : kernel_(std::move(kernel)), costs_(costs), statistics_(statistics) {
    costs.thread_instructions.resize(numbering.threads());
    costs.warp_sectors.resize(numbering.warps());
    costs.warp_passes.resize(numbering.warps());
}

sim::Interest CostProbe::begin() {
    if (!merged_) merged_.emplace(*watched.module);
    workers_.assign(static_cast<std::size_t>(watched.workers), {});
    return {.lines = true, .accesses = true, .syncs = true, .parallel = true};
}

void CostProbe::begin_block(int worker, Dim3 /*block*/) {
    workers_[worker].warps.assign(watched.grid->block_warps, {});
    workers_[worker].block_instructions = 0;
}

void CostProbe::on_line(const sim::Step& step, std::uint32_t count) {
    Worker& worker = workers_[step.worker];
    worker.block_instructions += count;
    if (step.lanes == first_lanes(watched.grid->block_threads - step.warp * warp_size)) {
        worker.warps[step.warp].together += count;
    } else {
        std::uint32_t* counts = &costs_.thread_instructions[watched.thread(step)];
        for_each_lane(step.lanes, [&](int lane) { counts[lane] += count; });
    }
}

std::uint64_t CostProbe::passes(const sim::Step& step, const sim::Access& access, LaneMask lanes) const {
    PerLane<std::size_t> addresses{};
    std::size_t differing_bits = 0;
    const int first = std::countr_zero(lanes);
    for_each_lane(lanes, [&](int lane) {
        addresses[lane] =
            watched.regions[access.region[lane]].shared_offset + static_cast<std::size_t>(access.offset[lane]);
        differing_bits |= addresses[lane] ^ addresses[first];
    });
    for (const std::uint32_t width : {16U, 8U}) {
        const auto place = static_cast<std::uint32_t>(addresses[first] % width);
        if (differing_bits % width != 0 || !merged_->fills(*step.instruction, width, place)) continue;
        // The wide access is counted once, at its first part.
        return place == 0 ? passes_of(addresses, width, lanes) : 1;
    }
    return passes_of(addresses, access.size, lanes);
}

void CostProbe::on_access(const sim::Step& step, const sim::Access& access) {
    const LaneMask lanes = good_lanes(step, access);
    if (lanes == 0) return;
    Worker& worker = workers_[step.worker];
    const ptx::Space space = watched.regions[access.region[std::countr_zero(lanes)]].space;
    const auto threads = static_cast<std::uint64_t>(std::popcount(lanes));
    MemoryCost cost;
    if (access.kind == sim::Access::Kind::atomic) {
        (space == ptx::Space::shared ? worker.counts.shared_atomics : worker.counts.global_atomics) += threads;
    } else if (space == ptx::Space::shared) {
        cost.shared = {1, passes(step, access, lanes)};
    } else if (space == ptx::Space::global) {
        const bool loads = access.kind == sim::Access::Kind::load;
        (loads ? cost.loads : cost.stores) = Traffic{1, sectors_of(access, lanes)};
        if (loads) worker.counts.global_loads += threads;
    }
    worker.warps[step.warp].memory += cost;
    const auto line = static_cast<std::size_t>(step.user_line);
    if (line >= worker.lines.size()) worker.lines.resize(line + 1);
    worker.lines[line] += cost;
}

void CostProbe::on_barrier_release(int worker, Dim3 /*block*/, std::uint32_t /*barrier*/) {
    ++workers_[worker].counts.barriers;
}

void CostProbe::end_block(int worker, Dim3 block) {
    Worker& own = workers_[worker];
    const Grid& grid = *watched.grid;
    own.counts.threads += grid.block_threads;
    own.counts.warps += grid.block_warps;
    own.longest_block = std::max(own.longest_block, own.block_instructions);
    std::uint32_t* counts = &costs_.thread_instructions[grid.thread_id(block, 0)];
    for (std::uint32_t thread = 0; thread < grid.block_threads; ++thread)
        counts[thread] += own.warps[thread / warp_size].together;
    for (std::uint32_t warp = 0; warp < grid.block_warps; ++warp) {
        costs_.warp_sectors[grid.warp_id(block, warp)] = static_cast<float>(own.warps[warp].memory.global().mean());
        costs_.warp_passes[grid.warp_id(block, warp)] = static_cast<float>(own.warps[warp].memory.shared.mean());
    }
}

void CostProbe::end_launch() {
    for (const Worker& worker : workers_) longest_block_ = std::max(longest_block_, worker.longest_block);
    const Grid& grid = *watched.grid;
    if (!kernel_.empty() && grid.kernel != kernel_) return;

    for (const Worker& worker : workers_) {
        if (worker.lines.size() > costs_.line_memory.size()) costs_.line_memory.resize(worker.lines.size());
        for (std::size_t line = 0; line < worker.lines.size(); ++line) costs_.line_memory[line] += worker.lines[line];
        for (const auto count : {&Statistics::threads, &Statistics::warps, &Statistics::barriers,
                                 &Statistics::global_atomics, &Statistics::shared_atomics, &Statistics::global_loads})
            statistics_.*count += worker.counts.*count;
    }
    MemoryCost all;
    for (const MemoryCost& line : costs_.line_memory) all += line;
    statistics_.sectors_per_load = all.loads.mean();
    statistics_.sectors_per_store = all.stores.mean();
    statistics_.shared_accesses = all.shared.accesses;
    statistics_.bank_conflicts = all.shared.units - all.shared.accesses;
    const auto counts = std::span(costs_.thread_instructions).subspan(grid.first_thread, grid.threads());
    instructions_ = std::accumulate(counts.begin(), counts.end(), instructions_);
    statistics_.instructions_per_thread = static_cast<double>(instructions_) / static_cast<double>(statistics_.threads);
}

}  // namespace wf::inspect
