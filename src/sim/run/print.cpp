#include <fmt/format.h>

#include <string>

#include "ptx/printf.hpp"
#include "sim/run/access.hpp"
#include "sim/run/interpreter.hpp"

namespace wf::sim {
namespace {

constexpr std::uint64_t print_work = 16;

/// What is out of bounds is left as it was.
void read_for_print(Interpreter& interpreter, std::uint32_t lane, std::uint64_t at, std::span<std::byte> bytes) {
    interpreter.watchdog.charge(print_work);
    peek(interpreter, interpreter.scheduler.frame(), lane, at, bytes);
}

std::string device_string(Interpreter& interpreter, std::uint32_t lane, std::uint64_t at) {
    constexpr std::size_t longest = 4096;
    if (at == 0) return "(null)";
    std::string text;
    while (text.size() < longest) {
        std::byte next{};
        read_for_print(interpreter, lane, at + text.size(), {&next, 1});
        if (next == std::byte{0}) break;
        text += static_cast<char>(next);
    }
    return text;
}

}  // namespace

const Op* run_print(Interpreter& interpreter, const Op& op) {
    Word* const result = interpreter.lane_output(op, 0);
    interpreter.scheduler.active().for_each([&](std::uint32_t lane) {
        interpreter.watchdog.charge(print_work);
        const std::uint64_t values = interpreter.input_64(op, 2, lane);
        ptx::PrintArguments arguments{[&](std::uint64_t offset, std::span<std::byte> bytes) {
                                          read_for_print(interpreter, lane, values + offset, bytes);
                                      },
                                      [&](std::uint64_t at) { return device_string(interpreter, lane, at); }};
        if (interpreter.outcome.can_print(interpreter.job.options.print_limit)) {
            const std::string format = device_string(interpreter, lane, interpreter.input_64(op, 0, lane));
            interpreter.outcome.print(interpreter.shuffled_place.value_or(interpreter.block_of(lane)),
                                      ptx::format_printf(format, arguments));
        }
        result[lane] = arguments.taken;
    });
    return &op + 1;
}

const Op* run_failed_assertion(Interpreter& interpreter, const Op& op) {
    const LaneSet& active = interpreter.scheduler.active();
    const std::uint32_t lane = active.first();
    const Outcome::Cause cause{Fault::Kind::assertion, interpreter.user_line(op, interpreter.scheduler.frame())};
    interpreter.report(cause, lane, active.count(), [&] {
        return fmt::format("The assertion `{}` failed.",
                           device_string(interpreter, lane, interpreter.input_64(op, 0, lane)));
    });
    return interpreter.scheduler.exit();
}

}  // namespace wf::sim
