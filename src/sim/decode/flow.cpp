#include <algorithm>
#include <limits>
#include <numeric>
#include <utility>

#include "sim/decode/graph.hpp"
#include "sim/run/handlers.hpp"

namespace wf::sim {
namespace {

constexpr std::uint32_t no_block = std::numeric_limits<std::uint32_t>::max();

/// The blocks that can be reached, in reverse postorder, and otherwise as the source has them.
BlockList reverse_postorder(const Graph& graph) {
    BlockList order;
    std::vector<bool> seen(graph.blocks.size());
    std::vector<std::pair<std::uint32_t, BlockList>> path;
    const auto enter = [&](std::uint32_t block) {
        seen[block] = true;
        BlockList next = graph.blocks[block].successors;
        std::ranges::sort(next, {}, [&](std::uint32_t successor) { return graph.blocks[successor].origin; });
        path.emplace_back(block, std::move(next));
    };
    enter(0);
    while (!path.empty()) {
        auto& [block, next] = path.back();
        if (next.empty()) {
            order.push_back(block);
            path.pop_back();
            continue;
        }
        const std::uint32_t successor = next.back();
        next.pop_back();
        if (!seen[successor]) enter(successor);
    }
    std::ranges::reverse(order);
    return order;
}

void rearrange(Graph& graph, const BlockList& order) {
    BlockList position(graph.blocks.size());
    std::vector<Block> blocks;
    blocks.reserve(order.size());
    for (const std::uint32_t block : order) {
        position[block] = static_cast<std::uint32_t>(blocks.size());
        blocks.push_back(std::move(graph.blocks[block]));
    }
    for (Block& block : blocks) {
        for (std::uint32_t& successor : block.successors) successor = position[successor];
    }
    graph.blocks = std::move(blocks);
}

bool ends_in_jump(const Block& block) { return block.ops.back().run == run_jump; }

/// For each block, the headers of the loops around it, outermost first. The blocks are in reverse postorder.
std::vector<BlockList> loop_nests(const Graph& graph, const std::vector<BlockList>& predecessors) {
    std::vector<BlockList> nests(graph.blocks.size());
    for (std::uint32_t header = 0; header < graph.blocks.size(); ++header) {
        BlockList pending;
        const auto add_predecessors = [&](std::uint32_t block) {
            std::ranges::copy_if(predecessors[block], std::back_inserter(pending),
                                 [&](auto from) { return from >= header; });
        };
        add_predecessors(header);
        if (!pending.empty()) nests[header].push_back(header);
        while (!pending.empty()) {
            const std::uint32_t block = pending.back();
            pending.pop_back();
            if (!nests[block].empty() && nests[block].back() == header) continue;
            nests[block].push_back(header);
            add_predecessors(block);
        }
    }
    return nests;
}

}  // namespace

std::vector<BlockList> predecessors_in(const Graph& graph) {
    std::vector<BlockList> predecessors(graph.blocks.size());
    for (std::uint32_t block = 0; block < graph.blocks.size(); ++block) {
        for (const std::uint32_t successor : graph.blocks[block].successors) predecessors[successor].push_back(block);
    }
    return predecessors;
}

void simplify_flow(Graph& graph) {
    constexpr int longest_chain = 16;  // An empty endless loop is a chain with no end.
    for (Block& block : graph.blocks) {
        for (std::uint32_t& successor : block.successors) {
            for (int step = 0; step < longest_chain; ++step) {
                const Block& next = graph.blocks[successor];
                if (next.ops.size() != 1 || !ends_in_jump(next)) break;
                successor = next.successors[0];
            }
        }
    }
    rearrange(graph, reverse_postorder(graph));
    const std::vector<BlockList> predecessors = predecessors_in(graph);
    for (Block& block : graph.blocks) {
        while (!block.ops.empty() && ends_in_jump(block) && block.successors[0] != 0 &&
               predecessors[block.successors[0]].size() == 1) {
            Block next = std::exchange(graph.blocks[block.successors[0]], {});
            block.ops.pop_back();
            block.ops.insert(block.ops.end(), next.ops.begin(), next.ops.end());
            block.successors = std::move(next.successors);
        }
    }
    rearrange(graph, reverse_postorder(graph));
}

void order_blocks(Graph& graph) {
    const std::vector<BlockList> predecessors = predecessors_in(graph);
    const std::vector<BlockList> nests = loop_nests(graph, predecessors);
    std::vector<BlockList> keys = nests;
    for (std::uint32_t block = 0; block < keys.size(); ++block) keys[block].push_back(block);

    const auto add_jump = [&](const BlockList& sources, std::uint32_t target, BlockList key) {
        const auto added = static_cast<std::uint32_t>(graph.blocks.size());
        const Op jump{.run = run_jump, .site = graph.blocks[sources.back()].ops.back().site};
        for (const std::uint32_t source : sources) std::ranges::replace(graph.blocks[source].successors, target, added);
        graph.blocks.push_back({{jump}, {target}});
        key.push_back(no_block);
        keys.push_back(std::move(key));
    };
    // Lanes that `continue` wait at the end of the loop for the rest, rather than run ahead into the next turn.
    for (std::uint32_t header = 0; header < nests.size(); ++header) {
        BlockList sources;
        std::ranges::copy_if(predecessors[header], std::back_inserter(sources),
                             [&](auto from) { return from >= header; });
        if (sources.size() > 1 || (sources.size() == 1 && nests[sources[0]] != nests[header])) {
            add_jump(sources, header, nests[header]);
        }
    }
    // Only jumps and branches watch for endless loops, so nothing else may lead backwards.
    for (std::uint32_t block = 0; block < nests.size(); ++block) {
        if (ends_in_jump(graph.blocks[block]) || graph.blocks[block].ops.back().run == run_branch) continue;
        for (std::size_t i = 0; i < graph.blocks[block].successors.size(); ++i) {
            const std::uint32_t successor = graph.blocks[block].successors[i];
            if (keys[successor] <= keys[block]) add_jump({block}, successor, keys[block]);
        }
    }
    BlockList order(keys.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](std::uint32_t block) -> const BlockList& { return keys[block]; });
    rearrange(graph, order);
}

}  // namespace wf::sim
