#pragma once

#include <atomic>
#include <map>
#include <mutex>

#include "inspect/probes/access_probe.hpp"
#include "inspect/probes/quotient_probe.hpp"
#include "inspect/screening/screen.hpp"

namespace wf::inspect {

/// Makes sure that `QuotientProbe` would rule out each division, and fills `AccessFacts::unflattened`.
class DivisionScreen final : public BatchProbe {
  public:
    DivisionScreen(const Listing& listing, const LaunchSequence& sequence, AccessFacts& facts)
        : rule_(listing, sequence), facts_(facts) {}

    std::vector<const ptx::Operand*> wants_operands(const ptx::Function& function,
                                                    const ptx::Instruction& instruction) override;
    void on_operands(const sim::BatchStep& step, std::span<const sim::Row> words) override;
    /// Call it after the last launch. Throws Doubted.
    void finish() const;

  private:
    struct Division {
        std::atomic<bool> reached = false;
        std::atomic<bool> ruled_out = false;
    };

    sim::Interest begin() override { return by_batches(); }
    void look_for_unflattening(const sim::BatchStep& step, std::span<const sim::Row> words);

    QuotientRule rule_;
    AccessFacts& facts_;
    std::mutex adding_;  ///< To `facts_`.
    std::map<const ptx::Instruction*, Division> divisions_;
};

}  // namespace wf::inspect
