// The card keeps a fetch inside its texture, so only the handle needs a check.

#include <fmt/format.h>

#include "ptx/guard/writer.hpp"
#include "ptx/opcodes.hpp"

namespace wf::ptx::guard {

void guard_handles(Writer& writer) {
    for (const Instruction& instruction : writer.function.body) {
        if (!takes_handle(instruction)) continue;
        const Operand* address = instruction.address();
        if (!instruction.opcode.starts_with('t') || !address || address->elements.front().kind != Operand::Kind::reg)
            writer.refuse(instruction, fmt::format("the instruction `{}`", instruction.spelling()));
        std::string code = fmt::format("xor.b64 %wf_d1, {}, {:#x};\n", address->elements.front().name, handle_mark);
        code += call_reach(writer, 1, false);
        code += fmt::format("setp.eq{}.u32 %wf_p, %wf_r0, 0{};\n", instruction.guard ? ".and" : "",
                            instruction.guard ? ", " + predicate_text(*instruction.guard) : "");
        code += writer.halt("@%wf_p", {.kind = Fault::Kind::out_of_bounds,
                                       .line = writer.module.user_line(instruction),
                                       .message = bad_handle_message});
        writer.splice.insert(instruction.extent.begin, std::move(code));
    }
}

}  // namespace wf::ptx::guard
