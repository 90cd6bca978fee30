#include "runtime/signals.hpp"

#include <fmt/format.h>
#include <ucontext.h>

#include <array>
#include <csignal>

#include "runtime/runtime.hpp"

namespace wf::runtime {
namespace {

Mistake unsynchronised(const Allocation& allocation, const PendingUse& use, std::size_t offset, bool writes) {
    return {Mistake::Kind::unsynchronised,
            fmt::format("The host {} {{memory}} while the {} on {{cause}} may still be {} it. {} returns before its "
                        "work is done.",
                        writes ? "writes to" : "reads", use.is_copy ? "copy" : "launch",
                        use.stored.contains(offset) ? "writing to" : "reading",
                        use.is_copy ? "An asynchronous copy" : "A launch"),
            fmt::format("Wait for it first, with {}.",
                        use.ticket.stream == 0 ? "cudaDeviceSynchronize()" : "cudaStreamSynchronize on its stream"),
            allocation.facts, use.site};
}

enum class Touch { let_through, explained, unexplained };

/// The program has only just touched memory of ours, so it is not in the middle of `malloc`.
Touch judge_touch(std::uint64_t address, bool writes) {
    Runtime& runtime = Runtime::get();
    const std::scoped_lock lock(runtime.mutex);
    const auto report = [&](Mistake mistake) {
        mistake.site = runtime.recorder.site();
        runtime.recorder.report(mistake);
        return runtime.recorder.request().check ? Touch::explained : Touch::unexplained;
    };
    const recording::Allocation* const meant = runtime.memory.nearest(address);
    if (meant == nullptr) return Touch::unexplained;
    const std::string_view verb = writes ? "writes to" : "reads";
    if (!meant->host_can_touch())
        return report(
            {Mistake::Kind::host_pointer,
             fmt::format("The host {} {{memory}}, which is on the device, and crashes.", verb),
             "Copy between it and the host's own memory with cudaMemcpy, or allocate it with cudaMallocManaged.",
             *meant});
    if (!runtime.memory.is_live(*meant))
        return report({Mistake::Kind::freed,
                       fmt::format("The host {} {{memory}}, which was freed on {{cause}}, and crashes.", verb),
                       "Free memory only after its last use.", *meant, meant->freed, true});

    // The last page is the host's to the end, though the allocation may stop short of that.
    Allocation& allocation = *runtime.memory.find(meant->placement.address);
    const std::uint64_t offset = address - allocation.address();
    constexpr std::size_t page = 4096;
    if (offset >= divide_up(allocation.bytes.size(), page) * page)
        return report({Mistake::Kind::crash,
                       fmt::format("The host {} a place outside {{memory}}, which has {} bytes, and crashes.", verb,
                                   fmt::group_digits(meant->bytes)),
                       "Check the index, and that the size counts bytes: n * sizeof(the element).", *meant});
    const std::size_t inside = std::min<std::size_t>(offset, allocation.bytes.size() - 1);
    if (const std::optional<PendingUse> use = runtime.guard.touch(allocation, inside, writes))
        report(unsynchronised(allocation, *use, inside, writes));
    return Touch::let_through;
}

struct Crash {
    const char* message;
    const char* fix;
};

Crash crash_of(int number, std::uint64_t address, std::uint64_t stack_pointer) {
    constexpr std::uint64_t near = 64 << 10;
    if (number == SIGABRT)
        return {"The program aborts here: an assertion failed, an exception was not caught, or its heap is damaged.",
                "Read what it printed last. A damaged heap comes from an earlier write past the end of host memory."};
    if (number == SIGFPE)
        return {"The program divides a whole number by zero here, and crashes.", "Test the divisor first."};
    if (number == SIGILL)
        return {"The program reaches an illegal instruction here, and crashes.",
                "Look for a function that should return a value, and ends without one."};
    if (address - stack_pointer + near < 2 * near)
        return {"The program runs out of stack here, and crashes.",
                "Make a large local array static or a std::vector, or end the recursion sooner."};
    if (address < near)
        return {"The program uses a null or unset pointer here, and crashes.",
                "Check that what gave the pointer succeeded, be it malloc, fopen or a call of CUDA's."};
    return {"The program touches memory that is not its own here, and crashes.",
            "Check the index, and that the memory is as large as what is put into it."};
}

void handle_signal(int number, siginfo_t* info, void* context) {
    const greg_t* const registers = static_cast<ucontext_t*>(context)->uc_mcontext.gregs;
    const std::uint64_t address = address_of(info->si_addr);
    constexpr greg_t write_fault = 2;
    const Touch touch = number == SIGSEGV && info->si_code > 0 && Allocations::is_ours(address)
                            ? judge_touch(address, (registers[REG_ERR] & write_fault) != 0)
                            : Touch::unexplained;
    if (touch == Touch::let_through) return;
    if (touch == Touch::unexplained) {
        const auto [message, fix] = crash_of(number, address, static_cast<std::uint64_t>(registers[REG_RSP]));
        Runtime::get().recorder.report_crash(message, fix);
    }
    std::signal(number, SIG_DFL);
    std::raise(number);
}

}  // namespace

void catch_signals() {
    // A stack of its own lets the handler run when the program's is used up.
    static std::array<std::byte, 256 << 10> spare_stack;
    const stack_t stack{.ss_sp = spare_stack.data(), .ss_size = spare_stack.size()};
    ::sigaltstack(&stack, nullptr);
    struct sigaction action{};
    action.sa_sigaction = handle_signal;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK;
    for (const int number : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT}) ::sigaction(number, &action, nullptr);
}

}  // namespace wf::runtime
