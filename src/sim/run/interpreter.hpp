#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <type_traits>
#include <vector>

#include "sim/batch_observer.hpp"
#include "sim/executor.hpp"
#include "sim/math/vector_kernels.hpp"
#include "sim/observer.hpp"
#include "sim/program.hpp"
#include "sim/run/batching.hpp"
#include "sim/run/memory_map.hpp"
#include "sim/run/outcome.hpp"
#include "sim/run/rows.hpp"
#include "sim/run/scheduler.hpp"
#include "sim/run/watchdog.hpp"

namespace wf::sim {

struct GeneratedState;

inline constexpr std::uint32_t barriers_in_block = 16;
inline constexpr std::uint32_t polls_before_yield = 4;

/// What the workers of a launch share.
struct Job {
    const DecodedKernel& program;
    const MemoryMap& memory;
    const VectorKernels& kernels;
    LaunchShape shape;
    Batching batching;
    std::span<const std::byte> parameters;
    const Options& options;
    const std::stop_token& stop;
    /// Batches from this one on are abandoned. Earlier ones finish, so the same fault ends the launch every time.
    std::atomic<std::uint64_t>& cutoff;
    Observer* observer = nullptr;
    Interest interest;
};

/// What was worked out from the address rows of one access, for later ones that only add another constant to them.
struct KnownAddresses {
    AddressSummary summary;
    bool has_offsets = false;
    std::vector<Word> offsets;  ///< In the batch's shared memory.
};

/// The rows of one call, for a loop that looks up many.
struct CallRows {
    Row* fixed_end;
    std::int32_t first;

    Row& operator[](RowSlot slot) const { return fixed_end[slot + (first & ~(slot >> 31))]; }
};

/// One worker's state: the registers and memory of the batch that it is running. Handlers are functions over it.
struct Interpreter {
    Interpreter(const Job& launched, int worker_index);
    Interpreter(Interpreter&&) = delete;

    /// Throws Cancelled.
    void run(std::uint64_t batch_number);
    /// The two ends of `run`, for a caller that decides for itself which lanes run when. Returns the first op.
    const Op* begin_batch(std::uint64_t batch_number);
    void end_batch();

    Row& row(RowSlot slot, const CallFrame& frame) { return CallRows{first_call_row, frame.first_row}[slot]; }
    Row& row(RowSlot slot) { return row(slot, scheduler.frame()); }
    CallRows call_rows() const { return {first_call_row, scheduler.frame().first_row}; }
    std::uint64_t input_64(const Op& op, std::size_t index, std::uint32_t lane) {
        return std::uint64_t{row(op.in[index + 1])[lane]} << 32 | row(op.in[index])[lane];
    }
    bool must_merge(const Op& op) const { return op.merges && !scheduler.converged(); }
    /// An output, ready for writing the active lanes one by one.
    Word* lane_output(const Op& op, std::size_t index);
    void set_output(const Op& op, std::size_t index, Word word);
    void charge_block(const Op& last) {
        watchdog.charge(block_work(last.cost, 1, count_bits(scheduler.active().warps)));
    }
    /// An atomic or volatile access ran. If it changed memory, that may be what spinning lanes are waiting for.
    void note_poll(bool changed_memory);
    /// Makes room for a call's rows and stack, unless that takes too much memory.
    bool reserve(std::size_t call_rows, std::size_t stack_bytes);

    std::uint64_t block_of(std::uint32_t lane) const { return batch.first_block + lane / job.batching.stride(); }
    std::uint32_t thread_of(std::uint32_t lane) const { return batch.first_thread + lane % job.batching.stride(); }
    int user_line(const Op& op, const CallFrame& frame) const {
        return op.site->line != 0 ? op.site->line : frame.user_line;
    }

    /// Counts a fault. `describe` is called for its message only when that will be used.
    template <typename Describe>
    void report(const Outcome::Cause& cause, std::uint32_t lane, std::uint64_t times, Describe describe) {
        if (Fault* fault = outcome.count(cause, block_of(lane), thread_of(lane), times)) {
            fault->block = index_in(job.shape.grid, block_of(lane));
            fault->thread = index_in(job.shape.block, thread_of(lane));
            if constexpr (std::is_same_v<std::invoke_result_t<Describe>, BadAccess>) {
                fault->access = describe();
                fault->message = fault_of(*fault->access, cause.line).message;
            } else {
                fault->message = describe();
            }
        }
    }
    /// Ends the launch with a fault. Returns null, for a handler to return.
    const Op* halt(Fault::Kind kind, int line, std::uint32_t lane, const std::string& message);

    Row* first_call_row = nullptr;  ///< In `registers`, just after the fixed rows.
    Scheduler scheduler;
    Watchdog watchdog;
    const Job& job;
    const VectorKernels& kernels;
    const int worker;
    const std::uint32_t lanes;
    Batch batch;
    Dim3 observed_block;
    WatchedBatch watched_batch;
    bool halted = false;
    /// Looks at memory since any lane last signalled through it. Lanes that keep looking are spinning.
    std::uint32_t idle_polls = 0;
    std::uint32_t shuffled_polls = 0;             ///< Of any kind, since lanes last yielded.
    std::optional<std::uint64_t> shuffled_place;  ///< In a shuffled launch, how many blocks started before this one.

    RowFile registers;
    RowFile stack;  ///< Row n is word n of every lane's stack, so an access at one address is a move between rows.
    std::span<std::byte> shared;
    std::vector<Word> shared_starts;      ///< For each lane, where its block's part of `shared` starts.
    std::vector<std::uint32_t> arrivals;  ///< For each block and barrier, the threads that passed a `bar.arrive`.
    std::vector<Word> spare_words;        ///< One for each lane, for a handler's own use.
    std::array<KnownAddresses, address_slots> known_addresses;
    std::shared_ptr<GeneratedState> generated;  ///< Made when it is first needed.
    Outcome outcome;

  private:
    void prepare_fixed_rows();
    void enter_batch(std::uint64_t number);

    struct alignas(64) CacheLine {
        std::array<std::byte, 64> bytes;
    };

    std::vector<CacheLine> shared_lines_;
    LaneSet batch_lanes_;
    std::vector<RowSlot> batch_rows_;  ///< The fixed rows that differ from batch to batch.
};

}  // namespace wf::sim
