#pragma once

#include "inspect/maps/costs.hpp"
#include "inspect/run/probe.hpp"
#include "inspect/source/line_roles.hpp"

namespace wf::inspect {

/// Counts, in a `-G` program, how often each line runs and where warps split.
class DivergenceProbe final : public Probe {
  public:
    /// Fills the `-G` program's part of `costs`.
    DivergenceProbe(const Listing& listing, const Numbering& numbering, Costs& costs);

    void on_line(const sim::Step& step, std::uint32_t count) override;
    void on_branch(const sim::Step& step, LaneMask taken) override;

  private:
    sim::Interest begin() override;
    LineCount& line(int number);

    const Listing& listing_;
    Costs& costs_;
    LineRoles roles_;
};

}  // namespace wf::inspect
