#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "launch/executor.hpp"
#include "ptx/module.hpp"

namespace wf::sim {

/// Bit n is lane n of a warp.
using LaneMask = std::uint32_t;

template <typename Value>
using PerLane = std::array<Value, warp_size>;

/// Something that an address can point into: a buffer, a variable, or a thread's stack.
struct Region {
    std::string name;  ///< As the user knows it.
    ptx::Space space = ptx::Space::global;
    std::size_t size = 0;
    const Buffer* buffer = nullptr;           ///< If it is one.
    const ptx::Variable* variable = nullptr;  ///< If it is one.
    std::size_t shared_offset = 0;            ///< Where it starts in the block's shared memory, which decides banks.
    std::optional<Texture> texture;           ///< If its address is a handle.
    bool is_heap = false;                     ///< It is what `malloc` in a kernel hands out.
};

/// The region, as faults and findings describe it.
Memory memory_of(const Region& region);

struct LaunchInfo {
    const ptx::Module& module;  ///< Lives as long as the loaded Module.
    const ptx::Function& entry;
    LaunchShape shape;
    std::span<const Argument> arguments;
    std::span<const Region> regions;  ///< Valid until the launch ends.
    int workers = 1;                  ///< Every `worker` is below this.
};

class BatchObserver;

/// What an observer wants of one launch. Events that are left off cost nothing. If it wants none, watches nothing and
/// chooses no block, the launch runs as if unobserved, without even `begin_block`.
struct Interest {
    bool lines = false;
    bool branches = false;
    bool calls = false;
    bool accesses = false;        ///< Global, shared and constant memory, and every bad access.
    bool local_accesses = false;  ///< A thread's stack too, which `-G` code uses all the time.
    bool syncs = false;
    bool texels = false;  ///< A texture's fetch counts as loads: one for each texel that it uses.
    /// Lets blocks run side by side, each from its beginning to its end on one worker. Otherwise they run in order.
    bool parallel = false;
    /// If there are any, they get the events in place of the `Observer`, and of the kinds above only `accesses`,
    /// `local_accesses` and `texels` count. Small blocks then share a batch, as they do unobserved.
    std::vector<BatchObserver*> batches;
    bool lone_blocks = false;        ///< No batch is shared after all.
    std::optional<Dim3> only_block;  ///< No other block is observed, or run.
    /// With `only_block` or `sampled_blocks`, the others run after all, unobserved, so that memory ends up as it would.
    bool run_others = false;
    /// If there are any, only these blocks are run. They are numbered with x first, and listed in rising order.
    std::vector<std::uint64_t> sampled_blocks;
};

/// What an address points at: an index into `LaunchInfo::regions`, and the bytes from that region's start.
struct Place {
    std::uint32_t region = 0xffffffff;  ///< As `Access::no_region`.
    std::int64_t offset = 0;
};

/// A view of one warp's state, valid during the event.
class WarpState {
  public:
    /// The bits of a register of the current function, of a literal, or of a special register, in every lane.
    /// Registers are zero-extended; a predicate is 0 or 1. Lanes that never wrote the register hold any value.
    virtual PerLane<std::uint64_t> read(const ptx::Operand& operand) const = 0;
    /// The same for an index into `Function::registers`.
    virtual PerLane<std::uint64_t> read_register(std::uint32_t index) const = 0;
    /// Copies what that lane sees at a generic address, such as `%SP + 8`. False if it is out of bounds.
    virtual bool read_memory(int lane, std::uint64_t address, std::span<std::byte> bytes) const = 0;
    /// Where an instruction on that space goes with that address.
    virtual Place locate(ptx::Space space, std::uint64_t address) const = 0;
    /// What the block now sees in a region that is no stack.
    virtual std::span<const std::byte> bytes_of(std::uint32_t region) const = 0;

  protected:
    ~WarpState() = default;
};

/// Some lanes of one warp at one instruction.
struct Step {
    int worker = 0;
    Dim3 block{0, 0, 0};
    std::uint32_t warp = 0;  ///< Lane n is thread `32 * warp + n` of the block, counting x first.
    LaneMask lanes = 0;      ///< Those that execute it; never none.
    LaneMask alive = 0;      ///< Those that exist and have not exited.
    const ptx::Function* function = nullptr;
    const ptx::Instruction* instruction = nullptr;  ///< Points into `function->body`.
    int depth = 0;                                  ///< Calls in progress; 0 in the kernel itself.
    /// The user's line that the instruction came from or, in a library function, the one that called it.
    int user_line = 0;
    bool in_library = false;  ///< The instruction's own position is not in the user's file.
    const WarpState* state = nullptr;
};

/// One warp's load, store or atomic. Entries of lanes outside `Step::lanes` mean nothing.
struct Access {
    using Kind = AccessKind;
    static constexpr std::uint32_t no_region = 0xffffffff;

    Kind kind = Kind::load;
    std::uint32_t size = 0;  ///< Bytes for each lane.
    /// Lanes whose access was dropped.
    LaneMask out_of_bounds = 0;
    LaneMask misaligned = 0;
    /// Into `LaunchInfo::regions`: what the address is in or near. `no_region` for a null or wild pointer.
    PerLane<std::uint32_t> region;
    /// From the start of the region, so negative or too large when out of bounds. Buffers start on a 256-byte boundary.
    PerLane<std::int64_t> offset;
};

/// A barrier, or an instruction at which lanes of a warp wait for each other (`__syncwarp`, shuffles and votes).
struct Sync {
    enum class Kind : std::uint8_t { block, warp };

    Kind kind = Kind::block;
    std::uint32_t barrier = 0;  ///< Which of a block's 16 barriers.
    LaneMask members = 0;       ///< The mask that a warp's instruction names.
};

/// Watches launches. One warp's events come in the order in which it ran; the warps of a block interleave in any way
/// that its barriers allow. An exception thrown from here ends the launch and reaches its caller.
class Observer {
  public:
    virtual ~Observer() = default;

    virtual Interest begin_launch(const LaunchInfo& launch) = 0;
    /// Asked once a launch for each instruction that it may reach: whether to call `before` and `after` for it.
    virtual bool watches(const ptx::Function& /*function*/, const ptx::Instruction& /*instruction*/) { return false; }
    /// Also after a fault that ended the launch, but not after an exception.
    virtual void end_launch() {}

    virtual void begin_block(int /*worker*/, Dim3 /*block*/) {}
    virtual void end_block(int /*worker*/, Dim3 /*block*/) {}

    /// The lanes are about to run `count` instructions from this one on, all with one `position`, and with no label,
    /// branch, call or sync before the last. Every instruction that runs is in exactly one such event.
    virtual void on_line(const Step& /*step*/, std::uint32_t /*count*/) {}
    /// `Step::lanes` leaves out those whose guard is false. `after` is not called for a branch, call, return or exit.
    virtual void before(const Step& /*step*/) {}
    virtual void after(const Step& /*step*/) {}
    /// A guarded `bra`, or a `brx`, where `taken` is the lanes that go the same way as the lowest one.
    virtual void on_branch(const Step& /*step*/, LaneMask /*taken*/) {}
    /// The step is the `call`, in the caller. Lanes that call different functions come in separate events.
    virtual void on_call(const Step& /*step*/, const ptx::Function& /*callee*/) {}
    /// The step is a `ret` or an `exit`.
    virtual void on_return(const Step& /*step*/) {}
    /// Before memory changes. A store's values are `step.state->read(...)` of its operands. Never for parameters.
    virtual void on_access(const Step& /*step*/, const Access& /*access*/) {}
    /// The lanes arrive at a block's barrier, or pass a warp's sync.
    virtual void on_sync(const Step& /*step*/, const Sync& /*sync*/) {}
    /// A barrier lets its threads go on. Threads that have exited count as arrived, as on the hardware.
    virtual void on_barrier_release(int /*worker*/, Dim3 /*block*/, std::uint32_t /*barrier*/) {}
};

}  // namespace wf::sim
