#pragma once

#include <cstdint>
#include <vector>

#include "inspect/flow/value_flags.hpp"
#include "inspect/source/listing.hpp"

namespace wf::inspect {

/// A place for ValueFlags in a call's frame: a register, or one byte of a parameter.
using FlagSlot = std::uint32_t;

namespace slots {
inline constexpr FlagSlot clean = 0;      ///< Never written.
inline constexpr FlagSlot discarded = 1;  ///< Never read.
inline constexpr FlagSlot undefined = 2;  ///< Always unset.
inline constexpr FlagSlot returned = 3;   ///< Where a callee leaves its result.
inline constexpr FlagSlot returned_bytes = 64;
inline constexpr FlagSlot registers = returned + returned_bytes;
}  // namespace slots

/// What an instruction does to flags.
struct FlowStep {
    enum class Kind : std::uint8_t {
        copy,        ///< To `width` slots.
        mask,        ///< A copy that the user has cut to size.
        bits,        ///< It may set part of an unset word, as for a bit field.
        arithmetic,  ///< From here on, the sources must be set.
        from_float,
        other,
        test,  ///< Its result carries nothing on.
    };

    Kind kind = Kind::copy;
    std::uint8_t width = 1;
    bool guarded = false;  ///< Some lanes may keep what they had.
    FlagSlot to = slots::discarded;
    FlagSlot a = slots::clean;
    FlagSlot b = slots::clean;
    FlagSlot c = slots::clean;
};

/// The 8- or 16-bit variable that a sum is cut to.
struct SumType {
    std::uint8_t bits = 0;  ///< 0 if it is no sum.
    bool is_signed = false;

    std::int64_t lowest() const { return is_signed ? -(std::int64_t{1} << (bits - 1)) : 0; }
    std::int64_t highest() const { return lowest() + (std::int64_t{1} << bits) - 1; }
};

/// An instruction whose operands' values matter.
struct Checkpoint {
    enum class Kind : std::uint8_t {
        none,
        narrowing,   ///< An integer is cut to a byte.
        short_sum,   ///< A sum is cut to 16 bits.
        to_integer,  ///< A NaN or an infinity would become a number.
        clamp,       ///< A NaN would.
    };

    Kind kind = Kind::none;
    bool signed_byte = false;
    const ptx::Operand* value = nullptr;
    const ptx::Operand* real = nullptr;  ///< The float that a narrowed value was converted from just before.
    SumType sum;
};

struct FlowFunction {
    bool is_users = false;
    bool has_guards = false;
    /// A maths function of floats alone: its steps only pass its arguments' flags to its result.
    bool summarised = false;
    std::vector<FlowStep> steps;
    std::vector<std::uint32_t> first_step;  ///< For each instruction, and one past the last.
    std::vector<Checkpoint> checkpoints;    ///< For each instruction.
    std::vector<FlagSlot> variables;        ///< For each variable that is a parameter, its first byte.
    /// For each register that only carries bytes from a load to a store, as of a `uchar4`: a slot for each byte.
    std::vector<FlagSlot> bundles;
    FlagSlot slot_count = 0;

    FlagSlot bundle_of(const ptx::Operand& operand) const {
        return operand.kind == ptx::Operand::Kind::reg ? bundles[operand.index] : slots::clean;
    }
};

inline FlagSlot slot_of(const ptx::Operand& operand) {
    return operand.kind == ptx::Operand::Kind::reg ? slots::registers + operand.index : slots::clean;
}

bool writes_first_operand(const ptx::Instruction& instruction);

/// The elements of `{a, b}`, or the operand alone.
inline std::span<const ptx::Operand> parts_of(const ptx::Operand& operand) {
    return operand.kind == ptx::Operand::Kind::list ? std::span(operand.elements) : std::span(&operand, 1);
}

/// For each function of a `-G` module. Loads and stores are left to whoever sees their addresses.
std::vector<FlowFunction> translate_flow(const ptx::Module& module, const Listing& listing);

/// The same, made once for the probes of one run.
class FlowCode {
  public:
    explicit FlowCode(const Listing& listing) : listing_(listing) {}

    const std::vector<FlowFunction>& of(const ptx::Module& module) {
        if (functions_.empty()) functions_ = translate_flow(module, listing_);
        return functions_;
    }

  private:
    const Listing& listing_;
    std::vector<FlowFunction> functions_;
};

}  // namespace wf::inspect
