#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/error.hpp"
#include "ptx/generated.hpp"
#include "ptx/guard/writer.hpp"
#include "ptx/lexer.hpp"

namespace wf::ptx::guard {
namespace {

constexpr std::string_view common_registers = R"(
.reg .pred %wf_p, %wf_q;
.reg .b32 %wf_site, %wf_index, %wf_halt, %wf_fuel, %wf_r<4>;
.reg .b64 %wf_offset, %wf_report, %wf_area, %wf_launch, %wf_context, %wf_d<4>;
.reg .b64 %wf_shared_low, %wf_shared_high, %wf_local_low, %wf_local_high;
)";

/// Puts the thread's number in the launch in `%wf_r3`.
constexpr std::string_view find_thread = R"(mov.u32 %wf_r3, %ctaid.z;
mov.u32 %wf_r0, %nctaid.y; mov.u32 %wf_r1, %ctaid.y; mad.lo.u32 %wf_r3, %wf_r3, %wf_r0, %wf_r1;
mov.u32 %wf_r0, %nctaid.x; mov.u32 %wf_r1, %ctaid.x; mad.lo.u32 %wf_r3, %wf_r3, %wf_r0, %wf_r1;
mov.u32 %wf_r0, %ntid.z; mov.u32 %wf_r1, %tid.z; mad.lo.u32 %wf_r3, %wf_r3, %wf_r0, %wf_r1;
mov.u32 %wf_r0, %ntid.y; mov.u32 %wf_r1, %tid.y; mad.lo.u32 %wf_r3, %wf_r3, %wf_r0, %wf_r1;
mov.u32 %wf_r0, %ntid.x; mov.u32 %wf_r1, %tid.x; mad.lo.u32 %wf_r3, %wf_r3, %wf_r0, %wf_r1;
)";

/// Fills the FaultSlot of the site in `%wf_r0`, with the evidence in `%wf_r1`.
constexpr std::string_view fill_slot = R"(mov.b64 %wf_d1, {%wf_r1, %wf_r3};
not.b64 %wf_d1, %wf_d1;
add.s64 %wf_d0, %wf_report, %wf_area;
mad.wide.u32 %wf_d0, %wf_r0, 16, %wf_d0;
red.global.add.u64 [%wf_d0], 1;
red.global.max.u64 [%wf_d0+8], %wf_d1;
)";

/// A 64-bit offset is clamped, but keeps the low bits that tell its alignment.
constexpr std::string_view choose_evidence = R"(and.b32 %wf_r0, %wf_site, 1;
setp.eq.u32 %wf_p, %wf_r0, 1;
or.b64 %wf_d0, %wf_offset, 0x7ffffff0;
and.b64 %wf_d0, %wf_d0, 0x7fffffff;
min.s64 %wf_d0, %wf_d0, %wf_offset;
max.s64 %wf_d0, %wf_d0, -2147483648;
cvt.u32.u64 %wf_r1, %wf_d0;
selp.b32 %wf_r1, %wf_r1, %wf_index, %wf_p;
shr.u32 %wf_r0, %wf_site, 1;
)";

/// Adds the module's variables that the function names, or that those it calls do.
void find_named_variables(const Module& module, const Function& function, std::set<const Function*>& seen,
                          std::set<std::uint32_t>& found) {
    if (!seen.insert(&function).second) return;
    for (const Instruction& instruction : function.body) {
        for (const Operand& operand : instruction.operands) {
            const Operand& name = operand.kind == Operand::Kind::address ? operand.elements.front() : operand;
            if (name.kind == Operand::Kind::global) found.insert(name.index);
            if (name.kind == Operand::Kind::function) {
                find_named_variables(module, module.functions[name.index], seen, found);
            }
        }
    }
}

std::string widen_window(Space space, std::string_view variable, std::size_t size) {
    const std::string end = size == 0 ? "mov.u32 %wf_r0, %dynamic_smem_size;\ncvt.u64.u32 %wf_d1, %wf_r0;\n"
                                      : fmt::format("mov.u64 %wf_d1, {};\n", size);
    return fmt::format(
        "mov.u64 %wf_d0, {1};\nmin.s64 %wf_{0}_low, %wf_{0}_low, %wf_d0;\n{2}add.s64 %wf_d0, %wf_d0, %wf_d1;\n"
        "max.s64 %wf_{0}_high, %wf_{0}_high, %wf_d0;\n",
        to_string(space), variable, end);
}

/// The parameters that the function takes the address of, which puts them on its stack.
std::set<std::uint32_t> stacked_parameters(const Function& function) {
    std::set<std::uint32_t> found;
    for (const Instruction& instruction : function.body) {
        if (function.is_entry || instruction.opcode != "mov") continue;
        const Operand& source = instruction.operands.at(1);
        if (source.kind == Operand::Kind::variable && source.index < function.parameter_count)
            found.insert(source.index);
    }
    return found;
}

std::string set_windows(const Writer& writer) {
    const Function& function = writer.function;
    std::string code;
    const std::set<std::uint32_t> stacked = stacked_parameters(function);
    for (std::uint32_t i = 0; i < function.variables.size(); ++i) {
        const Variable& variable = function.variables[i];
        const Space space = stacked.contains(i) ? Space::local : variable.space;
        if (space == Space::local || space == Space::shared) code += widen_window(space, variable.name, variable.size);
    }
    if (!function.is_entry) return code;
    std::set<const Function*> seen;
    std::set<std::uint32_t> named;
    find_named_variables(writer.module, function, seen, named);
    for (const std::uint32_t index : named) {
        const Variable& variable = writer.module.variables[index];
        if (variable.space == Space::shared) code += widen_window(Space::shared, variable.name, variable.size);
    }
    return code;
}

std::string load_context(const Writer& writer) {
    if (!writer.function.is_entry) {
        std::string code =
            "ld.param.b64 %wf_context, [__wf_context_at];\nld.param.b64 %wf_local_low, [__wf_callers_low];\n"
            "ld.param.b64 %wf_local_high, [__wf_callers_high];\n";
        for (std::size_t i = 0; i < context_registers.size(); ++i) {
            code += fmt::format("ld.local.u64 {}, [%wf_context+{}];\n", context_registers.at(i), 8 * i);
        }
        return code;
    }
    return "ld.param.u64 %wf_report, [__wf_report];\ncvta.to.global.u64 %wf_report, %wf_report;\n"
           "ld.param.u64 %wf_area, [__wf_launch];\nld.param.u64 %wf_launch, [__wf_launch+8];\n"
           "mov.u64 %wf_shared_low, 0x7fffffffffffffff;\nmov.u64 %wf_shared_high, 0;\n"
           "mov.u64 %wf_local_low, 0x7fffffffffffffff;\nmov.u64 %wf_local_high, 0;\n";
}

/// Writes how the function starts and ends. The start is placed last, where the function's variables are known.
void write_frame(Writer& writer) {
    const Function& function = writer.function;
    std::string enter = load_context(writer);
    if (function.is_entry && writer.uses_windows) {
        writer.declarations += fmt::format(".local .align 8 .b8 __wf_context[{}];\n", 8 * context_registers.size());
        enter += "mov.u64 %wf_context, __wf_context;\n";
    }
    if (!function.is_entry && writer.recursive) writer.declarations += ".local .align 4 .b8 __wf_mark[4];\n";
    if (writer.uses_windows) enter += set_windows(writer);

    const std::string report_drop = fmt::format("{}{}", choose_evidence, fill_slot);
    std::string tail = "\n$wf_leave:\n";
    if (writer.drops)
        tail += fmt::format("setp.eq.u32 %wf_p, %wf_site, 0;\n@%wf_p ret;\n{}{}", find_thread, report_drop);
    tail += "ret;\n";
    if (writer.halts) {
        tail += fmt::format("$wf_halt:\n{}mov.u32 %wf_r0, %wf_halt;\nmov.u32 %wf_r1, 0;\n{}", find_thread, fill_slot);
        if (writer.drops) tail += fmt::format("setp.eq.u32 %wf_p, %wf_site, 0;\n@%wf_p exit;\n{}", report_drop);
        tail += "exit;\n";
    }
    tail += fmt::format(
        "$wf_enter:\nmov.u32 %wf_site, 0;\nmov.u32 %wf_index, 0;\nmov.u64 %wf_offset, 0;\n{}{}bra $wf_begin;\n", enter,
        writer.on_entry);
    writer.splice.insert(function.body_extent.begin,
                         fmt::format("{}{}bra $wf_enter;\n$wf_begin:\n", common_registers, writer.declarations));
    writer.splice.insert(function.body_extent.end, std::move(tail));
    if (!function.is_entry) return;
    const std::size_t words = Guarded::words_before_limits + writer.guarded.kernels[function.name].size();
    writer.splice.add_parameters(
        writer.module, function,
        fmt::format(".param .u64 __wf_report, .param .align 8 .b8 __wf_launch[{}]", 8 * words));
}

/// Definitions, forward declarations and the prototypes of indirect calls must all agree.
void add_hidden_parameters(const Module& module, Splice& splice) {
    if (std::ranges::none_of(module.functions, [](const Function& f) { return f.defined && !f.is_entry; })) return;
    Lexer lexer(module.text);
    while (!lexer.at(PtxToken::Kind::end)) {
        const std::string_view keyword = lexer.take().text;
        if (keyword != ".func" && keyword != ".callprototype") continue;
        if (lexer.at("(")) lexer.skip_through(")");
        const Function* function = module.find_function(lexer.take().text);
        if (function && !function->defined) continue;
        if (lexer.accept("(")) {
            const std::string_view comma = lexer.at(")") ? "" : ", ";
            splice.insert(lexer.skip_through(")").extent.begin, fmt::format("{}{}", comma, hidden_parameters));
        } else {
            splice.insert(lexer.taken_end(), fmt::format("({})", hidden_parameters));
        }
    }
}

/// A launch that fails its proof runs on a new copy of the module, which would lose what a kernel had stored in its
/// variables. The compiler's own tables and string literals never change.
bool can_be_reloaded(const Module& module) {
    return std::ranges::all_of(module.variables, [](const Variable& variable) {
        return variable.space != Space::global || variable.name.starts_with("__cudart_") ||
               variable.name.starts_with("$str");
    });
}

void leave_out_proven(Writer& writer) {
    ProvenAccesses proven = prove_accesses(writer.function, writer.pointers);
    if (proven.instructions.empty()) return;
    writer.proven = std::move(proven.instructions);
    writer.guarded.proof = std::move(proven.proof);
    writer.guarded.proven_kernel = writer.function.name;
}

}  // namespace

std::string predicate_text(const Operand& predicate, bool inverted) {
    return (predicate.negated != inverted ? "!" : "") + predicate.name;
}

std::string condition_of(const Instruction& instruction) {
    return instruction.guard ? "@" + predicate_text(*instruction.guard) : "";
}

std::size_t Writer::add(Site site) {
    guarded.sites.push_back(std::move(site));
    return guarded.sites.size() - 1;
}

std::string Writer::halt(std::string_view condition, Fault fault) {
    halts = true;
    return fmt::format("mov.u32 %wf_halt, {};\n{} bra $wf_halt;\n", add({.fault = std::move(fault)}), condition);
}

void Writer::refuse(const Instruction& instruction, std::string_view what) const {
    throw SceneError(SceneError::Kind::unsupported, {{.line = module.user_line(instruction),
                                                      .message = fmt::format("The guards cannot make {} safe.", what),
                                                      .fix = "Switch the guards off to run it as it is."}});
}

Guarded rewrite(const Module& module, double deadline_seconds, Guarding guarding) {
    const Function* provable =
        guarding == Guarding::unproven && can_be_reloaded(module) ? generated_kernel(module) : nullptr;
    Guarded guarded;
    Splice splice;
    Helpers helpers;
    const bool recursive = can_recurse(module);
    const Waits waits(module);
    for (const Function& function : module.functions) {
        if (!function.defined) continue;
        Writer writer{
            module,           function, Pointers(module, function), CountedLoops(function), splice, guarded, helpers,
            deadline_seconds, recursive};
        if (&function == provable) leave_out_proven(writer);
        guard_accesses(writer);
        guard_handles(writer);
        guard_loops(writer);
        guard_waits(writer, waits);
        guard_calls(writer);
        write_frame(writer);
    }
    add_hidden_parameters(module, splice);
    write_helpers(module, helpers, splice, guarded);
    if (sizeof(ReportHeader) + guarded.area_bytes() > prints_offset) {
        throw SceneError(
            SceneError::Kind::unsupported,
            {{.message = fmt::format("The kernel needs {} guards, which is too many.", guarded.sites.size()),
              .fix = "Unroll less, or switch the guards off."}});
    }
    guarded.ptx = splice.apply(module.text);
    return guarded;
}

}  // namespace wf::ptx::guard
