#pragma once

#include <cstdint>
#include <initializer_list>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include <functional>
#include "sim/decode/graph.hpp"
#include "sim/math/vector_kernels.hpp"
#include "sim/program.hpp"

namespace wf::sim {

/// Thrown while translating an instruction. It becomes an op that reports the instruction if a thread gets there.
struct Unsupported {};

/// What the functions of a program share while they are decoded.
class Linkage {
  public:
    Linkage(DecodedKernel& decoded, const VectorKernels& simd, std::span<const std::uint64_t> variable_addresses)
        : program(decoded), kernels(simd), addresses(variable_addresses) {}

    RowSlot fixed(FixedRow row);
    Word shared_address(const ptx::Variable& variable);
    /// Has the function decoded, if it has not been yet.
    void reach(std::uint32_t function);
    /// The same for every function whose address is taken.
    void reach_all_pointed_to();

    DecodedKernel& program;
    const VectorKernels& kernels;
    std::span<const std::uint64_t> addresses;  ///< Of the module's global and constant variables.
    std::vector<std::uint32_t> reached;
    /// If it is set, the code is reshaped for speed. It gives a function's graph, or null if that must be called.
    std::function<const Graph*(std::uint32_t function)> inlined;

  private:
    std::map<FixedRow, RowSlot> slots_;
    bool reached_pointed_to_ = false;
};

/// Up to 64 bits. The high word of a narrower value is zero.
struct Value {
    RowSlot low = 0;
    RowSlot high = 0;
};

/// Appends ops to a graph.
class Builder {
  public:
    explicit Builder(Linkage& linkage) : linkage_(linkage) { graph.blocks.emplace_back(); }

    RowSlot variables(std::size_t count);
    RowSlot constant(Word word) { return linkage_.fixed({FixedRow::Kind::constant, word}); }
    Value constant_64(std::uint64_t bits) {
        return {constant(static_cast<Word>(bits)), constant(static_cast<Word>(bits >> 32))};
    }
    Value narrow(RowSlot low) { return {low, constant(0)}; }
    /// The slot's value, if it is a constant.
    std::optional<Word> known(RowSlot slot) const;

    /// Gives the op that many new variables as outputs. The reference lasts until the next op.
    Op& emit(Handler run, std::span<const RowSlot> inputs = {}, std::size_t outputs = 0);
    Op& emit(Handler run, std::initializer_list<RowSlot> inputs, std::size_t outputs = 0) {
        return emit(run, std::span(inputs.begin(), inputs.size()), outputs);
    }
    /// Whether `vector` can round that way.
    bool can_round(Rounding rounding) const;
    RowSlot vector(VectorOp operation, std::initializer_list<RowSlot> inputs, Rounding rounding = Rounding::nearest);
    Value vector_64(VectorOp operation, std::initializer_list<RowSlot> inputs, Rounding rounding = Rounding::nearest);
    /// The result has 64 bits if `wide`.
    Value scalar(Scalar function, Mode mode, std::initializer_list<Value> inputs, bool wide);
    void move(RowSlot to, RowSlot from);

    /// An integer of that type as 32 or 64 bits with none unspecified.
    Value extend(Value value, ptx::Type type);
    /// The same, always as 64 bits.
    Value extend_64(Value value, ptx::Type type);
    Value select(Value yes, Value no, RowSlot choice, bool wide);
    RowSlot invert(RowSlot bits) { return vector(VectorOp::bit_xor, {bits, constant(~0U)}); }

    std::uint32_t add_block(std::uint32_t origin);
    std::uint32_t current_block() const { return current_; }
    void continue_in(std::uint32_t block) { current_ = block; }
    /// Says where the op emitted last leads, which ends its block. Ops then go to a new block, which nothing leads to.
    void lead_to(std::vector<std::uint32_t> successors);
    /// The same, for an op that leads to the new block.
    void lead_on();

    Graph graph;
    const OpSource* site = nullptr;  ///< Given to each op.
    std::uint32_t position = 0;      ///< Of the site's instruction in its function.

  private:
    Op& emit_vector(VectorOp operation, std::initializer_list<RowSlot> inputs, std::size_t outputs, Rounding rounding);

    Linkage& linkage_;
    std::uint32_t current_ = 0;
};

}  // namespace wf::sim
