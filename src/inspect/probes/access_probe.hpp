#pragma once

#include <cstddef>
#include <limits>
#include <map>
#include <optional>
#include <set>

#include "inspect/run/probe.hpp"
#include "inspect/source/local_arrays.hpp"

namespace wf::inspect {

/// One thread's bad access.
struct BadAccessExample {
    ThreadId thread = 0;
    int line = 0;
    BadAccess access;
    TouchedMemory touched;
    std::optional<Array> local_array;  ///< The one that it meant to stay within, if it is on the stack.
};

struct BadAccesses {
    IndexSet threads;
    std::optional<BadAccessExample> first;  ///< Of the lowest thread.
    std::set<std::size_t> stores_of_first;  ///< The arrays in which that thread makes a bad store.
};

/// The lowest and the highest offset at which an access starts.
struct ByteSpan {
    std::int64_t lowest = std::numeric_limits<std::int64_t>::max();
    std::int64_t highest = 0;

    void add(ByteSpan other) { *this = {std::min(lowest, other.lowest), std::max(highest, other.highest)}; }
};

struct AccessFacts {
    BadAccesses out_of_bounds;
    BadAccesses misaligned;
    /// The outputs by whose width it divides a thread's number in the whole grid, to turn that into x and y again.
    std::set<std::size_t> unflattened;
    /// For each output that has first contents, the elements that were read. Those that were written may be left out.
    std::map<std::size_t, IndexSet> read_elements;
    std::map<std::size_t, ByteSpan> read_spans;  ///< For each array that was read.
};

bool divides_integers(const ptx::Instruction& instruction);

/// Whether a division in this block can show that a kernel turns a thread's number into x and y again.
inline bool shows_unflattening(Dim3 block) { return block.x == 0 && block.y <= 1; }

/// Adds to `AccessFacts::unflattened`, given one thread's division in such a block.
void note_unflattening(const WatchedLaunch& watched, Dim3 block, Dim3 thread, std::uint64_t dividend,
                       std::uint64_t divisor, std::set<std::size_t>& unflattened);

/// Collects the bad accesses of a `-G` program, and what else bears on who writes where.
class AccessProbe final : public Probe {
  public:
    AccessFacts take() { return std::move(found_); }
    void add(const AccessProbe& other);

    void on_access(const sim::Step& step, const sim::Access& access) override;
    bool watches(const ptx::Function& function, const ptx::Instruction& instruction) override;
    void before(const sim::Step& step) override;

  private:
    sim::Interest begin() override;
    void note(BadAccess::Problem problem, LaneMask lanes, const sim::Step& step, const sim::Access& access);
    void check_array(const sim::Step& step, const ArrayAccess& meant);

    std::optional<ArrayAccesses> arrays_;
    AccessFacts found_;
};

}  // namespace wf::inspect
