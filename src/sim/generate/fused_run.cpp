#include "sim/generate/fused_run.hpp"

#include <algorithm>
#include <atomic>
#include <deque>
#include <mutex>

#include "sim/generate/machine_code.hpp"
#include "sim/run/interpreter.hpp"

namespace wf::sim {
namespace {

/// A longer loop would keep the processor from overlapping one vector's work with the next's.
constexpr std::size_t most_fused_ops = 48;
/// Of those that are read, and of those that are written. The first must each have a bit in a `Variant::key`.
constexpr std::size_t most_fused_rows = 63;
constexpr std::size_t most_variants = 16;

std::span<const RowSlot> rows_read_by(const Op& op) { return std::span(op.in).first(op.inputs); }
std::span<const RowSlot> rows_written_by(const Op& op) { return std::span(op.out).first(op.outputs); }
bool holds(std::span<const RowSlot> rows, RowSlot row) { return std::ranges::find(rows, row) != rows.end(); }

bool can_fuse(const Op& op) {
    static const auto known = [] {
        std::array<bool, static_cast<std::size_t>(VectorOp::count)> table{};
        for (std::size_t index = 0; index < table.size(); ++index)
            table.at(index) = !Circuit().apply(static_cast<VectorOp>(index), {}).empty();
        return table;
    }();
    return op.inner == nullptr && known.at(static_cast<std::size_t>(op.vector));
}

/// Whether the rest of the block reads the scratch row as it is before that op.
bool is_read_later(const Op* op, RowSlot row) {
    for (;; ++op) {
        if (holds(rows_read_by(*op), row)) return true;
        if (holds(rows_written_by(*op), row) || op->cost != 0) return false;
    }
}

}  // namespace

class FusedRun {
  public:
    /// Takes as many of the ops as it can.
    FusedRun(const Op* first, const std::vector<FixedRow>& fixed)
        : first_(first), interpret_(first->run), fixed_(fixed) {
        std::vector<RowSlot> written;
        for (const Op* op = first; length_ < most_fused_ops && can_fuse(*op); ++op, ++length_) {
            if (inputs_.size() + op->inputs > most_fused_rows || written.size() + op->outputs > most_fused_rows) break;
            for (const RowSlot row : rows_read_by(*op))
                if (!holds(written, row) && !holds(inputs_, row) && !is_constant(row)) inputs_.push_back(row);
            for (const RowSlot row : rows_written_by(*op))
                if (!holds(written, row)) written.push_back(row);
            may_merge_ = may_merge_ || op->merges;
        }
        for (const RowSlot row : written)
            if (row >= 0 || is_read_later(first + length_, row)) outputs_.push_back(row);
    }

    std::size_t length() const { return length_; }

    const Op* run(Interpreter& interpreter) {
        std::array<const Word*, most_fused_rows> inputs;
        std::uint64_t key = may_merge_ && !interpreter.scheduler.converged() ? merging_bit : 0;
        for (std::size_t index = 0; index < inputs_.size(); ++index) {
            const Row& row = interpreter.row(inputs_[index]);
            inputs[index] = row.words;
            key |= std::uint64_t{row.uniform()} << index;
        }
        const Variant* variant = newest_.load(std::memory_order_acquire);
        while (variant != nullptr && variant->key != key) variant = variant->older;
        if (variant == nullptr) variant = generate_if_busy(key, interpreter.job.options.runs_before_generating);
        if (variant == nullptr || variant->code.function() == nullptr) return interpret_(interpreter, *first_);

        std::array<Word*, most_fused_rows> outputs;
        for (std::size_t index = 0; index < outputs_.size(); ++index) {
            Row& row = interpreter.row(outputs_[index]);
            const Circuit::Result& result = variant->results[index];
            if (result.merges) row.spread_out(interpreter.lanes);
            row.spread = result.uniform ? Row::uniform_spread : Row::full_spread;
            outputs[index] = row.words;
        }
        variant->code.function()(inputs.data(), outputs.data(), interpreter.scheduler.active().masks.data());
        return first_ + length_;
    }

  private:
    static constexpr std::uint64_t merging_bit = std::uint64_t{1} << most_fused_rows;

    /// The code for one choice of which inputs are uniform, and of whether other lanes wait elsewhere.
    struct Variant {
        Variant(std::uint64_t chosen, const Circuit& circuit, const Variant* before)
            : key(chosen), results(circuit.results), code(circuit), older(before) {}

        std::uint64_t key;
        std::vector<Circuit::Result> results;
        MachineCode code;
        const Variant* older;
    };

    bool is_constant(RowSlot row) const { return row < 0 && fixed_[~row].kind == FixedRow::Kind::constant; }

    const Variant* generate_if_busy(std::uint64_t key, std::uint64_t runs_before) {
        if (full_ || misses_.fetch_add(1, std::memory_order_relaxed) < runs_before) return nullptr;
        const std::scoped_lock lock(generating_);
        if (const auto made = std::ranges::find(variants_, key, &Variant::key); made != variants_.end()) return &*made;
        const Variant& variant = variants_.emplace_back(key, circuit_for(key), newest_.load());
        newest_ = &variant;
        misses_ = 0;
        full_ = variants_.size() >= most_variants;
        return &variant;
    }

    /// A row is uniform just where the interpreter would leave it so, since the count of work depends on that.
    Circuit circuit_for(std::uint64_t key) const {
        Circuit circuit;
        std::map<RowSlot, Circuit::Result> rows;
        for (Word index = 0; index < inputs_.size(); ++index) {
            const bool uniform = (key >> index & 1) != 0;
            rows[inputs_[index]] = {circuit.input(index, uniform), uniform};
        }
        for (const Op& op : std::span(first_, length_)) {
            const bool merges = op.merges && (key & merging_bit) != 0;
            bool uniform = !merges;
            std::vector<Circuit::Wire> sources;
            for (const RowSlot row : rows_read_by(op)) {
                sources.push_back(is_constant(row) ? circuit.constant(fixed_[~row].value) : rows.at(row).wire);
                uniform = uniform && (is_constant(row) || rows.at(row).uniform);
            }
            const std::vector<Circuit::Wire> made = circuit.apply(op.vector, sources);
            for (std::size_t index = 0; index < op.outputs; ++index)
                rows[op.out.at(index)] = {made.at(index), uniform, merges};
        }
        for (const RowSlot row : outputs_) {
            Circuit::Result& result = circuit.results.emplace_back(rows.at(row));
            // Every input must have been read before the first result is written.
            if (circuit.nodes()[result.wire].gate == Gate::input) result.wire = circuit.add(Gate::copy, {result.wire});
        }
        return circuit;
    }

    const Op* first_;
    Handler interpret_;
    const std::vector<FixedRow>& fixed_;
    std::size_t length_ = 0;
    bool may_merge_ = false;
    std::vector<RowSlot> inputs_;
    std::vector<RowSlot> outputs_;

    std::atomic<const Variant*> newest_ = nullptr;
    std::atomic<std::uint64_t> misses_ = 0;
    std::atomic<bool> full_ = false;
    std::mutex generating_;
    std::deque<Variant> variants_;
};

void fuse_runs(DecodedKernel& program) {
    if (generated_instruction_set() == nullptr) return;
    for (Routine& routine : program.routines) {
        for (std::size_t at = 0; at < routine.ops.size(); ++at) {
            Op& first = routine.ops[at];
            if (!can_fuse(first)) continue;
            first.fused = program.fused_runs.emplace_back(std::make_shared<FusedRun>(&first, program.fixed)).get();
            first.run = [](Interpreter& interpreter, const Op& op) { return op.fused->run(interpreter); };
            at += first.fused->length() - 1;
        }
    }
}

}  // namespace wf::sim
