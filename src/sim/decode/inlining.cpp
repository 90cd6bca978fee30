#include "sim/decode/inlining.hpp"

#include <algorithm>
#include <map>

#include "sim/run/handlers.hpp"

namespace wf::sim {

bool can_inline(const Translator& callee) {
    constexpr std::size_t most_inlined_ops = 150;
    std::size_t ops = 0;
    for (const Block& block : callee.graph.blocks) {
        if (block.ops.back().run == run_call) return false;
        ops += block.ops.size();
    }
    return callee.stack_bytes == 0 && ops <= most_inlined_ops;
}

void inline_call(Translator& t, const Graph& callee, std::span<const RowSlot> arguments,
                 std::span<const RowSlot> results) {
    const RowSlot first_variable = t.variables(static_cast<std::size_t>(callee.variables));
    RowSlot passed = first_variable;
    for (const RowSlot argument : arguments) t.move(passed++, argument);
    const auto first_block = static_cast<std::uint32_t>(t.graph.blocks.size());
    const auto after = first_block + static_cast<std::uint32_t>(callee.blocks.size());
    t.emit(run_jump);
    t.graph.blocks[t.current_block()].successors = {first_block};

    // A library's ops take the line of their caller.
    std::map<const OpSource*, const OpSource*> sites;
    const auto site_for = [&](const OpSource* site) {
        if (site->line != 0) return site;
        const OpSource*& copy = sites[site];
        if (copy == nullptr)
            copy = &t.linkage.program.sites.emplace_back(OpSource{site->function, site->instruction, t.site->line});
        return copy;
    };
    for (Block block : callee.blocks) {
        for (Op& op : block.ops) {
            for (RowSlot& slot : std::span(op.in).first(op.inputs)) slot += slot >= 0 ? first_variable : 0;
            for (RowSlot& slot : std::span(op.out).first(op.outputs)) slot += first_variable;
            op.site = site_for(op.site);
        }
        for (std::uint32_t& successor : block.successors) successor += first_block;
        if (Op& last = block.ops.back(); last.run == run_return) {
            last.run = run_jump;
            block.successors = {after};
        }
        block.origin = t.position;
        t.graph.blocks.push_back(std::move(block));
    }
    t.continue_in(t.add_block(t.position));
    for (const RowSlot result : results) t.move(result, passed++);
}

}  // namespace wf::sim
