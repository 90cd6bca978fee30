#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <set>

#include "ptx/guard.hpp"
#include "ptx/guard/writer.hpp"
#include "ptx/opcodes.hpp"

namespace wf::ptx {
namespace guard {
namespace {

/// Roughly how many instructions a thread runs between two looks at the clock. A look splits the warp, so most
/// kernels should never need one; but after the deadline every thread that is still to start runs this many.
constexpr int full_tank = 1 << 17;

/// The compiler also jumps backwards to code that it has merely placed earlier.
bool can_reach(const std::vector<Instruction>& body, std::size_t from, std::size_t goal) {
    std::vector<bool> seen(body.size());
    std::vector<std::size_t> starts{from};
    while (!starts.empty()) {
        std::size_t at = starts.back();
        starts.pop_back();
        for (; at < body.size() && !seen[at]; ++at) {
            if (at == goal) return true;
            seen[at] = true;
            const std::vector<std::size_t> targets = jump_targets(body[at]);
            starts.insert(starts.end(), targets.begin(), targets.end());
            if (!body[at].guard && (!targets.empty() || body[at].opcode == "ret")) break;
        }
    }
    return false;
}

/// The first instruction of the loop that the one at `end` closes; nothing if it closes none. Every cycle holds a
/// backward jump.
std::optional<std::size_t> head_of_loop(const std::vector<Instruction>& body, std::size_t end) {
    std::size_t head = end + 1;
    for (const std::size_t target : jump_targets(body[end])) {
        if (target < head && can_reach(body, target, end)) head = target;
    }
    return head > end ? std::nullopt : std::optional(head);
}

int fuel_for(std::span<const Instruction> turn) {
    int fuel = 8;
    for (const Instruction& instruction : turn) {
        if (instruction.opcode == "nanosleep") return full_tank;
        const bool far = instruction.address() && instruction.space != Space::param;
        // The whole card takes turns at one address, as when every thread spins on a lock that nobody gives back.
        const bool queues = is_one_of(instruction, {"atom", "red"}) && instruction.space != Space::shared;
        fuel = std::min(fuel + (queues || instruction.opcode == "call" ? full_tank / 64 : far ? 16 : 1), full_tank);
    }
    return fuel;
}

/// Just past the colon of the last such label before `instruction`.
std::size_t end_of_label(std::string_view text, std::string_view label, std::size_t instruction) {
    for (std::size_t at = instruction;;) {
        at = text.rfind(label, at - 1);
        const std::size_t colon = text.find_first_not_of(" \t\r\n", at + label.size());
        if (text.at(colon) == ':') return colon + 1;
    }
}

}  // namespace

std::string check_deadline(Writer& writer, int line) {
    const Fault late{.kind = Fault::Kind::timeout,
                     .line = line,
                     .message = fmt::format("It was still looping after {:g} s, so the kernel was stopped.",
                                            writer.deadline_seconds)};
    // The first thread to look starts the launch's clock. Once time has run out, it has for later launches too.
    // These accesses are not volatile, which would make the assembler let the loop's warps drift apart. A stale value
    // only starts the clock a little later.
    return fmt::format(
        "ld.global.v2.u64 {{%wf_d0, %wf_d1}}, [%wf_report];\nmov.u64 %wf_d2, %globaltimer;\n"
        "setp.lt.s64 %wf_p, %wf_d0, %wf_launch;\n@%wf_p st.global.v2.u64 [%wf_report], {{%wf_launch, "
        "%wf_d2}};\n"
        "setp.eq.s64 %wf_q, %wf_d0, {1};\nsub.s64 %wf_d2, %wf_d2, %wf_d1;\n"
        "setp.gt.and.s64 %wf_p, %wf_d2, {0}, !%wf_p;\n@%wf_p st.global.u64 [%wf_report], {1};\n"
        "or.pred %wf_p, %wf_p, %wf_q;\n{2}",
        static_cast<std::int64_t>(writer.deadline_seconds * 1e9), std::numeric_limits<std::int64_t>::max(),
        writer.halt("@%wf_p", late));
}

void guard_loops(Writer& writer) {
    const std::vector<Instruction>& body = writer.function.body;
    writer.on_entry += fmt::format("mov.u32 %wf_fuel, {};\n", full_tank);
    std::set<std::size_t> split;
    for (std::size_t i = 0; i < body.size(); ++i) {
        const Instruction& jump = body[i];
        const std::optional<std::size_t> found = head_of_loop(body, i);
        if (!found || writer.counted_loops.closes_one(jump)) continue;

        const std::size_t head = *found;
        const auto turn = std::span(body).subspan(head, i - head + 1);
        int line = 0;
        for (const Instruction& instruction : turn) {
            if (const int own = writer.module.user_line(instruction)) line = own;
        }
        const std::string burn = fmt::format("sub.s32 %wf_fuel, %wf_fuel, {};\n", fuel_for(turn));
        const std::string refill =
            fmt::format("{}add.s32 %wf_fuel, %wf_fuel, {};\n", check_deadline(writer, line), 2 * full_tank);
        const std::string past = fmt::format("$wf_past{}", i);
        if (jump.opcode == "brx") {
            writer.splice.insert(
                jump.extent.begin,
                fmt::format("{0}setp.gt.s32 %wf_p, %wf_fuel, 0;\n@%wf_p bra {2};\n{1}{2}:\n", burn, refill, past));
            continue;
        }
        // The loop becomes the inner one of two, and the fuel joins its own condition, so a turn has no more branches
        // than before. Without an instruction between the two heads the assembler would merge them, at twice the time.
        const std::string& label = jump.operands[0].name;
        const std::size_t start = end_of_label(writer.module.text, label, body[head].extent.begin);
        const std::string inner = fmt::format("$wf_turn{}", start);
        if (split.insert(start).second) {
            writer.splice.insert(start, fmt::format("\nmin.s32 %wf_fuel, %wf_fuel, {};\n{}:", full_tank, inner));
        }
        const std::string again =
            jump.guard ? fmt::format("setp.gt.and.s32 %wf_p, %wf_fuel, 0, {};\n@%wf_p bra {};\n@{} bra {};\n",
                                     predicate_text(*jump.guard), inner, predicate_text(*jump.guard, true), past)
                       : fmt::format("setp.gt.s32 %wf_p, %wf_fuel, 0;\n@%wf_p bra {};\n", inner);
        writer.splice.replace(jump.extent, fmt::format("{}{}{}bra {};\n{}:", burn, again, refill, label, past));
    }
}

}  // namespace guard

bool has_open_loop(const Module& module) {
    for (const Function& function : module.functions) {
        const guard::CountedLoops counted(function);
        for (std::size_t i = 0; i < function.body.size(); ++i) {
            if (function.body[i].opcode == "nanosleep") return true;
            if (guard::head_of_loop(function.body, i) && !counted.closes_one(function.body[i])) return true;
        }
    }
    return guard::can_recurse(module);
}

}  // namespace wf::ptx
