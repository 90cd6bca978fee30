#include <span>
#include <utility>

#include "sim/decode/graph.hpp"
#include "sim/run/handlers.hpp"

namespace wf::sim {
namespace {

/// The blocks in which one variable appears, in order.
struct Appearances {
    BlockList read_first;  ///< Those that read it before they write it.
    BlockList written;
};

std::vector<Appearances> appearances_in(const Graph& graph) {
    std::vector<Appearances> all(graph.variables);
    for (std::uint32_t block = 0; block < graph.blocks.size(); ++block) {
        const auto is_in = [&](const BlockList& blocks) { return !blocks.empty() && blocks.back() == block; };
        const auto read = [&](RowSlot slot) {
            if (slot < 0 || is_in(all[slot].written) || is_in(all[slot].read_first)) return;
            all[slot].read_first.push_back(block);
        };
        for (const Op& op : graph.blocks[block].ops) {
            for (const RowSlot slot : std::span(op.in).first(op.inputs)) read(slot);
            for (const RowSlot slot : std::span(op.out).first(op.outputs)) {
                if (!is_in(all[slot].written)) all[slot].written.push_back(block);
            }
            if (op.run != run_return) continue;
            for (RowSlot result = graph.parameters; result < graph.interface; ++result) read(result);
        }
    }
    return all;
}

}  // namespace

std::vector<RowSlot> unset_variables(const Graph& graph) {
    std::vector<Appearances> appearances = appearances_in(graph);
    // A function that it calls writes these.
    for (const RowSlot argument : graph.arguments) appearances[argument] = {};
    const std::vector<BlockList> predecessors = predecessors_in(graph);
    std::vector<RowSlot> closed_to(graph.blocks.size(), -1);
    std::vector<RowSlot> unset;
    for (RowSlot variable = graph.parameters; variable < graph.variables; ++variable) {
        // Walks back from its reads, never through a write, and sees whether that leads to the start.
        for (const std::uint32_t block : appearances[variable].written) closed_to[block] = variable;
        BlockList& pending = appearances[variable].read_first;
        while (!pending.empty() && pending.back() != 0) {
            const std::uint32_t block = pending.back();
            pending.pop_back();
            for (const std::uint32_t before : predecessors[block]) {
                if (std::exchange(closed_to[before], variable) != variable) pending.push_back(before);
            }
        }
        if (!pending.empty()) unset.push_back(variable);
    }
    return unset;
}

}  // namespace wf::sim
