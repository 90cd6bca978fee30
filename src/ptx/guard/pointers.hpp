#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "ptx/flow.hpp"
#include "ptx/module.hpp"

namespace wf::ptx::guard {

/// What a pointer was derived from: a variable's address, or the value of a kernel's pointer parameter.
struct Root {
    const Variable* variable = nullptr;
    bool is_argument = false;

    Space space() const { return is_argument ? Space::global : variable->space; }
    bool operator==(const Root&) const = default;
};

/// A 64-bit value that is exactly `root + scale * index + constant`, where each part may be missing.
struct Affine {
    std::optional<Root> root;
    bool generic = false;                  ///< The root's address is a generic one.
    const Instruction* widener = nullptr;  ///< Its second operand is the 32-bit index.
    std::int64_t scale = 0;
    bool is_signed = true;
    std::int64_t constant = 0;
};

/// What can be told about a function's addresses without running it. It lets most checks be one 32-bit comparison.
class Pointers {
  public:
    Pointers(const Module& module, const Function& function);

    /// Only decides what an address is compared with: a wrong answer gives a false fault, never an unchecked access.
    std::optional<Root> root(const Operand& operand) const;
    /// Relies on the compiler's rule that a register which is assigned once is assigned before each use.
    std::optional<Affine> affine(const Operand& operand) const;
    /// A power of two that always divides the value.
    std::uint32_t alignment(const Operand& operand) const { return 1U << zero_bits(operand); }

  private:
    struct Origin {
        /// An `opaque` value came from memory, and may be a pointer or a number.
        enum class Kind : std::uint8_t { unset, number, opaque, root, many };

        Kind kind = Kind::unset;
        Root root;

        bool operator==(const Origin&) const = default;
    };

    struct Facts {
        int assignments = 0;
        bool made_global = false;
        Origin origin;
        int zero_bits = 8;
        std::optional<Affine> affine;
    };

    static Origin either(const Origin& a, const Origin& b);
    static Origin sum(const Origin& a, const Origin& b);

    const Variable* variable(const Operand& operand) const;
    std::optional<Root> loaded_argument(const Instruction& instruction) const;
    Origin origin(const Operand& operand) const;
    Origin origin_of_result(const Instruction& instruction) const;
    int zero_bits(const Operand& operand) const;
    int zero_bits_of_result(const Instruction& instruction) const;
    std::optional<Affine> affine_result(const Instruction& instruction) const;

    const Module& module_;
    const Function& function_;
    std::vector<Facts> registers_;
};

}  // namespace wf::ptx::guard
