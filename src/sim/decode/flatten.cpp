#include <algorithm>
#include <map>
#include <span>

#include "sim/decode/graph.hpp"
#include "sim/run/handlers.hpp"

namespace wf::sim {
namespace {

/// Running this many ops for all lanes costs about as much as parting the lanes and joining them again.
constexpr std::size_t most_side_ops = 6;

bool is_cheap(const Op& op) {
    const bool divides = op.vector >= VectorOp::divide_s && op.vector <= VectorOp::remainder_u;
    const bool is_series = op.vector >= VectorOp::sin_approx && op.vector <= VectorOp::log2_approx;
    return op.vector != VectorOp::none && op.vector < VectorOp::add_f64 && op.inner == nullptr && !divides &&
           !is_series;
}

class Flattener {
  public:
    Flattener(Graph& graph, const VectorKernels& kernels)
        : graph_(graph), kernels_(kernels), predecessors_(predecessors_in(graph)), lasting_(lasting_variables(graph)) {}

    bool flatten(Block& block) {
        if (block.ops.empty() || block.ops.back().run != run_branch || is_watched(block)) return false;
        const auto after = [&](std::uint32_t side) {
            return is_short(side) ? graph_.blocks[side].successors[0] : side;
        };
        const BlockList sides = block.successors;
        const std::uint32_t join = after(sides[0]);
        if (sides[0] == sides[1] || join != after(sides[1])) return false;

        const Op branch = block.ops.back();
        block.ops.pop_back();
        // A side may overwrite the predicate.
        const RowSlot choice = graph_.variables++;
        block.ops.push_back(op_for(VectorOp::move, choice, {branch.in[0]}, branch));
        std::array<Renaming, 2> renamed;
        for (const std::size_t side : {0, 1})
            if (sides[side] != join) renamed.at(side) = copy_ops(graph_.blocks[sides[side]], block);
        std::map<RowSlot, std::array<RowSlot, 2>> choices;
        for (const std::size_t side : {0, 1})
            for (const auto [variable, copy] : renamed.at(side))
                if (lasting_[variable])
                    choices.try_emplace(variable, std::array{variable, variable}).first->second.at(side) = copy;
        for (const auto& [variable, from] : choices)
            block.ops.push_back(op_for(VectorOp::select, variable, {from[0], from[1], choice}, branch));
        block.ops.push_back({.run = run_jump, .site = branch.site});
        block.successors = {join};
        return true;
    }

  private:
    using Renaming = std::map<RowSlot, RowSlot>;

    /// An event that tells of a branch comes just before it.
    static bool is_watched(const Block& block) {
        if (block.ops.back().immediate != 0) return true;
        if (block.ops.size() < 2) return false;
        const Op& before = block.ops.end()[-2];
        return !before.pure && before.access_size == 0;
    }

    bool is_short(std::uint32_t side) const {
        const std::vector<Op>& ops = graph_.blocks[side].ops;
        const auto is_known = [&](const Op& op) { return op.out[0] < std::ssize(lasting_); };
        return predecessors_[side].size() == 1 && ops.size() <= most_side_ops + 1 && ops.back().run == run_jump &&
               std::all_of(ops.begin(), ops.end() - 1, [&](const Op& op) { return is_cheap(op) && is_known(op); });
    }

    Op op_for(VectorOp operation, RowSlot result, std::initializer_list<RowSlot> inputs, const Op& branch) const {
        Op op{.run = kernels_.handler(operation),
              .outputs = 1,
              .inputs = static_cast<std::uint8_t>(inputs.size()),
              .vector = operation,
              .out = {result},
              .pure = true,
              .site = branch.site};
        std::ranges::copy(inputs, op.in.begin());
        return op;
    }

    /// The copies write new variables.
    Renaming copy_ops(const Block& side, Block& to) {
        Renaming renamed;
        for (Op op : std::span(side.ops).first(side.ops.size() - 1)) {
            for (RowSlot& slot : std::span(op.in).first(op.inputs))
                if (const auto found = renamed.find(slot); found != renamed.end()) slot = found->second;
            for (RowSlot& slot : std::span(op.out).first(op.outputs)) {
                renamed[slot] = graph_.variables;
                slot = graph_.variables++;
            }
            to.ops.push_back(op);
        }
        return renamed;
    }

    Graph& graph_;
    const VectorKernels& kernels_;
    const std::vector<BlockList> predecessors_;
    const std::vector<bool> lasting_;
};

}  // namespace

void flatten_short_branches(Graph& graph, const VectorKernels& kernels) {
    // Sides that have become empty must be skipped first.
    simplify_flow(graph);
    Flattener flattener(graph, kernels);
    bool changed = false;
    for (Block& block : graph.blocks) changed = flattener.flatten(block) || changed;
    if (changed) simplify_flow(graph);
}

}  // namespace wf::sim
