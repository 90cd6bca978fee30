#pragma once

#include <optional>
#include <string>

#include "inspect/probe.hpp"

namespace wf::inspect {

struct BadAccess {
    ThreadId thread = 0;
    int line = 0;
    sim::Access::Kind kind = sim::Access::Kind::load;
    std::uint32_t size = 0;
    std::string memory;  ///< Empty for a null or wild pointer.
    ptx::Space space = ptx::Space::global;
    std::size_t memory_size = 0;
    std::int64_t offset = 0;
    bool on_picture = false;
    bool dynamic_shared = false;
};

struct BadAccesses {
    IndexSet threads;
    std::optional<BadAccess> first;  ///< Of the lowest thread.
};

struct AccessFacts {
    BadAccesses out_of_bounds;
    BadAccesses misaligned;
    /// It takes a remainder by the picture's width, as a kernel does that turns one long index into x and y.
    bool unflattens_index = false;
};

/// Collects the accesses that the simulator dropped.
class AccessProbe final : public Probe {
  public:
    AccessFacts take() { return std::move(found_); }

    void on_access(const sim::Step& step, const sim::Access& access) override;
    bool watches(const ptx::Function& function, const ptx::Instruction& instruction) override;
    void before(const sim::Step& step) override;

  private:
    sim::Interest begin() override { return {.accesses = true}; }
    void note(BadAccesses& into, LaneMask lanes, const sim::Step& step, const sim::Access& access) const;

    AccessFacts found_;
};

}  // namespace wf::inspect
