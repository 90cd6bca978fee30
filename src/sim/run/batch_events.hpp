#pragma once

#include <cstdint>

#include "sim/run/access.hpp"

namespace wf::sim {

// These tell the launch's `BatchObserver`s.

void tell_batch_access(Interpreter& interpreter, const Op& op, Access::Kind kind, const CommonRegion& reach);
/// The lanes' offsets lie as far apart as their `words`.
void tell_batch_access(Interpreter& interpreter, const Op& op, Access::Kind kind, const CommonRegion& reach, Row words,
                       bool repeats_words);
void tell_batch_texels(Interpreter& interpreter, const Op& op, const TexelLoads& loads);
void tell_split(Interpreter& interpreter, const Op& branch, const LaneSet& side);
void tell_batch_barrier(Interpreter& interpreter, const Op& op);
void tell_batch_releases(Interpreter& interpreter, std::uint32_t blocks);

const Op* run_batch_event(Interpreter& interpreter, const Op& op);

// These are `Event`s. Each is for the observer whose place in `Interest::batches` is `Mode::variant`.
void tell_run(Interpreter& interpreter, const Op& op, std::span<const Row> none);
void tell_switch(Interpreter& interpreter, const Op& op, std::span<const Row> index);
void tell_counts(Interpreter& interpreter, const Op& op, std::span<const Row> counts);
void tell_operands(Interpreter& interpreter, const Op& op, std::span<const Row> words);
void tell_unset(Interpreter& interpreter, const Op& op, std::span<const Row> none);

}  // namespace wf::sim
