#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <vector>

#include <map>
#include <memory>
#include <span>
#include "core/geometry.hpp"
#include "ptx/module.hpp"
#include "sim/math/scalar.hpp"
#include "sim/math/vector_op.hpp"

namespace wf::sim {

/// Every value is one word a lane, or two for 64 bits. A predicate is all ones or zero. The bits above a narrower
/// value are unspecified, so whatever depends on them extends it first.
using Word = std::uint32_t;

inline std::size_t words_in(std::size_t bytes) { return divide_up(bytes, sizeof(Word)); }

/// Names a row of words, one for each lane. From 0 up, a row of the current call; below 0,
/// `DecodedKernel::fixed[~slot]`.
using RowSlot = std::int32_t;

struct Interpreter;
struct Op;
class FusedRun;
struct Row;

/// Runs an op for the active lanes. Returns the next one, or null when no lanes are ready.
using Handler = const Op* (*)(Interpreter&, const Op&);

/// Tells `BatchObserver`s of an op that does nothing else. The rows are its inputs.
using Event = void (*)(Interpreter&, const Op&, std::span<const Row>);

inline constexpr std::uint8_t address_slots = 8;

/// The instruction that an op came from.
struct OpSource {
    const ptx::Function* function = nullptr;
    const ptx::Instruction* instruction = nullptr;
    /// In the user's source; where the compiler gave none, the last one before it. 0 in a library function.
    int line = 0;
};

struct Op {
    Handler run = nullptr;
    std::uint8_t outputs = 0;
    std::uint8_t inputs = 0;
    /// Lanes that wait elsewhere may still need their words of the outputs.
    bool merges = false;
    VectorOp vector = VectorOp::none;
    std::array<RowSlot, 4> out{};
    std::array<RowSlot, 8> in{};

    /// For the op that ends a block: how many ops the block has, and where it leads.
    std::uint32_t cost = 0;
    std::uint32_t target_count = 0;
    const Op* const* targets = nullptr;

    std::int64_t immediate = 0;
    Mode mode;
    std::uint8_t access_size = 0;
    /// Into `Interpreter::known_addresses`. If it repeats, an earlier access of its block has filled that from the same
    /// rows.
    std::uint8_t address_slot = 0;
    bool repeats_address = false;
    bool pure = false;          ///< It does nothing but set its outputs.
    Scalar scalar = nullptr;    ///< What `run_scalar` computes.
    Handler inner = nullptr;    ///< What `run_rounded` runs.
    Event event = nullptr;      ///< What `run_batch_event` calls.
    FusedRun* fused = nullptr;  ///< The run of ops that starts here.
    const OpSource* site = nullptr;
};

/// A row that is the same in every call.
struct FixedRow {
    enum class Kind : std::uint8_t {
        scratch,  ///< Holds values that do not outlive their block of ops.
        constant,
        parameter,  ///< That word of the kernel's parameters.
        // For these four, `value` is the axis.
        thread_index,
        block_index,
        block_size,
        grid_size,
        thread_number,  ///< In its block, counting x first.
        dynamic_shared_size
    };

    Kind kind = Kind::scratch;
    Word value = 0;

    auto operator<=>(const FixedRow&) const = default;
};

/// A decoded function. A call's rows start with its parameters and results; those of a call that it makes follow
/// its own, so passing arguments copies nothing.
struct Routine {
    const ptx::Function* function = nullptr;
    std::vector<Op> ops;  ///< Lanes at an earlier op run first, which is what makes them reconverge.
    std::vector<const Op*> targets;
    std::int32_t rows = 0;
    std::int32_t argument_rows = 0;  ///< The most that a call from it passes.
    std::uint32_t stack_bytes = 0;
    std::vector<RowSlot> registers;  ///< The low word of each PTX register. Only in an observed program.
};

/// A kernel and all that it may call, decoded.
struct DecodedKernel {
    const ptx::Module* module = nullptr;
    const Routine* entry = nullptr;
    std::vector<Routine> routines;                     ///< As `ptx::Module::functions`; those out of reach have no ops.
    std::map<std::uint64_t, const Routine*> callable;  ///< By address: those that a pointer may lead to.
    std::vector<FixedRow> fixed;
    std::deque<OpSource> sites;
    std::vector<std::shared_ptr<FusedRun>> fused_runs;
    /// Those that it uses. The first stands for all dynamic shared memory, and is null if there is none.
    std::vector<const ptx::Variable*> shared{nullptr};
    std::vector<std::size_t> parameter_offsets;  ///< One more than there are parameters: the last is their size.
    std::size_t stack_bytes = 0;                 ///< The most that a thread needs, unless it recurses.
    bool uses_warps = false;                     ///< It can tell which lanes share a warp.
    bool allocates = false;                      ///< It may call `malloc`.
    bool cooperates = false;                     ///< Threads of a block can wait for each other.

    DecodedKernel() = default;
    DecodedKernel(DecodedKernel&&) = delete;
};

}  // namespace wf::sim
