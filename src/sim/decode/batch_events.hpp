#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "sim/batch_observer.hpp"
#include "sim/decode/translator.hpp"

namespace wf::sim {

/// Adds the events that `BatchObserver`s want to a function, as its instructions are translated.
class BatchEvents {
  public:
    BatchEvents(Translator& translator, std::span<BatchObserver* const> observers);

    /// Of that many instructions, from the one in hand.
    void begin_run(std::uint32_t count);
    void before_instruction();
    void before_leaving();
    /// A bit for each observer that wants the branch in hand.
    std::uint32_t branch_watchers() const;

  private:
    Translator& t_;
    std::span<BatchObserver* const> observers_;
    /// Each thread counts its own instructions, which generated code can do with no event.
    std::optional<RowSlot> counter_;
};

/// Call it once the function is translated, and before the optimiser has removed any read.
void watch_unset_registers(Translator& t, std::span<BatchObserver* const> observers);

}  // namespace wf::sim
