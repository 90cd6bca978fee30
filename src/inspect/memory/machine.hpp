#pragma once

#include <memory>
#include <optional>
#include <span>
#include <stop_token>
#include <vector>

#include "inspect/memory/catalogue.hpp"
#include "inspect/memory/surveyed_launch.hpp"
#include "inspect/run/dispatcher.hpp"
#include "launch/replay.hpp"

namespace wf::inspect {

/// A probe throws this to end a run that has nothing more to tell it.
struct SeenEnough {};

/// A simulator that keeps a sequence's code loaded, and makes any of its launches from any state of memory.
class Machine {
  public:
    /// The catalogue must outlive it. Throws SceneError.
    explicit Machine(const Catalogue& catalogue);

    /// Makes the launch on memory as it is. Throws SceneError and Cancelled.
    RunReport run(std::size_t launch, std::span<Probe* const> probes, BlockChoice choice, const std::stop_token& stop);

    const ptx::Module& code();
    /// The memory of a global or constant array.
    std::span<std::byte> bytes(std::uint32_t array);
    /// What kernels have from `malloc`. Empty if they have nothing.
    std::vector<std::byte> heap();

    /// Copies only the arrays that differ from the state, as far as the next two calls have told.
    void restore(const MemoryState& state);
    void note_held(const MemoryState& state);
    void note_changed(std::uint32_t array);

  private:
    void load();

    const Catalogue& catalogue_;
    ProbeDispatcher dispatcher_;
    std::unique_ptr<Executor> executor_;
    std::unique_ptr<Replay> replay_;
    bool has_heap_ = false;
    std::vector<const std::byte*> held_;  ///< For each array, the saved bytes that its memory equals, or null.
};

}  // namespace wf::inspect
