#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "ptx/guard.hpp"
#include "ptx/guard/writer.hpp"
#include "ptx/opcodes.hpp"

namespace wf::ptx {
namespace guard {
namespace {

/// Gives the call more 64-bit arguments and, unless `callee` is empty, another target.
std::string extended_call(const Module& module, const Instruction& call, std::string_view callee,
                          std::initializer_list<std::string_view> values) {
    const Operand& target = call.operands[1];
    const Operand& own = call.operands[2];
    std::string code = "{\n";
    std::vector<std::string> arguments;
    arguments.reserve(own.elements.size() + values.size());
    for (const Operand& argument : own.elements) arguments.emplace_back(module.source(argument.extent));
    for (const std::string_view value : values) {
        arguments.push_back(fmt::format("__wf_extra{}", arguments.size()));
        code += fmt::format(".param .b64 {0};\nst.param.b64 [{0}], {1};\n", arguments.back(), value);
    }
    return fmt::format("{}{}{}, ({}){}\n}}", code, module.source({call.extent.begin, target.extent.begin}),
                       callee.empty() ? target.name : callee, fmt::join(arguments, ", "),
                       module.source({std::max(own.extent.end, target.extent.end), call.extent.end}));
}

/// The text of the assertion, whose address is the call's first argument.
std::string assertion_message(const Writer& writer, std::size_t call) {
    const std::vector<Instruction>& body = writer.function.body;
    const Operand& first = body[call].operands[2].elements.at(0);
    for (std::size_t i = call; i-- > 0;) {
        if (body[i].opcode != "st" || body[i].address()->elements.front().name != first.name) continue;
        const std::optional<Root> root = writer.pointers.root(body[i].operands.at(1));
        if (root) return fmt::format("The assertion `{}` failed.", literal_text(*root->variable));
        break;
    }
    return "An assertion failed.";
}

void guard_library_call(Writer& writer, std::size_t at) {
    const Instruction& call = writer.function.body[at];
    const std::string& name = call.operands[1].name;
    if (name == "__assertfail") {
        writer.splice.replace(call.extent, writer.halt(condition_of(call), {.kind = Fault::Kind::assertion,
                                                                            .line = writer.module.user_line(call),
                                                                            .message = assertion_message(writer, at)}));
    } else if (name == "vprintf") {
        writer.helpers.print = true;
        // The arguments lie in this function's own frame, past whose end nothing may be read.
        const auto frame = std::ranges::find(writer.function.variables, Space::local, &Variable::space);
        const std::string end = frame == writer.function.variables.end()
                                    ? "mov.u64 %wf_d0, 0;\n"
                                    : fmt::format(
                                          "mov.u64 %wf_d0, {};\ncvta.local.u64 %wf_d0, %wf_d0;\n"
                                          "add.s64 %wf_d0, %wf_d0, {};\n",
                                          frame->name, frame->size);
        writer.splice.replace(
            call.extent, end + extended_call(writer.module, call, "__wf_print", {"%wf_d0", "%wf_report", "%wf_area"}));
    } else {
        writer.refuse(call, fmt::format("calls to `{}`", source_name(name)));
    }
}

void guard_own_call(Writer& writer, const Instruction& call) {
    writer.uses_windows = true;
    std::string code;
    if (call.operands[1].kind == Operand::Kind::reg) {
        writer.helpers.callable = true;
        code = fmt::format(
            "{{\n.param .b64 __wf_a;\n.param .b32 __wf_b;\nst.param.b64 [__wf_a], {};\n"
            "call (__wf_b), __wf_callable, (__wf_a);\nld.param.b32 %wf_r0, [__wf_b];\n}}\nsetp.eq{}.u32 %wf_p, %wf_r0, "
            "0{};\n",
            call.operands[1].name, call.guard ? ".and" : "", call.guard ? ", " + predicate_text(*call.guard) : "");
        code += writer.halt("@%wf_p", {.kind = Fault::Kind::trap,
                                       .line = writer.module.user_line(call),
                                       .message = "It calls through a pointer that is not to a function."});
    }
    // Stored here rather than on entry, because the call is often on a path that is seldom taken.
    for (std::size_t i = 0; writer.function.is_entry && i < context_registers.size(); ++i) {
        code += fmt::format("st.local.u64 [__wf_context+{}], {};\n", 8 * i, context_registers.at(i));
    }
    writer.splice.replace(
        call.extent, code + extended_call(writer.module, call, {}, {"%wf_context", "%wf_local_low", "%wf_local_high"}));
}

/// The compiler leaves out its own test of the index where it has been told that no other case can occur.
void guard_jump_table(Writer& writer, const Instruction& jump) {
    const std::string test = fmt::format(
        "mov.b32 %wf_r0, {};\nsetp.ge{}.u32 %wf_p, %wf_r0, {}{};\n", writer.module.source(jump.operands.at(0).extent),
        jump.guard ? ".and" : "", jump_targets(jump).size(), jump.guard ? ", " + predicate_text(*jump.guard) : "");
    const Fault stray{.kind = Fault::Kind::trap, .line = writer.module.user_line(jump), .message = no_case_message};
    writer.splice.insert(jump.extent.begin, test + writer.halt("@%wf_p", stray));
}

void guard_recursion(Writer& writer, int line) {
    writer.uses_windows = true;
    writer.on_entry += fmt::format(
        "mov.u64 %wf_d0, __wf_mark;\nsub.s64 %wf_d0, %wf_d0, %wf_context;\nabs.s64 %wf_d0, %wf_d0;\n"
        "setp.gt.s64 %wf_p, %wf_d0, {};\n",
        stack_allowance);
    writer.on_entry += writer.halt(
        "@%wf_p",
        {.kind = Fault::Kind::stack_overflow,
         .line = line,
         .message = fmt::format("Its calls nest so deeply that they fill {} KB of stack.", stack_allowance / 1024)});
    // Calls can take for ever without a loop, and without going deep.
    writer.on_entry += check_deadline(writer, line);
}

enum class Visit : std::uint8_t { no, begun, done };

bool leads_to_cycle(const Module& module, std::size_t function, std::vector<Visit>& visits) {
    if (visits[function] != Visit::no) return visits[function] == Visit::begun;
    visits[function] = Visit::begun;
    for (const Instruction& instruction : module.functions[function].body) {
        if (instruction.opcode != "call") continue;
        const Operand& target = instruction.operands[1];
        if (target.kind != Operand::Kind::function || leads_to_cycle(module, target.index, visits)) return true;
    }
    visits[function] = Visit::done;
    return false;
}

}  // namespace

bool can_recurse(const Module& module) {
    std::vector<Visit> visits(module.functions.size(), Visit::no);
    for (std::size_t i = 0; i < visits.size(); ++i) {
        if (leads_to_cycle(module, i, visits)) return true;
    }
    return false;
}

void guard_calls(Writer& writer) {
    const std::vector<Instruction>& body = writer.function.body;
    std::optional<int> first_call_line;
    for (std::size_t i = 0; i < body.size(); ++i) {
        const Instruction& instruction = body[i];
        const std::string& opcode = instruction.opcode;
        if (opcode == "alloca") writer.refuse(instruction, "`alloca`");
        if (opcode == "trap" || opcode == "brkpt") {
            writer.splice.replace(instruction.extent,
                                  writer.halt(condition_of(instruction), {.kind = Fault::Kind::trap,
                                                                          .line = writer.module.user_line(instruction),
                                                                          .message = trap_message}));
        } else if (opcode == "brx") {
            guard_jump_table(writer, instruction);
        } else if (writer.drops && (opcode == "ret" || (opcode == "exit" && writer.function.is_entry))) {
            writer.splice.replace(instruction.extent, condition_of(instruction) + " bra $wf_leave;");
        } else if (opcode == "call") {
            const Operand& target = instruction.operands[1];
            if (target.kind == Operand::Kind::function && !writer.module.functions[target.index].defined) {
                guard_library_call(writer, i);
            } else {
                guard_own_call(writer, instruction);
                if (!first_call_line) first_call_line = writer.module.user_line(instruction);
            }
        }
    }
    if (writer.recursive && !writer.function.is_entry && first_call_line) guard_recursion(writer, *first_call_line);
}

}  // namespace guard

std::size_t recursion_stack_bytes(const Module& module) {
    if (!guard::can_recurse(module)) return 0;
    std::size_t largest_frame = 0;
    for (const Function& function : module.functions) {
        std::size_t frame = 0;
        for (const Variable& variable : function.variables)
            frame += variable.space == Space::shared ? 0 : variable.size;
        largest_frame = std::max(largest_frame, frame);
    }
    // Beyond the allowance lie the kernel's own frame, that of the function that is checked last, and one that it
    // calls.
    constexpr std::size_t saved_registers = 1024;
    return guard::stack_allowance + 3 * (largest_frame + saved_registers);
}

}  // namespace wf::ptx
