#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "sim/decode/builder.hpp"

namespace wf::sim {

/// Where a function keeps one of its variables.
struct VariablePlace {
    std::optional<RowSlot> first_row;           ///< Parameters and results, a word in each row.
    std::optional<std::uint32_t> stack_offset;  ///< Local variables, and parameters whose address is taken.
};

/// A builder that knows a PTX function's names, and the instruction in hand.
class Translator : public Builder {
  public:
    /// If `observed`, every register keeps a row of its own.
    Translator(Linkage& shared, const ptx::Function& translated, bool observed);

    const ptx::Instruction& instruction() const { return *site->instruction; }
    bool has(std::string_view modifier) const { return instruction().has(modifier); }
    ptx::Type type(std::size_t index = 0) const;
    bool wide() const { return ptx::size_of(type()) == 8; }
    const ptx::Operand& operand(std::size_t index) const;
    /// Which of these modifiers it has.
    std::optional<std::size_t> choice(std::initializer_list<std::string_view> modifiers) const;
    /// Its type, rounding, `ftz` and `sat`.
    Mode mode() const;

    Value read(const ptx::Operand& source, ptx::Type as);
    /// The operand at that index, as the instruction's type unless another is given.
    Value in(std::size_t index) { return read(operand(index), type()); }
    Value in(std::size_t index, ptx::Type as) { return read(operand(index), as); }
    RowSlot word(std::size_t index) { return in(index, ptx::Type::b32).low; }
    void write(const ptx::Operand& target, Value value);
    void out(Value value) { write(operand(0), value); }
    void out(RowSlot value) { out(narrow(value)); }

    /// The variable that a `global` or `variable` operand names.
    const ptx::Variable& variable(const ptx::Operand& symbol) const;
    /// The address of a variable or a function, in its own state space.
    Value address_of(const ptx::Operand& symbol);
    Value stack_address(std::uint32_t offset);
    /// The row that is word `index` of a called function's parameters and results.
    RowSlot argument(std::size_t index);
    std::uint32_t block_at(const ptx::Operand& label) const;

    Linkage& linkage;
    const ptx::Function& function;
    std::vector<RowSlot> registers;
    std::vector<VariablePlace> homes;
    std::vector<std::optional<std::uint32_t>> label_blocks;  ///< For each instruction, and one past the last.
    std::uint32_t stack_bytes = 0;
    RowSlot carry = 0;

  private:
    void place_variables();
    Value read_special(std::string_view name);
};

/// How to translate the instructions with one opcode.
struct Rule {
    std::string_view opcode;
    /// Those that it understands besides types, each between spaces. Any other makes the instruction unsupported.
    std::string_view modifiers;
    void (*translate)(Translator&);
};

// An instruction whose first type is floating-point is looked up in `float_rules`, not `integer_rules`.
std::span<const Rule> float_rules();
std::span<const Rule> integer_rules();
std::span<const Rule> data_rules();
std::span<const Rule> memory_rules();
std::span<const Rule> control_rules();
std::span<const Rule> texture_rules();

/// The elements of `{a, b}`, or the operand alone.
std::span<const ptx::Operand> elements_of(const ptx::Operand& operand);

/// Whether `a < b`, or if `inverted` whether not. Both must be extended.
RowSlot integer_less(Translator& t, Value a, Value b, ptx::Type type, bool inverted);
/// The operand at that index, with a subnormal float flushed to zero if the instruction says so.
Value float_operand(Translator& t, std::size_t index, ptx::Type type);
/// The type of one half of a packed pair; any other type stays as it is.
ptx::Type unpacked(ptx::Type type);
Value upper_half(Translator& t, Value pair);
/// Writes `a|b`, or just `a`.
void write_pair(Translator& t, RowSlot first, RowSlot second);
/// Loads and conversions fill a register that is wider than their type.
void write_extended(Translator& t, const ptx::Operand& target, Value value, ptx::Type type);
/// Lays out elements that have `bytes` between them as memory would.
std::vector<RowSlot> pack_words(Translator& t, std::span<const ptx::Operand> elements, std::uint32_t bytes);
void unpack_words(Translator& t, std::span<const RowSlot> words, std::span<const ptx::Operand> elements,
                  std::uint32_t bytes, bool extends);
/// Copies the parameters whose address is taken to the stack.
void spill_parameters(Translator& t);
/// Ends the block as `ret` does.
void leave_function(Translator& t);

}  // namespace wf::sim
