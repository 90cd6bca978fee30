#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "inspect/memory/held_values.hpp"
#include "inspect/memory/warp_values.hpp"

namespace wf::inspect {

/// Follows the values of a block through its registers, calls and memory, to tell which cells each comes from.
class SourceProbe final : public Probe {
  public:
    /// What is kept of one block's values.
    static constexpr std::size_t max_bytes = 192 << 20;
    /// For all the blocks that it watches, in about the time that one lane's join takes.
    static constexpr std::uint64_t max_work = 400'000'000;

    /// Is told of each block that ran to its end. It may throw `SeenEnough`.
    using Listener = std::function<void(Dim3 block)>;

    /// `values` holds those of the latest block. All three must outlive it.
    SourceProbe(const Catalogue& catalogue, const Listing& listing, BlockValues& values, Listener listener)
        : catalogue_(catalogue), listing_(listing), values_(values), listener_(std::move(listener)) {}

    /// Counts work towards the limit. Throws `SeenEnough` past either limit.
    void charge(std::uint64_t work);
    /// For each array, whether any block that it watched tried to write it.
    const std::vector<bool>& written() const { return written_; }

    bool watches(const ptx::Function& function, const ptx::Instruction& instruction) override;
    void begin_block(int worker, Dim3 block) override;
    void end_block(int worker, Dim3 block) override;
    void on_line(const sim::Step& step, std::uint32_t count) override;
    void before(const sim::Step& step) override;
    void after(const sim::Step& step) override;
    void on_branch(const sim::Step& step, LaneMask taken) override;
    void on_call(const sim::Step& step, const ptx::Function& callee) override;
    void on_return(const sim::Step& step) override { warps_[step.warp].values.leave(step); }
    void on_access(const sim::Step& step, const sim::Access& access) override;
    void on_sync(const sim::Step& step, const sim::Sync& sync) override;
    void on_barrier_release(int worker, Dim3 block, std::uint32_t barrier) override;

  private:
    struct Warp {
        WarpValues values;
        LaneValues offered;  ///< To the shuffle or the vote that its lanes are at.
        PerLane<std::uint8_t> shuffled_from{};
        LaneValues operands;  ///< Of the store or the atomic that comes next, with all that decided it but its value.
    };

    /// One thread's store, which has yet to take effect.
    struct PendingStore {
        HeldValues::Bytes to;
        CellWrite write;
        std::int64_t start = 0;  ///< Of the whole access.
    };

    sim::Interest begin() override;
    CellWrite write_of(const sim::Step& step, int lane, CellWrite::Kind kind, ValueId own) const;
    void select(const sim::Step& step);
    void offer(const sim::Step& step, SourceRole role);
    void load(const sim::Step& step, const sim::Access& access, LaneValues& into, std::uint32_t skip,
              std::uint32_t size);
    void store(const sim::Step& step, const sim::Access& access, const LaneValues& from, std::uint32_t skip,
               std::uint32_t size);
    void update(const sim::Step& step, const sim::Access& access);
    void keep(const sim::Step& step, const ptx::Instruction& store, const LaneValues& condition);

    const Catalogue& catalogue_;
    const Listing& listing_;
    BlockValues& values_;
    Listener listener_;
    std::vector<SourceFunction> functions_;
    std::vector<MappedRegion> regions_;
    std::optional<HeldValues> held_;
    std::vector<Warp> warps_;
    std::vector<PendingStore> pending_;
    std::vector<bool> written_;
    bool in_block_ = false;
    std::uint32_t phase_ = 0;
    ValueId votes_ = 0;       ///< At the barrier that the block's threads are reaching.
    ValueId last_votes_ = 0;  ///< At the one that last let them go.
    std::uint64_t work_ = 0;
    std::uint64_t next_look_ = 0;
};

}  // namespace wf::inspect
