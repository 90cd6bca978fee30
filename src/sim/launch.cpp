#include "sim/launch.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <atomic>
#include <cstring>

#include "core/error.hpp"
#include "core/parallel.hpp"
#include "launch/grid.hpp"
#include "sim/decode/decode.hpp"
#include "sim/run/handlers.hpp"
#include "sim/run/interpreter.hpp"
#include "sim/run/shuffled.hpp"

namespace wf::sim {
namespace {

[[noreturn]] void refuse_launch(std::string message, std::string fix = {}) {
    throw SceneError(SceneError::Kind::launch, {{.message = std::move(message), .fix = std::move(fix)}});
}

std::vector<std::byte> pack_arguments(const DecodedKernel& program, std::span<const Argument> arguments) {
    const ptx::Function& entry = *program.entry->function;
    if (arguments.size() != entry.parameter_count) {
        refuse_launch(fmt::format("`{}` takes {} arguments, not {}.", ptx::source_name(entry.name),
                                  entry.parameter_count, arguments.size()));
    }
    std::vector<std::byte> packed(program.parameter_offsets.back());
    for (std::size_t i = 0; i < arguments.size(); ++i) {
        const auto* const buffer = std::get_if<Buffer*>(&arguments[i]);
        const std::uint64_t pointer = buffer != nullptr && *buffer != nullptr ? (*buffer)->address() : 0;
        const std::span<const std::byte> bytes =
            buffer != nullptr ? std::as_bytes(std::span(&pointer, 1)) : std::get<1>(arguments[i]);
        if (bytes.size() != entry.variables[i].size) {
            refuse_launch(fmt::format("Argument {} of `{}` has {} bytes, not {}.", i + 1, ptx::source_name(entry.name),
                                      entry.variables[i].size, bytes.size()));
        }
        std::ranges::copy(bytes, &packed[program.parameter_offsets[i]]);
    }
    return packed;
}

void check_resources(const ptx::Function& entry, const LaunchShape& shape, const MemoryMap& memory,
                     std::uint32_t shared_limit) {
    if (entry.max_threads && shape.block.count() > *entry.max_threads) {
        refuse_launch(
            fmt::format("A block of {} has more than the {} threads that the kernel's __launch_bounds__ allow.",
                        to_string(shape.block), *entry.max_threads),
            "Use a smaller block, or raise the bound.");
    }
    const std::size_t shared = std::min<std::size_t>(memory.shared_size(), std::numeric_limits<std::uint32_t>::max());
    check_launch({shape.grid, shape.block, static_cast<std::uint32_t>(shared)}, {}, 0, shared_limit);
}

/// Runs batches `first` up to `last`, or those with these places in a list. Workers take them in order, so a block that
/// waits for an earlier one, which works on the hardware, works here too.
void run_batches(const Job& job, std::uint64_t first, std::uint64_t last, int threads, Outcome& total,
                 std::span<const std::uint64_t> list = {}) {
    const auto workers = static_cast<int>(std::min<std::uint64_t>(threads, last - first));
    if (workers == 0) return;
    // Neighbouring batches write neighbouring memory, so each worker takes several at a time.
    const std::uint64_t share = std::clamp<std::uint64_t>((last - first) / (std::uint64_t{32} * workers), 1, 64);
    std::atomic<std::uint64_t> next = first;
    std::vector<Outcome> outcomes(workers);
    const auto work = [&](int worker) {
        try {
            Interpreter interpreter(job, worker);
            const auto batch_at = [&](std::uint64_t place) { return list.empty() ? place : list[place]; };
            const auto is_due = [&](std::uint64_t place) { return place < last && batch_at(place) < job.cutoff; };
            for (std::uint64_t begin = next.fetch_add(share); is_due(begin); begin = next.fetch_add(share)) {
                for (std::uint64_t place = begin; place < begin + share && is_due(place); ++place) {
                    if (job.stop.stop_requested()) throw Cancelled();
                    interpreter.run(batch_at(place));
                }
            }
            outcomes[worker] = std::move(interpreter.outcome);
        } catch (...) {
            job.cutoff = 0;
            throw;
        }
    };
    run_side_by_side(workers, work);
    for (const Outcome& outcome : outcomes) total.merge(outcome);
}

/// Before all of a launch runs. A buffer that is far larger than its threads need is likely to stay mostly unused.
void take_buffers_pages(const Job& job, std::span<const Argument> arguments) {
    constexpr std::uint64_t most_thread_bytes = 64;
    if (job.options.threads == 1) return;
    std::vector<std::span<std::byte>> pieces;
    for (const Argument& argument : arguments) {
        const auto* const buffer = std::get_if<Buffer*>(&argument);
        if (buffer == nullptr || *buffer == nullptr ||
            (*buffer)->size() / most_thread_bytes > job.shape.grid.count() * job.shape.block.count())
            continue;
        if (const Allocation* const allocation = job.memory.allocation(job.memory.locate((*buffer)->address()).region))
            pieces.push_back(allocation->untaken_bytes());
    }
    take_pages(pieces);
}

/// The shares take stripes by turns, so that each gets some of a picture's slow parts.
void run_share(const Job& job, Outcome& outcome) {
    const auto [part, parts] = job.options.share;
    const std::uint64_t stripes = parts == 1 ? 1 : std::uint64_t{8} * parts;
    const std::uint64_t count = job.batching.count();
    for (std::uint64_t stripe = part; stripe < stripes; stripe += parts)
        run_batches(job, count * stripe / stripes, count * (stripe + 1) / stripes, job.options.threads, outcome);
}

bool wants_events(const Interest& interest, const DecodedKernel& observed) {
    const auto has_watch = [](const Routine& routine) {
        return std::ranges::find(routine.ops, &run_before_event, &Op::run) != routine.ops.end();
    };
    return interest.lines || interest.branches || interest.calls || interest.accesses || interest.local_accesses ||
           interest.syncs || interest.only_block || !interest.batches.empty() ||
           std::ranges::any_of(observed.routines, has_watch);
}

bool observes_block(const Interest& interest, Dim3 grid, std::uint64_t block) {
    if (!interest.sampled_blocks.empty()) return std::ranges::binary_search(interest.sampled_blocks, block);
    return !interest.only_block || *interest.only_block == index_in(grid, block);
}

void run_observed(SimulatorState& device, const Kernel& kernel, const Job& plain, std::span<const Argument> arguments,
                  Outcome& outcome) {
    Observer& observer = *device.options.observer;
    const ptx::Module& module = *kernel.program.module;
    const ptx::Function& entry = *kernel.program.entry->function;
    const std::optional<std::uint32_t> seed = device.options.shuffle.seed;
    const int threads = seed ? shuffled_workers : device.options.threads;
    const Interest interest =
        observer.begin_launch({module, entry, plain.shape, arguments, plain.memory.regions(), threads});
    const bool by_batches = !interest.batches.empty();
    const auto program =
        decode(module, entry, kernel.variable_addresses, device.kernels, by_batches ? nullptr : &observer, interest);
    const auto job_for = [&](const DecodedKernel& run, Observer* watcher, const Interest& wanted) {
        const bool share_batches = wanted.sampled_blocks.empty() && !wanted.only_block && !wanted.lone_blocks && !seed;
        const Batching batching =
            wanted.batches.empty()
                ? Batching(plain.shape)
                : Batching::watched(plain.shape, run, plain.memory.shared_size(), share_batches ? max_batch_lanes : 1);
        return Job{run,           plain.memory, plain.kernels, plain.shape, batching, plain.parameters,
                   plain.options, plain.stop,   plain.cutoff,  watcher,     wanted};
    };
    const Job observed = job_for(*program, &observer, interest);
    const Dim3 grid = plain.shape.grid;
    if (seed) {
        const Job* const others = interest.run_others ? &plain : nullptr;
        const Job* const chosen =
            wants_events(interest, *program) || !interest.sampled_blocks.empty() ? &observed : &plain;
        const auto job_of = [&](std::uint64_t block) {
            return observes_block(interest, grid, block) ? chosen : others;
        };
        run_shuffled(*seed, plain.shape, job_of, outcome);
    } else if (!interest.sampled_blocks.empty() && interest.parallel && !interest.run_others) {
        run_batches(observed, 0, interest.sampled_blocks.size(), threads, outcome, interest.sampled_blocks);
    } else if (!interest.sampled_blocks.empty()) {
        const Job others = job_for(kernel.program, nullptr, {});
        std::uint64_t next = 0;
        for (const std::uint64_t block : interest.sampled_blocks) {
            if (interest.run_others) run_batches(others, std::exchange(next, block + 1), block, threads, outcome);
            run_batches(observed, block, block + 1, 1, outcome);
        }
        if (interest.run_others) run_batches(others, next, grid.count(), threads, outcome);
    } else if (!wants_events(interest, *program)) {
        run_batches(plain, 0, plain.batching.count(), threads, outcome);
    } else if (!interest.only_block) {
        take_buffers_pages(observed, arguments);
        run_batches(observed, 0, observed.batching.count(), interest.parallel ? threads : 1, outcome);
    } else if (const Dim3 at = *interest.only_block; at.x < grid.x && at.y < grid.y && at.z < grid.z) {
        const std::uint64_t chosen = (std::uint64_t{at.z} * grid.y + at.y) * grid.x + at.x;
        const Job others = job_for(kernel.program, nullptr, {});
        if (interest.run_others) run_batches(others, 0, chosen, 1, outcome);
        run_batches(observed, chosen, chosen + 1, 1, outcome);
        if (interest.run_others) run_batches(others, chosen + 1, grid.count(), 1, outcome);
    }
    observer.end_launch();
}

}  // namespace

SimulatorState::SimulatorState(const Options& wanted)
    : options(wanted), kernels(vector_kernels()), heap(wanted.share.parts == 1 ? Pages::huge : Pages::small) {
    if (options.threads <= 0) options.threads = usable_cores();
}

void launch_kernel(SimulatorState& device, const Kernel& kernel, const LaunchShape& shape,
                   std::span<const Argument> arguments, const std::stop_token& stop) {
    const DecodedKernel& program = kernel.program;
    check_launch(shape, {}, 0, kernel.shared_limit);
    std::vector<std::byte> parameters = pack_arguments(program, arguments);
    const MemoryMap memory(device.heap, program, parameters, shape.shared_bytes);
    check_resources(*program.entry->function, shape, memory, kernel.shared_limit);
    if (const std::optional<Fault> fault = oversized_launch(shape)) return device.report.faults.push_back(*fault);
    std::atomic<std::uint64_t> cutoff = std::numeric_limits<std::uint64_t>::max();
    const std::optional<std::uint32_t> seed = device.options.shuffle.seed;
    const Batching batching = seed ? Batching(shape) : Batching(shape, program, memory.shared_size());
    const Job job{program, memory, device.kernels, shape, batching, parameters, device.options, stop, cutoff};
    Outcome outcome;
    if (device.options.observer != nullptr) {
        run_observed(device, kernel, job, arguments, outcome);
    } else if (seed) {
        run_shuffled(*seed, shape, [&](std::uint64_t /*any*/) { return &job; }, outcome);
    } else {
        take_buffers_pages(job, arguments);
        run_share(job, outcome);
    }
    outcome.append_to(device.report, device.options.print_limit);
    for (std::uint32_t region = 0; const auto& [loaded, stored] : outcome.touched()) {
        Usage* const usage = memory.usage(region++);
        if (usage == nullptr) continue;
        usage->loaded.add(loaded);
        usage->stored.add(stored);
    }
}

}  // namespace wf::sim
