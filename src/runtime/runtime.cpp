#include "runtime/runtime.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdio>

#include "core/error.hpp"
#include "runtime/results.hpp"
#include "runtime/signals.hpp"

namespace wf::runtime {
namespace {

/// A whole program's kernel may rightly run for much longer than a frame's.
constexpr std::uint64_t program_instruction_limit = 8 * sim::usual_instruction_limit;
constexpr std::size_t printf_buffer_bytes = 8'650'752;

// A library's constructor runs before the program's own, and its destructor after.
[[gnu::constructor]] void start_runtime() {
    const Recorder& recorder = Runtime::get().recorder;
    if (recorder.is_on()) catch_signals();
    Runtime::get().simulator.options.shuffle = recorder.request().shuffle;
    if (recorder.request().console) std::setvbuf(stdout, nullptr, _IONBF, 0);
}

[[gnu::destructor]] void finish_runtime() {
    Runtime& runtime = Runtime::get();
    // Another thread may be in a launch, which the exit must not wait for.
    if (const std::unique_lock lock(runtime.mutex, std::try_to_lock); lock) runtime.finish();
}

void report_refusal(Call& call, Refusal refusal) {
    Mistake& why = refusal.why;
    if (why.kind == Mistake::Kind::api || why.kind == Mistake::Kind::freed)
        why.message = fmt::format("{} fails with {}: {}", call.name, cudaGetErrorName(refusal.code), why.message);
    why.site = call.site();
    call.runtime.anything_failed = true;
    call.runtime.recorder.report(why);
}

}  // namespace

Runtime& Runtime::get() {
    static auto* const only = new Runtime();  // NOLINT(cppcoreguidelines-avoid-non-const-global-variables)
    return *only;
}

Runtime::Runtime()
    : simulator({.instruction_limit = program_instruction_limit, .print_limit = printf_buffer_bytes}),
      memory(simulator.heap, recorder.is_on()),
      code(simulator, memory, recorder),
      limits{{cudaLimitStackSize, 1024},
             {cudaLimitPrintfFifoSize, printf_buffer_bytes},
             {cudaLimitMallocHeapSize, simulator.options.heap_bytes},
             {cudaLimitDevRuntimePendingLaunchCount, 2048},
             {cudaLimitMaxL2FetchGranularity, 64},
             {cudaLimitPersistingL2CacheSize, 0}} {}

void Runtime::wait(const Precedence* work) {
    work != nullptr ? streams.finish(*work) : streams.finish_all();
    guard.release_finished(streams);
    if (printed.empty()) return;
    anything_fetched = true;
    std::fwrite(printed.data(), 1, printed.size(), stdout);
    printed.clear();
}

void Runtime::free(Allocation& allocation, SiteId site) {
    close_history(*this, allocation, site);
    guard.forget(allocation);
    memory.release(allocation, site);
}

void Runtime::finish() {
    if (!printed.empty()) {
        recorder.report({.kind = Mistake::Kind::unread,
                         .message = "The program ends without waiting for this launch, so on a card what it prints "
                                    "may never appear.",
                         .fix = "Call cudaDeviceSynchronize() after the launch.",
                         .site = printed_at});
    }
    wait();
    for (const auto& [address, allocation] : memory.live()) close_history(*this, *allocation, 0);
    recorder.write(recording::End{launches, recorder.steps()});
}

void Call::add_step(recording::Step step) {
    runtime.recorder.add_step([&] {
        step.call = name;
        step.site = site();
        return std::move(step);
    });
}

cudaError_t& last_error() {
    thread_local cudaError_t error = cudaSuccess;
    return error;
}

cudaError_t answer(const char* name, const std::function<void(Call&)>& work, AfterFault after) {
    Runtime& runtime = Runtime::get();
    const std::scoped_lock lock(runtime.mutex);
    if (runtime.sticky != cudaSuccess && after == AfterFault::fails) {
        runtime.wait();
        return last_error() = runtime.sticky;
    }
    Call call(runtime, name);
    std::optional<Refusal> refusal;
    try {
        work(call);
        return cudaSuccess;
    } catch (const Refusal& thrown) {
        refusal = thrown;
    } catch (const std::bad_alloc&) {
        refusal = {cudaErrorMemoryAllocation,
                   {Mistake::Kind::unsupported, "This computer has too little memory for it."}};
    } catch (const Error& error) {
        refusal = {cudaErrorUnknown, {Mistake::Kind::unsupported, error.what()}};
    }
    report_refusal(call, *refusal);
    return last_error() = refusal->code;
}

void dawdle(Runtime& runtime) {
    constexpr int most = 100;
    constexpr useconds_t pause = 13'700;
    if (runtime.recorder.request().dawdle && ++runtime.dawdled <= most) ::usleep(pause);
}

void refuse_if_stale(const Runtime& runtime, const void* pointer, std::string_view role) {
    const recording::Allocation* const meant = runtime.memory.nearest(address_of(pointer));
    if (meant == nullptr || runtime.memory.find(pointer) != nullptr) return;
    if (!runtime.memory.is_live(*meant))
        throw Refusal{cudaErrorInvalidValue,
                      {Mistake::Kind::freed, fmt::format("its {} is {{memory}}, which was freed on {{cause}}.", role),
                       "Free memory once, after its last use.", *meant, meant->freed, true}};
    throw Refusal{cudaErrorInvalidValue,
                  {Mistake::Kind::api, fmt::format("its {} lies outside {{memory}}.", role),
                   "Check what is added to the pointer: it counts elements, not bytes.", *meant}};
}

}  // namespace wf::runtime
