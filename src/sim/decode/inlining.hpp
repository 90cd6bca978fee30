#pragma once

#include <span>

#include "sim/decode/translator.hpp"

namespace wf::sim {

/// Whether a function that has been translated is small, and needs no frame of its own.
bool can_inline(const Translator& callee);

/// Puts a copy of such a function's graph in place of the call in hand.
void inline_call(Translator& t, const Graph& callee, std::span<const RowSlot> arguments,
                 std::span<const RowSlot> results);

}  // namespace wf::sim
