#pragma once

#include <cstdint>
#include <vector>

#include "sim/math/vector_kernels.hpp"
#include "sim/program.hpp"

namespace wf::sim {

using BlockList = std::vector<std::uint32_t>;

/// Ops that run one after another. Only the last one leads anywhere else.
struct Block {
    std::vector<Op> ops;
    BlockList successors;
    std::uint32_t origin = 0;  ///< The instruction that it starts at, which settles ties in the order of blocks.
};

/// A function while it is decoded. Slots from 0 up are variables, as many as it likes, until rows are allocated.
struct Graph {
    std::vector<Block> blocks;  ///< It starts in the first, which no block leads to.
    RowSlot variables = 0;
    /// The first variables are the parameters and results, and then any registers that an observer may read. They stay
    /// in the rows of their own numbers, and every write to them happens.
    RowSlot pinned = 0;
    RowSlot interface = 0;           ///< How many of those are parameters and results.
    RowSlot parameters = 0;          ///< How many of those are parameters.
    std::vector<RowSlot> arguments;  ///< The variables that are the first rows of a function that it calls.
};

std::vector<BlockList> predecessors_in(const Graph& graph);
/// Skips empty blocks, joins those that always follow each other, and drops what cannot be reached.
void simplify_flow(Graph& graph);
/// Replaces each branch around a few arithmetic ops by those ops and selects, so that longer runs of ops remain.
void flatten_short_branches(Graph& graph, const VectorKernels& kernels);
/// Removes the copies and dead ops that translating one instruction at a time leaves, and fuses some pairs.
void optimise(Graph& graph, const std::vector<FixedRow>& fixed, const VectorKernels& kernels);
/// Orders blocks so that each comes after those that lead to it, each loop is in one piece, and only a loop's last
/// block jumps back. Lanes that run the earliest op first then meet again as soon as they can.
void order_blocks(Graph& graph);
/// Which variables hold a value from one block to another, or must be treated so.
std::vector<bool> lasting_variables(const Graph& graph);
/// The variables that some path reads before it writes them.
std::vector<RowSlot> unset_variables(const Graph& graph);

}  // namespace wf::sim
