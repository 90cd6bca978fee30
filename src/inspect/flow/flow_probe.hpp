#pragma once

#include <limits>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "inspect/flow/flag_memory.hpp"
#include "inspect/flow/flow_program.hpp"

namespace wf::inspect {

/// A place where float-derived integers were cut to a byte, or where sums were cut to their variable.
struct Narrowing {
    int line = 0;
    std::uint64_t wraps = 0;
    double low = std::numeric_limits<double>::infinity();
    double high = -std::numeric_limits<double>::infinity();
    SumType sum;
};

/// The first use of a value that was never set.
struct UnsetUse {
    ThreadId thread = 0;
    int line = 0;
    std::string name;                     ///< Of the variable, if it is known.
    std::optional<TouchedMemory> memory;  ///< If it was loaded from shared or global memory.
    std::int64_t offset = 0;              ///< In `memory`.
};

struct UnsetUses {
    IndexSet threads;
    std::optional<UnsetUse> first;
};

/// The elements of one output that a spoilt value reached.
struct SpoiltElements {
    IndexSet wrapped;
    unsigned wrapped_channels = 0;  ///< Of a picture: a bit for each, in memory order.
    IndexSet not_finite;
};

struct FlowFacts {
    std::map<std::size_t, SpoiltElements> spoilt;  ///< By array.
    std::vector<Narrowing> narrowings;             ///< Those that wrapped, the worst first.
    bool sums_overflow = false;
    UnsetUses unset_variables;
    UnsetUses unset_shared;
    UnsetUses unset_global;  ///< Of what `InitialArray::unset` marks.
};

/// Follows values through the registers, calls and memory of a `-G` program, to see which outputs a wrapped, non-finite
/// or unset one reaches. Copying an unset value is harmless; computing with it or storing it for good is not.
class FlowProbe final : public Probe {
  public:
    /// Which values count as wrapped. Sums seldom overflow, so they are followed in a run of their own, and only then.
    enum class Wrapping { floats, sums };

    /// The probes of one run share the code and the flags.
    FlowProbe(FlowCode& code, BufferFlags& buffers, Wrapping wrapping)
        : code_(code), wrapping_(wrapping), memory_(buffers) {}

    void add(const FlowProbe& other);
    FlowFacts take();

    void begin_block(int worker, Dim3 block) override;
    void end_block(int worker, Dim3 block) override;
    void on_line(const sim::Step& step, std::uint32_t count) override;
    bool watches(const ptx::Function& function, const ptx::Instruction& instruction) override;
    void before(const sim::Step& step) override;
    void on_call(const sim::Step& step, const ptx::Function& callee) override;
    void on_return(const sim::Step& step) override;
    void on_access(const sim::Step& step, const sim::Access& access) override;

  private:
    /// Lanes at one depth may be in different functions, but each lane has its own bit of every slot.
    using CallFrame = std::vector<ValueFlags>;

    struct Warp {
        ThreadId first_thread = 0;
        std::vector<CallFrame> frames;
        std::optional<UnsetUse> unset_load;  ///< Its latest from memory, which names a later use.
        /// The bytes of its stack that hold a copy of unset memory, and the load that it came from.
        std::map<std::int64_t, UnsetUse> stack_copies;
        LaneMask storing_wrapped = 0;  ///< Lanes in which the byte store that comes next is itself what wraps.

        // The run of instructions that has begun. Its steps are taken late, just before something needs them.
        std::size_t function = 0;
        std::uint32_t next_step = 0;
        std::uint32_t end_step = 0;
        LaneMask lanes = 0;
        int depth = 0;
        int line = 0;
    };

    using Part = FlagMemory::Part;

    sim::Interest begin() override;
    void enter(Warp& warp, int depth, std::size_t function, LaneMask lanes);
    void advance(Warp& warp, std::uint32_t end_step);
    /// Takes the steps before the instruction, and returns its frame.
    ValueFlags* reach(const sim::Step& step);
    void use_unset(Warp& warp, LaneMask lanes, int line, std::size_t function, std::span<const FlagSlot> suspects);
    void narrow(const sim::Step& step, const Checkpoint& checkpoint, ValueFlags& flags);
    void cut_sum(const sim::Step& step, const Checkpoint& checkpoint, const ValueFlags& flags);
    void mark_wrapped(const sim::Step& step, Narrowing& narrowing, LaneMask wrapped);

    ValueFlags load(const sim::Step& step, const sim::Access& access, std::uint32_t skip);
    void store(const sim::Step& step, const sim::Access& access, Part part, FlagSlot from, const ValueFlags& flags);
    static void note_stack_copy(Warp& warp, std::int64_t offset, std::uint32_t size);
    void store_in_output(const sim::Step& step, int lane, const WatchedArray& output, Part part, FlagSlot from,
                         const ValueFlags& flags);

    FlowCode& code_;
    Wrapping wrapping_;
    std::span<const FlowFunction> functions_;
    std::vector<Warp> warps_;
    FlagMemory memory_;
    /// By region and offset, the places of the block's shared memory that were given an unset value, and its source.
    std::map<std::pair<std::uint32_t, std::int64_t>, UnsetUse> unset_copies_;
    std::map<const ptx::Instruction*, Narrowing> narrowings_;
    FlowFacts found_;
};

}  // namespace wf::inspect
