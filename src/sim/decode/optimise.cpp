#include <algorithm>
#include <ranges>
#include <span>
#include <utility>

#include "sim/decode/graph.hpp"
#include "sim/run/handlers.hpp"

namespace wf::sim {
namespace {

std::span<RowSlot> inputs_of(Op& op) { return std::span(op.in).first(op.inputs); }
std::span<const RowSlot> inputs_of(const Op& op) { return std::span(op.in).first(op.inputs); }
std::span<const RowSlot> outputs_of(const Op& op) { return std::span(op.out).first(op.outputs); }

bool is_move(const Op& op) { return op.vector == VectorOp::move; }

/// Variables that something other than this function's ops reads or writes.
std::vector<bool> shared_variables(const Graph& graph, RowSlot first_count) {
    std::vector<bool> shared(graph.variables);
    std::fill_n(shared.begin(), first_count, true);
    for (const RowSlot argument : graph.arguments) shared[argument] = true;
    return shared;
}

struct VariableUses {
    std::vector<std::uint32_t> reads;
    std::vector<std::uint32_t> writes;
    std::vector<Op*> writer;

    explicit VariableUses(Graph& graph) : reads(graph.variables), writes(graph.variables), writer(graph.variables) {
        for (Block& block : graph.blocks) {
            for (Op& op : block.ops) {
                for (const RowSlot slot : inputs_of(op)) {
                    if (slot >= 0) ++reads[slot];
                }
                for (const RowSlot slot : outputs_of(op)) {
                    ++writes[slot];
                    writer[slot] = &op;
                }
            }
        }
        for (const RowSlot argument : graph.arguments) ++writes[argument];
        for (RowSlot slot = 0; slot < graph.interface; ++slot) ++writes[slot];
    }

    /// The one op that writes it, if there is just one.
    Op* only_writer(RowSlot slot) const { return slot >= 0 && writes[slot] == 1 ? writer[slot] : nullptr; }
};

void remove_marked(Block& block) {
    std::erase_if(block.ops, [](const Op& op) { return op.run == nullptr; });
}

/// Turns `t = f(...); d = t` into `d = f(...)`.
void write_directly(Graph& graph) {
    const VariableUses usage(graph);
    const std::vector<bool> shared = shared_variables(graph, graph.pinned);
    for (Block& block : graph.blocks) {
        // Pointers tell the order of ops, and whether they are in this block.
        std::vector<Op>& ops = block.ops;
        for (Op& op : ops) {
            Op* const source = is_move(op) ? usage.only_writer(op.in[0]) : nullptr;
            if (source == nullptr || usage.reads[op.in[0]] != 1 || shared[op.in[0]]) continue;
            constexpr std::ptrdiff_t furthest = 32;
            if (std::less<>()(source, ops.data()) || !std::less<>()(source, &op) || &op - source > furthest) continue;
            const RowSlot target = op.out[0];
            const auto is_in_the_way = [&](const Op& other) {
                return other.run != nullptr &&
                       ((!other.pure && target < graph.pinned) || std::ranges::count(inputs_of(other), target) != 0 ||
                        std::ranges::count(outputs_of(other), target) != 0);
            };
            if (source->run == nullptr || std::ranges::count(outputs_of(*source), target) != 0 ||
                std::any_of(source + 1, &op, is_in_the_way)) {
                continue;
            }
            std::ranges::replace(std::span(source->out).first(source->outputs), op.in[0], target);
            op.run = nullptr;
        }
    }
    for (Block& block : graph.blocks) remove_marked(block);
}

/// Reads the original instead of a copy: anywhere for a fixed row, and otherwise within a block.
void read_originals(Graph& graph) {
    struct Copy {
        RowSlot original = 0;
        std::size_t made_at = 0;
    };
    const VariableUses usage(graph);
    std::vector<Copy> copies(graph.variables);
    std::vector<std::size_t> written_at(graph.variables);
    std::size_t now = 0;
    for (Block& block : graph.blocks) {
        const std::size_t block_start = now;
        for (Op& op : block.ops) {
            ++now;
            for (RowSlot& slot : inputs_of(op)) {
                if (slot < 0) continue;
                const auto [original, made_at] = copies[slot];
                if (made_at > block_start && (original < 0 || written_at[original] < made_at)) {
                    slot = original;
                } else if (const Op* writer = usage.only_writer(slot);
                           writer != nullptr && is_move(*writer) && writer->in[0] < 0) {
                    slot = writer->in[0];
                }
            }
            for (const RowSlot slot : outputs_of(op)) {
                written_at[slot] = now;
                copies[slot] = is_move(op) ? Copy{op.in[0], now} : Copy{};
            }
        }
    }
}

void remove_dead_ops(Graph& graph) {
    const std::vector<bool> lasting = lasting_variables(graph);
    std::vector<bool> needed(graph.variables);
    for (Block& block : graph.blocks) {
        for (auto op = block.ops.rbegin(); op != block.ops.rend(); ++op) {
            const auto is_needed = [&](RowSlot slot) { return lasting[slot] || needed[slot]; };
            if ((op->pure && std::ranges::none_of(outputs_of(*op), is_needed)) ||
                (is_move(*op) && op->in[0] == op->out[0])) {
                op->run = nullptr;
                continue;
            }
            for (const RowSlot slot : outputs_of(*op)) needed[slot] = false;
            for (const RowSlot slot : inputs_of(*op)) {
                if (slot >= 0) needed[slot] = true;
            }
        }
        remove_marked(block);
    }
}

/// Patterns that become one op. Each leaves the op that it has absorbed for `remove_dead_ops`.
class Fuser {
  public:
    Fuser(Graph& graph, const std::vector<FixedRow>& fixed, Handler move) : usage_(graph), fixed_(fixed), move_(move) {}

    void fuse(Block& block) {
        for (Op& op : block.ops) {
            if (op.vector == VectorOp::flush && is_flushed(op.in[0])) {
                op.vector = VectorOp::move;
                op.run = move_;
            } else if (op.vector == VectorOp::add_64) {
                if (!fuse_index(block, op, 2, 0)) fuse_index(block, op, 0, 2);
            }
        }
    }

  private:
    bool is_constant(RowSlot slot, Word mask, Word value) const {
        return slot < 0 && fixed_[~slot].kind == FixedRow::Kind::constant && (fixed_[~slot].value & mask) == value;
    }

    bool is_flushed(RowSlot slot) const {
        if (slot < 0) {
            return fixed_[~slot].kind == FixedRow::Kind::constant &&
                   (!is_constant(slot, 0x7f800000, 0) || is_constant(slot, 0x7fffffff, 0));
        }
        const Op* const writer = usage_.only_writer(slot);
        return writer != nullptr && ((writer->vector >= VectorOp::add_ftz && writer->vector <= VectorOp::flush) ||
                                     writer->vector == VectorOp::s32_to_f32 || writer->vector == VectorOp::u32_to_f32);
    }

    /// `pointer + index * size`, which comes before nearly every access.
    bool fuse_index(const Block& block, Op& sum, std::size_t term, std::size_t other) const {
        Op* const product = usage_.only_writer(sum.in[term]);
        if (product == nullptr || product != usage_.only_writer(sum.in[term + 1])) return false;
        if (product->vector != VectorOp::wide_multiply_add_s && product->vector != VectorOp::wide_multiply_add_u)
            return false;
        if (product->out[0] != sum.in[term] || product->out[1] != sum.in[term + 1]) return false;
        if (!is_constant(product->in[2], ~0U, 0) || !is_constant(product->in[3], ~0U, 0)) return false;
        if (std::less<>()(product, block.ops.data()) || !std::less<>()(product, &sum)) return false;
        const auto changes_factor = [&](const Op& op) {
            return std::ranges::find_first_of(outputs_of(op), std::span(product->in).first(2)) != outputs_of(op).end();
        };
        if (std::any_of(product, &sum, changes_factor)) return false;
        sum.in = {product->in[0], product->in[1], sum.in[other], sum.in[other + 1]};
        sum.vector = product->vector;
        sum.run = product->run;
        return true;
    }

    VariableUses usage_;
    const std::vector<FixedRow>& fixed_;
    Handler move_;
};

void change_operation(Op& op, VectorOp operation, const VectorKernels& kernels) {
    op.vector = operation;
    (op.inner != nullptr ? op.inner : op.run) = kernels.handler(operation);
}

/// Most floats go only into more arithmetic, so only the last of a chain has to make the GPU's own NaN.
void skip_hidden_nans(Graph& graph, const VectorKernels& kernels) {
    std::vector<bool> visible = shared_variables(graph, graph.pinned);
    for (bool changed = true; std::exchange(changed, false);) {
        for (const Block& block : std::views::reverse(graph.blocks)) {
            for (const Op& op : std::views::reverse(block.ops)) {
                const bool copies = is_move(op) || op.vector == VectorOp::select || op.vector == VectorOp::flush;
                // A select of bits, rather than of lanes, has a constant for its choice.
                const bool whole = copies && (op.vector != VectorOp::select || op.in[2] >= 0);
                if (ignores_nan_bits(op.vector) || (whole && !visible[op.out[0]])) continue;
                for (const RowSlot slot : inputs_of(op)) {
                    if (slot >= 0 && !visible[slot]) visible[slot] = changed = true;
                }
            }
        }
    }
    for (Block& block : graph.blocks) {
        for (Op& op : block.ops) {
            if (op.vector < VectorOp::add_f32 || op.vector > VectorOp::fma_f32 || visible[op.out[0]]) continue;
            change_operation(op, counterpart(op.vector, VectorOp::add_f32, VectorOp::add_raw), kernels);
        }
    }
}

}  // namespace

std::vector<bool> lasting_variables(const Graph& graph) {
    std::vector<bool> lasting = shared_variables(graph, graph.pinned);
    std::vector<const Block*> written_in(graph.variables);
    for (const Block& block : graph.blocks) {
        for (const Op& op : block.ops) {
            // Other lanes run while these wait, so their operands cannot be in scratch rows.
            const bool waits = op.run == run_barrier || op.run == run_exchange;
            for (const RowSlot slot : inputs_of(op)) {
                if (slot >= 0 && (waits || written_in[slot] != &block)) lasting[slot] = true;
            }
            for (const RowSlot slot : outputs_of(op)) {
                written_in[slot] = &block;
                if (waits) lasting[slot] = true;
            }
        }
    }
    return lasting;
}

void optimise(Graph& graph, const std::vector<FixedRow>& fixed, const VectorKernels& kernels) {
    const auto tidy_up = [&] {
        read_originals(graph);
        remove_dead_ops(graph);
        write_directly(graph);
    };
    write_directly(graph);
    tidy_up();
    Fuser fuser(graph, fixed, kernels.handler(VectorOp::move));
    for (Block& block : graph.blocks) fuser.fuse(block);
    tidy_up();
    flatten_short_branches(graph, kernels);
    tidy_up();
    remove_dead_ops(graph);
    skip_hidden_nans(graph, kernels);
}

}  // namespace wf::sim
