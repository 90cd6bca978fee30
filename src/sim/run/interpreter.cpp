#include "sim/run/interpreter.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "sim/run/sync.hpp"

namespace wf::sim {
namespace {

/// What recursion may take, beyond the stack that the kernel needs without it.
constexpr std::size_t max_call_memory = 128 << 20;

/// A warp that runs alone must give way even if it changes memory as it spins, as when it counts its tries.
constexpr std::uint32_t most_shuffled_polls = 256;

/// Warps that run one at a time count for more work than warps in step, and must not time out any sooner for that.
std::uint64_t work_limit(const Options& options) {
    return options.instruction_limit * (options.shuffle ? block_work(1, 1, 1) : 1);
}

bool tells_blocks(const Job& job) { return job.observer != nullptr && job.interest.batches.empty(); }

/// Fills a row with one coordinate of consecutive threads or blocks, each `repeat` times, starting again after
/// `period`.
void fill_coordinates(const VectorKernels& kernels, Row& row, std::uint32_t lanes, Dim3 shape, std::uint32_t axis,
                      std::uint64_t first, std::uint32_t repeat, std::uint32_t period) {
    const std::uint32_t size = along(shape, axis);
    if (size == 1) return row.set_uniform(0);
    const std::uint64_t step = (axis > 0 ? shape.x : 1) * std::uint64_t{axis > 1 ? shape.y : 1};
    auto value = static_cast<std::uint32_t>(first / step % size);
    std::uint64_t run = step - first % step;
    if (run >= period) return row.set_uniform(value);
    row.spread = Row::full_spread;
    const std::uint32_t end = std::min(lanes, repeat * period);
    // Either each lane has the next coordinate, or several in a row have the same.
    const bool counts_up = step * repeat == 1;
    for (std::uint32_t lane = 0; lane < end; run = step) {
        const auto count =
            static_cast<std::uint32_t>(std::min<std::uint64_t>(counts_up ? size - value : run * repeat, end - lane));
        kernels.fill(row.words + lane, count, value, counts_up ? 1 : 0);
        lane += count;
        value = counts_up || value + 1 == size ? 0 : value + 1;
    }
    for (std::uint32_t lane = end; lane < lanes; ++lane) row.words[lane] = row.words[lane - end];
}

}  // namespace

Interpreter::Interpreter(const Job& launched, int worker_index)
    : watchdog(work_limit(launched.options), launched.memory.regions().size()),
      job(launched),
      kernels(launched.kernels),
      worker(worker_index),
      lanes(launched.batching.lanes()),
      shared_starts(lanes),
      spare_words(lanes) {
    const std::size_t block_shared = divide_up(job.memory.shared_size(), sizeof(CacheLine)) * sizeof(CacheLine);
    shared_lines_.resize(block_shared / sizeof(CacheLine) * job.batching.blocks());
    shared = std::as_writable_bytes(std::span(shared_lines_));
    for (std::uint32_t lane = 0; lane < lanes; ++lane) {
        shared_starts[lane] = static_cast<Word>(lane / job.batching.stride() * block_shared);
    }
    prepare_fixed_rows();
}

void Interpreter::prepare_fixed_rows() {
    using enum FixedRow::Kind;
    const std::vector<FixedRow>& fixed = job.program.fixed;
    const auto varies = [](FixedRow::Kind kind) {
        return kind == scratch || kind == thread_index || kind == block_index || kind == thread_number;
    };
    for (std::size_t count = 1; count <= fixed.size(); ++count) {
        const bool wide = varies(fixed[fixed.size() - count].kind);
        if (count == fixed.size() || varies(fixed[fixed.size() - count - 1].kind) != wide) {
            registers.grow(count, wide ? lanes : warp_lanes);
        }
    }
    const Routine& entry = *job.program.entry;
    registers.grow(fixed.size() + entry.rows + entry.argument_rows + 1, lanes);
    stack.grow(words_in(entry.stack_bytes), lanes);
    first_call_row = &registers[fixed.size()];

    for (RowSlot slot = -1; const auto [kind, value] : fixed) {
        Word word = value;
        if (kind == parameter) std::memcpy(&word, &job.parameters[value * sizeof word], sizeof word);
        if (kind == block_size) word = along(job.shape.block, value);
        if (kind == grid_size) word = along(job.shape.grid, value);
        if (kind == dynamic_shared_size) word = job.shape.shared_bytes;
        if (kind != scratch && varies(kind)) batch_rows_.push_back(slot);
        first_call_row[slot--].set_uniform(word);
    }
}

void Interpreter::enter_batch(std::uint64_t number) {
    const Batch previous = std::exchange(batch, job.batching.batch(number));
    const bool same_threads = previous.threads != 0 && previous.first_thread == batch.first_thread;
    if (previous.threads != batch.threads || previous.blocks != batch.blocks)
        batch_lanes_ = job.batching.lanes_of(batch);
    const std::uint32_t stride = job.batching.stride();
    for (const RowSlot slot : batch_rows_) {
        const auto [kind, axis] = job.program.fixed[~slot];
        Row& target = first_call_row[slot];
        if (kind == FixedRow::Kind::block_index) {
            fill_coordinates(kernels, target, batch.blocks * stride, job.shape.grid, axis, batch.first_block, stride,
                             batch.blocks);
        } else if (!same_threads) {
            const Dim3 in_line{static_cast<std::uint32_t>(job.shape.block.count())};
            const Dim3 shape = kind == FixedRow::Kind::thread_index ? job.shape.block : in_line;
            fill_coordinates(kernels, target, lanes, shape, axis, batch.first_thread, 1, stride);
        }
    }
    // What a thread reads before it writes must not depend on which batch this worker ran last.
    std::ranges::fill(shared, std::byte{0});
    for (std::size_t word = 0; word < stack.size(); ++word)
        if (!stack[word].uniform() || stack[word][0] != 0) stack[word].set_uniform(0);
    arrivals.clear();
    idle_polls = shuffled_polls = 0;
    watchdog.start_batch();
}

void Interpreter::run(std::uint64_t batch_number) {
    const Op* op = begin_batch(batch_number);
    while (op != nullptr) {
        while (op != nullptr) op = op->run(*this, *op);
        if (!halted) op = resume_waiting(*this);
    }
    end_batch();
}

const Op* Interpreter::begin_batch(std::uint64_t batch_number) {
    enter_batch(batch_number);
    if (!job.interest.batches.empty())
        watched_batch = {worker, batch.first_block, batch.blocks, job.batching.stride(), batch_lanes_};
    for (BatchObserver* observer : job.interest.batches) observer->begin_batch(watched_batch);
    if (tells_blocks(job)) {
        observed_block = index_in(job.shape.grid, batch.first_block);
        job.observer->begin_block(worker, observed_block);
    }
    return scheduler.start(*job.program.entry, batch_lanes_);
}

void Interpreter::end_batch() {
    outcome.add_work(watchdog.spent());
    if (tells_blocks(job)) job.observer->end_block(worker, observed_block);
    for (BatchObserver* observer : job.interest.batches) observer->end_batch(watched_batch);
}

Word* Interpreter::lane_output(const Op& op, std::size_t index) {
    Row& output = row(op.out[index]);
    const bool is_input = std::ranges::count(std::span(op.in).first(op.inputs), op.out[index]) != 0;
    if (must_merge(op) || is_input) output.spread_out(lanes);
    output.spread = Row::full_spread;
    return output.words;
}

void Interpreter::set_output(const Op& op, std::size_t index, Word word) {
    Row& output = row(op.out[index]);
    if (!must_merge(op)) return output.set_uniform(word);
    if (output.uniform() && output[0] == word) return;
    PerLane<Word> words;
    words.fill(word);
    output.spread_out(lanes);
    kernels.move_bits(output, Row{words.data()}, {}, scheduler.active(), true);
}

void Interpreter::note_poll(bool changed_memory) {
    std::atomic_thread_fence(std::memory_order_acq_rel);
    idle_polls = changed_memory ? 0 : idle_polls + 1;
    if (shuffled_place && ++shuffled_polls >= most_shuffled_polls) idle_polls = polls_before_yield;
    if (changed_memory) scheduler.wake();
}

bool Interpreter::reserve(std::size_t call_rows, std::size_t stack_bytes) {
    if ((call_rows * sizeof(Word) + stack_bytes) * lanes > max_call_memory + job.program.stack_bytes * lanes)
        return false;
    registers.grow(job.program.fixed.size() + call_rows, lanes);
    stack.grow(words_in(stack_bytes), lanes);
    first_call_row = &registers[job.program.fixed.size()];
    return true;
}

const Op* Interpreter::halt(Fault::Kind kind, int line, std::uint32_t lane, const std::string& message) {
    report({.kind = kind, .line = line, .ends_launch = true}, lane, 1, [&] { return message; });
    halted = true;
    std::uint64_t cutoff = job.cutoff;
    while (batch.number < cutoff && !job.cutoff.compare_exchange_weak(cutoff, batch.number)) {
    }
    return nullptr;
}

}  // namespace wf::sim
