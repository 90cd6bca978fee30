#pragma once

#include <optional>
#include <string>

#include "inspect/run/probe.hpp"
#include "inspect/source/local_arrays.hpp"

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
    std::int64_t array_element_bytes = 0;  ///< If `memory` names a local array.
};

struct BadAccesses {
    IndexSet threads;
    std::optional<BadAccess> first;  ///< Of the lowest thread.
};

struct AccessFacts {
    BadAccesses out_of_bounds;
    BadAccesses misaligned;
    /// It divides a thread's number in the whole grid by the picture's width, to turn it into x and y again.
    bool unflattens_index = false;
    IndexSet read_pixels;
};

/// Collects the bad accesses of a `-G` program, and what else bears on who writes where.
class AccessProbe final : public Probe {
  public:
    AccessFacts take() { return std::move(found_); }

    void on_access(const sim::Step& step, const sim::Access& access) override;
    bool watches(const ptx::Function& function, const ptx::Instruction& instruction) override;
    void before(const sim::Step& step) override;

  private:
    sim::Interest begin() override;
    void note(BadAccesses& into, LaneMask lanes, const sim::Step& step, const sim::Access& access) const;
    void check_array(const sim::Step& step, const ArrayAccess& meant);
    bool unflattens(const sim::Step& step) const;

    std::optional<ArrayAccesses> arrays_;
    AccessFacts found_;
};

}  // namespace wf::inspect
