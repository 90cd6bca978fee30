#include "sim/decode/stack_variables.hpp"

#include <algorithm>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "sim/run/batch_events.hpp"
#include "sim/run/handlers.hpp"

namespace wf::sim {
namespace {

constexpr std::uint32_t largest_kept_stack = 1024;

class StackKeeper {
  public:
    StackKeeper(Builder& builder, std::uint32_t bytes)
        : builder_(builder),
          graph_(builder.graph),
          bytes_(bytes),
          values_(graph_.variables),
          in_bytes_(words_in(bytes)) {}

    bool keep() {
        find_addresses();
        if (!for_all_ops([this](const Op& op) { return allows(op); })) return false;
        const Graph before = graph_;
        first_ = builder_.variables(words_in(bytes_) * sizeof(Word));
        for (std::uint32_t block = 0; block < graph_.blocks.size(); ++block) rewrite(block);
        if (std::ranges::none_of(unset_variables(graph_), [this](RowSlot variable) { return variable >= first_; }))
            return true;
        graph_ = before;
        return false;
    }

  private:
    /// What a variable that is written only once is known to hold.
    struct Known {
        std::uint32_t writes = 0;
        std::optional<Word> constant;
        std::optional<std::int64_t> place;  ///< It is the low word of this place on the stack.
    };

    template <typename Test>
    bool for_all_ops(Test test) const {
        return std::ranges::all_of(graph_.blocks,
                                   [&](const Block& block) { return std::ranges::all_of(block.ops, test); });
    }

    std::optional<Word> constant_in(RowSlot slot) const {
        return slot < 0 ? builder_.known(slot) : values_[slot].constant;
    }
    std::optional<std::int64_t> place_in(RowSlot slot) const { return slot < 0 ? std::nullopt : values_[slot].place; }

    std::optional<std::int64_t> place_made_by(const Op& op) const {
        if (op.run == run_stack_address) return op.immediate;
        if (op.vector == VectorOp::move) return place_in(op.in[0]);
        if (op.vector != VectorOp::add_64) return std::nullopt;
        const std::optional<std::int64_t> place = place_in(op.in[0]);
        const std::optional<Word> step = constant_in(op.in[2]);
        return place && step && constant_in(op.in[3]) == 0U ? std::optional(*place + *step) : std::nullopt;
    }

    void find_addresses() {
        for (const Block& block : graph_.blocks)
            for (const Op& op : block.ops)
                for (const RowSlot slot : std::span(op.out).first(op.outputs)) ++values_[slot].writes;
        // A caller or a callee uses these too.
        for (RowSlot slot = 0; slot < graph_.interface; ++slot) ++values_[slot].writes;
        for (const RowSlot slot : graph_.arguments) ++values_[slot].writes;
        for (const Block& block : graph_.blocks) {
            for (const Op& op : block.ops) {
                if (op.outputs == 0 || values_[op.out[0]].writes != 1) continue;
                values_[op.out[0]].place = place_made_by(op);
                if (op.vector == VectorOp::move) values_[op.out[0]].constant = constant_in(op.in[0]);
            }
        }
    }

    std::optional<std::int64_t> place_accessed_by(const Op& op) const {
        const std::optional<std::int64_t> base =
            op.run == run_load || op.run == run_store ? place_in(op.in[0]) : std::nullopt;
        return base ? std::optional(*base + op.immediate) : std::nullopt;
    }

    bool allows(const Op& op) {
        if (op.event == tell_operands || (op.outputs > 0 && place_in(op.out[0]))) return true;
        const std::optional<std::int64_t> place = place_accessed_by(op);
        const auto others = std::span(op.in).first(op.inputs).subspan(place ? 1 : 0);
        if (op.run == run_stack_address ||
            std::ranges::any_of(others, [this](RowSlot slot) { return place_in(slot).has_value(); }))
            return false;
        if (!place) return true;
        if (*place < 0 || *place + op.access_size > bytes_ || *place % op.access_size != 0) return false;
        if (op.run == run_store && op.access_size < sizeof(Word)) in_bytes_[*place / sizeof(Word)] = true;
        return true;
    }

    /// A word that is always stored whole is in the variable of its first byte.
    RowSlot variable_at(std::size_t place) const { return first_ + static_cast<RowSlot>(place); }

    RowSlot shifted_down(RowSlot word, std::size_t bytes) {
        return bytes == 0
                   ? word
                   : builder_.vector(VectorOp::shift_right_u, {word, builder_.constant(static_cast<Word>(8 * bytes))});
    }

    RowSlot load(std::size_t place, std::size_t size) {
        if (in_bytes_[place / sizeof(Word)]) {
            const auto byte = [&](std::size_t index) {
                return index < size ? variable_at(place + index) : builder_.constant(0);
            };
            if (size > 1) return builder_.vector(VectorOp::pack_bytes, {byte(0), byte(1), byte(2), byte(3)});
            return builder_.vector(VectorOp::bit_and, {byte(0), builder_.constant(0xff)});
        }
        const RowSlot bits = shifted_down(variable_at(place - place % sizeof(Word)), place % sizeof(Word));
        return size == sizeof(Word)
                   ? bits
                   : builder_.vector(VectorOp::bit_and, {bits, builder_.constant((1U << 8 * size) - 1)});
    }

    void store(std::size_t place, std::size_t size, RowSlot word) {
        for (std::size_t byte = 0; byte < (in_bytes_[place / sizeof(Word)] ? size : 1); ++byte)
            builder_.move(variable_at(place + byte), shifted_down(word, byte));
    }

    void rewrite(std::uint32_t block) {
        builder_.continue_in(block);
        for (const Op& op : std::exchange(graph_.blocks[block].ops, {})) {
            const std::optional<std::int64_t> start = place_accessed_by(op);
            if (!start) graph_.blocks[block].ops.push_back(op);
            builder_.site = op.site;
            const std::size_t size = std::min<std::size_t>(op.access_size, sizeof(Word));
            for (std::size_t word = 0; start && word < words_in(op.access_size); ++word) {
                const std::size_t place = static_cast<std::size_t>(*start) + word * sizeof(Word);
                op.run == run_load ? builder_.move(op.out.at(word), load(place, size))
                                   : store(place, size, op.in.at(2 + word));
            }
        }
    }

    Builder& builder_;
    Graph& graph_;
    std::uint32_t bytes_;
    std::vector<Known> values_;   ///< For each variable.
    std::vector<bool> in_bytes_;  ///< For each word of the stack, whether a store writes just a part of it.
    RowSlot first_ = 0;
};

}  // namespace

bool keep_stack_in_variables(Builder& builder, std::uint32_t stack_bytes) {
    return stack_bytes <= largest_kept_stack && StackKeeper(builder, stack_bytes).keep();
}

}  // namespace wf::sim
