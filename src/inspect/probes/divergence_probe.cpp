#include "inspect/probes/divergence_probe.hpp"

namespace wf::inspect {

DivergenceProbe::DivergenceProbe(const Listing& listing, const Numbering& numbering, Costs& costs)
    : listing_(listing), costs_(costs) {
    costs.warp_splits.resize(numbering.warps());
}

sim::Interest DivergenceProbe::begin() {
    if (roles_.empty()) roles_ = find_line_roles(*watched.module, listing_);
    return {.lines = true, .branches = true};
}

LineCount& DivergenceProbe::line(int number) {
    const auto index = static_cast<std::size_t>(number);
    if (index >= costs_.lines.size()) costs_.lines.resize(index + 1);
    return costs_.lines[index];
}

void DivergenceProbe::on_line(const sim::Step& step, std::uint32_t /*count*/) {
    if (step.in_library) return;
    const LineRole& role = roles_[watched.function(step)][index_of(step)];
    if (!role.starts_line) return;
    LineCount& count = line(role.line);
    ++count.warps;
    count.threads += static_cast<std::uint64_t>(std::popcount(step.lanes));
}

void DivergenceProbe::on_branch(const sim::Step& step, LaneMask taken) {
    if (taken == 0 || taken == step.lanes) return;
    const LineRole& role = roles_[watched.function(step)][index_of(step)];
    if (!role.chooses_statement) return;
    ++costs_.warp_splits[watched.warp(step)];
    ++line(step.user_line).splits;
}

}  // namespace wf::inspect
