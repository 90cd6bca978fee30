#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "inspect/run/each_worker.hpp"
#include "inspect/run/probe.hpp"

namespace wf::inspect {

/// One side of a conflict.
struct RacingAccess {
    ThreadId thread = 0;
    int line = 0;
    sim::Access::Kind kind = sim::Access::Kind::load;
};

/// Two accesses to one place with nothing to order them. `writer` writes; `other` may too.
struct Conflict {
    RacingAccess writer;
    RacingAccess other;
    TouchedMemory touched;
    std::int64_t offset = 0;
};

/// The elements of one output that several threads of a launch store to, with nothing to order them.
struct Overwrites {
    Conflict first;
    IndexSet elements;
    bool values_differ = false;
};

struct Conflicts {
    IndexSet racing_threads;
    std::optional<Conflict> race;
    bool in_shared_memory = false;
    bool lost_update = false;  ///< Two threads also store to one place on the line of `race`, as `+=` does.
    std::set<std::size_t> raced_arrays;
    std::map<std::size_t, Overwrites> overwrites;  ///< By array.
};

/// What one lane stores. The widest store has four 8-byte parts.
using StoredWords = std::array<std::uint32_t, 8>;

/// Finds races and overwritten elements from the accesses and the barriers between them, so that the order in which
/// warps happened to run does not matter. Each 4-byte word keeps lists of who has touched it.
class RaceProbe final : public Probe {
  public:
    /// Blocks that may run in any order have no conflict in global memory, so then only shared memory is watched.
    explicit RaceProbe(BlockOrder order) : only_shared_(order == BlockOrder::any) {}

    Conflicts take();
    void add(const RaceProbe& other);

    void begin_block(int worker, Dim3 block) override;
    void on_access(const sim::Step& step, const sim::Access& access) override;
    void on_sync(const sim::Step& step, const sim::Sync& sync) override;
    void on_barrier_release(int worker, Dim3 block, std::uint32_t barrier) override;
    bool watches(const ptx::Function& function, const ptx::Instruction& instruction) override;
    void before(const sim::Step& step) override;
    void end_launch() override;

  private:
    using Kind = sim::Access::Kind;
    using Link = std::uint32_t;  ///< Into a pool of touches; 0 ends a list.

    struct Touch {
        ThreadId thread = 0;
        Link next = 0;
        std::uint32_t value = 0;  ///< What was stored, with each byte in its place.
        std::uint32_t clock = 0;
        std::uint32_t line : 24 = 0;
        std::uint32_t bytes : 4 = 0;  ///< Which of the word's.
        std::uint32_t is_volatile : 1 = 0;
        std::uint32_t is_indivisible : 1 = 0;  ///< An atomic, or a load that may watch one. Two such never race.
    };
    /// For each kind of access, each word's newest touch. Empty until there is one.
    using Heads = std::array<std::vector<Link>, 3>;
    struct Word {
        std::uint32_t region = 0;
        std::uint32_t index = 0;
    };
    /// On a picture, where it counts only if the pixel is not overwritten in the end.
    struct Deferred {
        RacingAccess writer;
        RacingAccess other;
        std::uint32_t region = 0;
        std::uint32_t offset = 0;
    };

    sim::Interest begin() override;
    void forget_shared_memory();
    void touch(Word word, Kind kind, const Touch& now, std::vector<Touch>& pool);
    void compare(Word word, Kind earlier_kind, Kind kind, const Touch& now, std::vector<Touch>& pool);
    bool ordered(const Touch& earlier, const Touch& now) const;
    void overwrite(Word word, const Touch& earlier, const Touch& now);
    void race(std::uint32_t region, std::uint32_t offset, RacingAccess writer, RacingAccess other);
    void count_race(const Deferred& race);

    bool only_shared_;
    Conflicts found_;
    IndexSet contended_lines_;  ///< Where two threads store to one place.
    std::vector<Heads> heads_;  ///< For each region.
    std::vector<Touch> global_pool_;
    std::vector<Touch> shared_pool_;
    std::vector<Deferred> deferred_;
    PerLane<StoredWords> stored_{};  ///< By the store that is being looked at.

    ThreadId block_start_ = 0;
    std::uint32_t clock_ = 0;  ///< Ticks at each of the block's barriers and warp syncs.
    std::uint32_t barrier_clock_ = 0;
    std::vector<std::uint32_t> sync_clocks_;  ///< For each thread of the block, its last warp sync.
    std::vector<bool> fenced_;                ///< For each block of the launch.
    bool block_used_atomic_ = false;
};

}  // namespace wf::inspect
