#include <fmt/format.h>

#include <string>

#include "ptx/printf.hpp"
#include "sim/run/access.hpp"
#include "sim/run/machine.hpp"

namespace wf::sim {
namespace {

constexpr std::uint64_t print_work = 16;

/// What is out of bounds is left as it was.
void read_for_print(Machine& machine, std::uint32_t lane, std::uint64_t at, std::span<std::byte> bytes) {
    machine.watchdog.charge(print_work);
    peek(machine, machine.scheduler.frame(), lane, at, bytes);
}

std::string device_string(Machine& machine, std::uint32_t lane, std::uint64_t at) {
    constexpr std::size_t longest = 4096;
    if (at == 0) return "(null)";
    std::string text;
    while (text.size() < longest) {
        std::byte next{};
        read_for_print(machine, lane, at + text.size(), {&next, 1});
        if (next == std::byte{0}) break;
        text += static_cast<char>(next);
    }
    return text;
}

}  // namespace

const Op* run_print(Machine& machine, const Op& op) {
    Word* const result = machine.lane_output(op, 0);
    machine.scheduler.active().for_each([&](std::uint32_t lane) {
        machine.watchdog.charge(print_work);
        const std::uint64_t values = machine.input_64(op, 2, lane);
        ptx::PrintArguments arguments{[&](std::uint64_t offset, std::span<std::byte> bytes) {
                                          read_for_print(machine, lane, values + offset, bytes);
                                      },
                                      [&](std::uint64_t at) { return device_string(machine, lane, at); }};
        if (machine.outcome.can_print()) {
            const std::string format = device_string(machine, lane, machine.input_64(op, 0, lane));
            machine.outcome.print(machine.block_of(lane), ptx::format_printf(format, arguments));
        }
        result[lane] = arguments.taken;
    });
    return &op + 1;
}

const Op* run_failed_assertion(Machine& machine, const Op& op) {
    const LaneSet& active = machine.scheduler.active();
    const std::uint32_t lane = active.first();
    const Outcome::Cause cause{Fault::Kind::assertion, machine.user_line(op, machine.scheduler.frame())};
    machine.report(cause, lane, active.count(), [&] {
        return fmt::format("The assertion `{}` failed.", device_string(machine, lane, machine.input_64(op, 0, lane)));
    });
    return machine.scheduler.exit();
}

}  // namespace wf::sim
