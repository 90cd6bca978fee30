#pragma once

#include <atomic>
#include <deque>
#include <mutex>

#include "sim/generate/variant.hpp"

namespace wf::sim {

/// Counts how often something was interpreted for want of code. All workers share it.
class Demand {
  public:
    /// Counts once more, and tells whether generating code is now worth its time.
    bool is_high(const Interpreter& interpreter);
    void forget() { count_ = 0; }

  private:
    std::atomic<std::uint64_t> count_ = 0;
};

/// A run, and all the code that has been generated for it. Any worker may use it.
class Variants {
  public:
    explicit Variants(OpRun ops) : run(std::move(ops)) {}

    /// Puts the input rows in the arguments.
    Circumstances read_inputs(Interpreter& interpreter, Arguments& arguments) const;
    /// The newest for those circumstances, or null.
    const Variant* find(Circumstances circumstances) const;
    /// Unless there is one like it, or there are too many. Returns what `find` would.
    const Variant* generate(Circumstances circumstances, std::span<const gates::AccessHabit> habits);
    bool has_code() const { return newest_ != nullptr; }
    bool is_full() const { return full_; }

    const OpRun run;
    Demand demand;

  private:
    std::atomic<const Variant*> newest_ = nullptr;
    std::atomic<bool> full_ = false;
    std::mutex generating_;
    std::deque<Variant> variants_;
};

}  // namespace wf::sim
