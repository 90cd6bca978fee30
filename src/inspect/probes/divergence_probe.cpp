#include "inspect/probes/divergence_probe.hpp"

#include <bit>
#include <utility>

namespace wf::inspect {
namespace {

LineCount& count_at(std::vector<LineCount>& counts, std::size_t index) {
    if (index >= counts.size()) counts.resize(index + 1);
    return counts[index];
}

void add_count(LineCount& total, const LineCount& part) {
    total.threads += part.threads;
    total.warps += part.warps;
    total.splits += part.splits;
}

/// How many real warps of that width have some of the lanes.
std::uint32_t warps_in(LaneSet lanes, std::uint32_t width) {
    if (width == warp_size) return sim::count_bits(lanes.warps);
    for (std::uint32_t shift = 1; shift < width; shift *= 2)
        for (LaneMask& mask : lanes.masks) mask |= mask >> shift;
    const LaneMask lowest = ~LaneMask{0} / first_lanes(width);
    for (LaneMask& mask : lanes.masks) mask &= lowest;
    return lanes.count();
}

}  // namespace

DivergenceProbe::DivergenceProbe(const Listing& listing, const Numbering& numbering, Costs& costs)
    : listing_(listing), costs_(costs) {
    costs.warp_splits = {numbering.warps(), 0};
    costs.lines.clear();
}

sim::Interest DivergenceProbe::begin() {
    if (roles_.empty()) roles_ = find_line_roles(*watched.module, listing_);
    run_lines_.clear();
    run_numbers_.resize(roles_.size());
    workers_.assign(static_cast<std::size_t>(watched.workers), {});
    return by_batches();
}

bool DivergenceProbe::wants_run(const ptx::Function& function, std::span<const ptx::Instruction> run) {
    std::vector<int> lines;
    for (const ptx::Instruction& instruction : run) {
        const LineRole& role = roles_[function_of(function)][place_of(function, instruction)];
        if (role.starts_line && instruction.position.file == watched.module->main_file) lines.push_back(role.line);
    }
    if (lines.empty()) return false;
    std::vector<std::uint32_t>& numbers = run_numbers_[function_of(function)];
    numbers.resize(function.body.size());
    numbers[place_of(function, run.front())] = static_cast<std::uint32_t>(run_lines_.size());
    run_lines_.push_back(std::move(lines));
    return true;
}

bool DivergenceProbe::wants_branch(const ptx::Function& function, const ptx::Instruction& branch) {
    return watched.grid->block_threads > 1 &&
           roles_[function_of(function)][place_of(function, branch)].chooses_statement;
}

void DivergenceProbe::on_run(const sim::BatchStep& step) {
    Worker& worker = workers_[step.batch.worker];
    if (step.lanes.masks != worker.lanes.masks) {
        const std::uint32_t threads = step.lanes.count();
        const std::uint32_t width = step.batch.warp_width();
        worker.count = {threads, width == 1 ? threads : warps_in(step.lanes, width)};
        worker.lanes = step.lanes;
    }
    const std::uint32_t run = run_numbers_[function_of(*step.function)][place_of(*step.function, *step.instruction)];
    add_count(count_at(worker.runs, run), worker.count);
}

void DivergenceProbe::on_split(const sim::BatchStep& step, const LaneSet& side) {
    std::uint32_t* const splits = &costs_.warp_splits[first_warp_of(step.batch)];
    const int shift = std::countr_zero(step.batch.warp_width());
    const LaneMask whole = first_lanes(step.batch.warp_width());
    std::uint64_t count = 0;
    for_each_warp(step.batch, side, [&](std::uint32_t first, LaneMask lanes) {
        if (lanes == (step.lanes.masks[first / warp_size] >> first % warp_size & whole)) return;
        ++splits[first >> shift];
        ++count;
    });
    if (count > 0)
        count_at(workers_[step.batch.worker].lines, static_cast<std::size_t>(step.user_line)).splits += count;
}

void DivergenceProbe::end_launch() {
    for (const Worker& worker : workers_) {
        for (std::size_t line = 0; line < worker.lines.size(); ++line)
            add_count(count_at(costs_.lines, line), worker.lines[line]);
        for (std::size_t run = 0; run < worker.runs.size(); ++run) {
            if (worker.runs[run].warps == 0) continue;
            for (const int line : run_lines_[run])
                add_count(count_at(costs_.lines, static_cast<std::size_t>(line)), worker.runs[run]);
        }
    }
}

}  // namespace wf::inspect
