#include "inspect/screening/screening.hpp"

#include <algorithm>

#include "inspect/probes/divergence_probe.hpp"
#include "inspect/run/observed_run.hpp"
#include "inspect/screening/division_screen.hpp"
#include "inspect/screening/global_screen.hpp"
#include "inspect/screening/shared_screen.hpp"
#include "inspect/screening/stack_screen.hpp"
#include "inspect/screening/value_screen.hpp"

namespace wf::inspect {
namespace {

bool reads_register(const ptx::Operand& operand, std::uint32_t index) {
    return (operand.kind == ptx::Operand::Kind::reg && operand.index == index) ||
           std::ranges::any_of(operand.elements, [&](const ptx::Operand& part) { return reads_register(part, index); });
}

/// What a thread gets from an atomic depends on the blocks that came before. The optimiser has removed idle reads.
bool depends_on_block_order(const std::string& optimised_ptx) {
    if (optimised_ptx.find("atom.") == std::string::npos) return false;
    for (const ptx::Function& function : ptx::parse(optimised_ptx).functions) {
        for (const ptx::Instruction& atomic : function.body) {
            if (atomic.opcode != "atom" || atomic.space == ptx::Space::shared) continue;
            const auto reads_result = [&](const ptx::Instruction& other) {
                return &other != &atomic && std::ranges::any_of(other.operands, [&](const ptx::Operand& operand) {
                    return reads_register(operand, atomic.operands[0].index);
                });
            };
            if (std::ranges::any_of(function.body, reads_result)) return true;
        }
    }
    return false;
}

}  // namespace

void TimeScreen::begin_batch(const sim::WatchedBatch& /*batch*/) {
    if (until_ && std::chrono::steady_clock::now() > *until_) throw Doubted{Doubt::time};
}

Screened screen(const LaunchSequence& sequence, const Listing& listing, Costs& costs, TimeScreen time,
                const std::stop_token& stop, sim::Options options) {
    if (depends_on_block_order(sequence.ptx)) options.threads = 1;
    // A region is refined at most three times, nearly always in the first batch that uses it.
    for (ClosenessTable closeness;;) {
        Screened seen;
        FlowCode flow(listing);
        WriteProbe writes(sequence);
        DivergenceProbe divergence(listing, Numbering(sequence), costs);
        GlobalScreen global(writes, closeness, seen.accesses);
        SharedScreen shared(closeness);
        StackScreen stack(flow);
        ValueScreen values(flow);
        DivisionScreen divisions(listing, sequence, seen.accesses);
        try {
            const RunReport run =
                observe(sequence, Replay::Code::debug,
                        {&time, &writes, &divergence, &global, &shared, &stack, &values, &divisions}, stop, options);
            if (!run.faults.empty()) throw Doubted{Doubt::bad_access};
        } catch (const TooCoarse& request) {
            closeness.refine(request);
            continue;
        }
        divisions.finish();
        seen.writes = writes.take();
        return seen;
    }
}

BlockOrder find_block_order(const LaunchSequence& sequence, TimeScreen time, const std::stop_token& stop,
                            const sim::Options& options) {
    if (depends_on_block_order(sequence.ptx)) return BlockOrder::in_order;
    for (ClosenessTable closeness;;) {
        AccessFacts facts;
        WriteProbe writes(sequence);
        GlobalScreen global(writes, closeness, facts);
        try {
            const RunReport run = observe(sequence, Replay::Code::debug, {&time, &writes, &global}, stop, options);
            return run.faults.empty() ? BlockOrder::any : BlockOrder::in_order;
        } catch (const TooCoarse& request) {
            closeness.refine(request);
        } catch (const Doubted&) {
            return BlockOrder::in_order;
        }
    }
}

}  // namespace wf::inspect
