#include "sim/decode/assemble.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <optional>
#include "sim/run/batch_events.hpp"
#include "sim/run/handlers.hpp"

namespace wf::sim {
namespace {

class RowAllocator {
  public:
    RowAllocator(const Graph& graph, Linkage& linkage, Routine& routine)
        : linkage_(linkage), lasting_(lasting_variables(graph)), rows_(graph.variables), live_(graph.variables) {
        std::vector<bool> is_argument(graph.variables);
        for (const RowSlot argument : graph.arguments) is_argument[argument] = true;
        for (RowSlot variable = 0; variable < graph.variables; ++variable) {
            if (lasting_[variable] && !is_argument[variable]) rows_[variable] = routine.rows++;
        }
        for (const RowSlot argument : graph.arguments) rows_[argument] = routine.rows + routine.argument_rows++;
    }

    /// Goes backwards, so that a scratch row is taken at its last read and given up at its write.
    void allocate(Block& block) {
        for (auto op = block.ops.rbegin(); op != block.ops.rend(); ++op) {
            const std::array<RowSlot, 4> written = op->out;
            for (RowSlot& slot : std::span(op->out).first(op->outputs)) {
                op->merges = op->merges || lasting_[slot];
                slot = row_of(slot);
            }
            for (const RowSlot variable : std::span(written).first(op->outputs)) {
                if (!lasting_[variable]) spare_.push_back(rows_[variable]);
                live_[variable] = false;
            }
            for (RowSlot& slot : std::span(op->in).first(op->inputs)) {
                if (slot >= 0) slot = row_of(slot);
            }
        }
    }

  private:
    RowSlot row_of(RowSlot variable) {
        if (!lasting_[variable] && !live_[variable]) {
            if (spare_.empty()) spare_.push_back(linkage_.fixed({FixedRow::Kind::scratch, scratch_rows_++}));
            rows_[variable] = spare_.back();
            spare_.pop_back();
            live_[variable] = true;
        }
        return rows_[variable];
    }

    Linkage& linkage_;
    std::vector<bool> lasting_;
    std::vector<RowSlot> rows_;
    std::vector<bool> live_;
    std::vector<RowSlot> spare_;
    Word scratch_rows_ = 0;
};

/// An unrolled loop reaches many places from one address, whose lanes need be looked through only once.
void share_addresses(Block& block) {
    using Rows = std::pair<RowSlot, RowSlot>;
    std::array<std::optional<Rows>, address_slots> known;  // The first is for other kinds of access.
    std::size_t accesses = 0;
    for (Op& op : block.ops) {
        if (op.run == run_load || op.run == run_store) {
            const Rows rows(op.in[0], op.in[1]);
            const auto found = std::ranges::find(known, std::optional(rows));
            op.repeats_address = found != known.end();
            op.address_slot = static_cast<std::uint8_t>(op.repeats_address ? found - known.begin()
                                                                           : 1 + accesses++ % (address_slots - 1));
            known.at(op.address_slot) = rows;
        }
        for (const RowSlot written : std::span(op.out).first(op.outputs))
            for (std::optional<Rows>& rows : known)
                if (rows && (rows->first == written || rows->second == written)) rows.reset();
    }
}

}  // namespace

void assemble(Graph& graph, Linkage& linkage, Routine& routine) {
    RowAllocator allocator(graph, linkage, routine);
    std::vector<std::size_t> starts;
    std::size_t edges = 0;
    for (Block& block : graph.blocks) {
        allocator.allocate(block);
        share_addresses(block);
        block.ops.back().cost = static_cast<std::uint32_t>(block.ops.size());
        block.ops.back().target_count = static_cast<std::uint32_t>(block.successors.size());
        starts.push_back(routine.ops.size());
        routine.ops.insert(routine.ops.end(), block.ops.begin(), block.ops.end());
        edges += block.successors.size();
    }
    routine.targets.reserve(edges);
    for (std::size_t i = 0; i < graph.blocks.size(); ++i) {
        routine.ops[starts[i] + graph.blocks[i].ops.size() - 1].targets =
            routine.targets.data() + routine.targets.size();
        for (const std::uint32_t successor : graph.blocks[i].successors)
            routine.targets.push_back(&routine.ops[starts[successor]]);
    }
}

}  // namespace wf::sim
