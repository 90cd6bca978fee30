#pragma once

#include "sim/decode/builder.hpp"

namespace wf::sim {

/// Gives every variable a row, and lays the blocks out in their order as the routine's ops.
///
/// A variable that lasts from one block to another has a row of its own, and writes to it keep the words of lanes that
/// wait elsewhere. All others take turns in a few scratch rows, which stay in the cache and need no such care.
void assemble(Graph& graph, Linkage& linkage, Routine& routine);

}  // namespace wf::sim
