#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "ptx/guard/writer.hpp"
#include "ptx/link.hpp"

namespace wf::ptx::guard {
namespace {

constexpr std::string_view reach_signature =
    ".func (.param .b32 found) __wf_reach(.param .b64 address, .param .b64 width, .param .b32 reads)";
constexpr std::string_view callable_signature = ".func (.param .b32 found) __wf_callable(.param .b64 address)";
constexpr std::string_view print_signature =
    ".func (.param .b32 status) __wf_print(.param .b64 format, .param .b64 values, .param .b64 values_end, "
    ".param .b64 report, .param .b64 area)";

std::string generic_address(std::string_view result, const Variable& variable) {
    return fmt::format("mov.u64 {0}, {1};\ncvta.{2}.u64 {0}, {0};\n", result, variable.name, to_string(variable.space));
}

/// Whether some bytes lie in a buffer of the launch, in a `__device__` variable or, for a read, in a constant.
std::string define_reach(const Module& module) {
    const std::string_view compare =
        "sub.s64 %start, %at, %start;\nsetp.lt.u64 %in, %start, %size;\nadd.s64 %start, %start, %width;\n"
        "setp.le.and.u64 %in, %start, %size, %in;\n";
    std::string variables;
    for (const Variable& variable : module.variables) {
        if (variable.external || variable.space == Space::shared) continue;
        variables += fmt::format("{}mov.u64 %size, {};\n{}{}@%in bra DONE;\n", generic_address("%start", variable),
                                 variable.size, compare,
                                 variable.space == Space::constant ? "and.pred %in, %in, %reads;\n" : "");
    }
    return fmt::format(R"({}
{{
.reg .pred %in, %reads, %more;
.reg .b32 %word;
.reg .b64 %at, %width, %entry, %start, %size;
ld.param.b64 %at, [address];
ld.param.b64 %width, [width];
ld.param.b32 %word, [reads];
setp.ne.u32 %reads, %word, 0;
mov.u64 %entry, {};
NEXT:
ld.global.nc.v2.u64 {{%start, %size}}, [%entry];
{}@%in bra DONE;
add.s64 %entry, %entry, 16;
setp.ne.u64 %more, %size, 0;
@%more bra NEXT;
{}DONE:
selp.b32 %word, 1, 0, %in;
st.param.b32 [found], %word;
ret;
}}
)",
                       reach_signature, buffer_table, compare, variables);
}

std::string define_callable(const Module& module) {
    std::string comparisons;
    for (const std::uint32_t index : pointed_to_functions(module)) {
        comparisons += fmt::format("mov.u64 %known, {};\nsetp.eq.u64 %same, %at, %known;\n@%same mov.u32 %word, 1;\n",
                                   module.functions[index].name);
    }
    return fmt::format(R"({}
{{
.reg .pred %same;
.reg .b32 %word;
.reg .b64 %at, %known;
ld.param.b64 %at, [address];
mov.u32 %word, 0;
{}st.param.b32 [found], %word;
ret;
}}
)",
                       callable_signature, comparisons);
}

/// Fills a PrintRecord. It follows no pointer: it says where the string literals are, and the host knows their text.
std::string define_print(const Module& module, Guarded& guarded) {
    std::string addresses;
    for (const Variable& variable : module.variables) {
        if (variable.initial.empty() || variable.type != Type::b8) continue;
        addresses += fmt::format("{}st.global.u64 [%to+{}], %word;\n", generic_address("%word", variable),
                                 guarded.sites.size() * sizeof(FaultSlot) + 8 * guarded.texts.size());
        guarded.texts.push_back(literal_text(variable));
    }
    return fmt::format(R"({signature}
{{
.reg .pred %stop;
.reg .b32 %value;
.reg .b64 %report, %area, %to, %word, %from, %end;
ld.param.b64 %report, [report];
ld.param.b64 %area, [area];
atom.global.add.u64 %end, [%report+{counter}], 1;
setp.ge.u64 %stop, %end, {most};
@%stop bra DONE;
add.s64 %to, %report, %area;
{addresses}mad.lo.s64 %to, %end, {record}, %report;
add.s64 %to, %to, {first};
ld.param.b64 %word, [format];
st.global.v2.u64 [%to], {{%word, %area}};
ld.param.b64 %from, [values];
ld.param.b64 %end, [values_end];
setp.eq.u64 %stop, %from, 0;
@%stop bra DONE;
add.s64 %word, %from, {room};
min.u64 %end, %end, %word;
NEXT:
add.s64 %from, %from, 4;
setp.gt.u64 %stop, %from, %end;
@%stop bra DONE;
ld.u32 %value, [%from+-4];
st.global.u32 [%to+{arguments}], %value;
add.s64 %to, %to, 4;
bra NEXT;
DONE:
st.param.b32 [status], 0;
ret;
}}
)",
                       fmt::arg("signature", print_signature), fmt::arg("counter", offsetof(ReportHeader, prints)),
                       fmt::arg("most", max_prints), fmt::arg("addresses", addresses),
                       fmt::arg("record", sizeof(PrintRecord)), fmt::arg("first", prints_offset),
                       fmt::arg("room", sizeof(PrintRecord::arguments)),
                       fmt::arg("arguments", offsetof(PrintRecord, arguments)));
}

}  // namespace

std::string call_reach(Writer& writer, std::uint32_t width, bool may_be_constant) {
    writer.helpers.reach = true;
    return fmt::format(
        "{{\n.param .b64 __wf_a;\n.param .b64 __wf_b;\n.param .b32 __wf_c;\n.param .b32 __wf_d;\n"
        "st.param.b64 [__wf_a], %wf_d1;\nst.param.b64 [__wf_b], {};\nst.param.b32 [__wf_c], {};\n"
        "call (__wf_d), __wf_reach, (__wf_a, __wf_b, __wf_c);\nld.param.b32 %wf_r0, [__wf_d];\n}}\n",
        width, may_be_constant ? 1 : 0);
}

std::string literal_text(const Variable& variable) {
    const auto end = std::ranges::find(variable.initial, std::byte{0});
    return {reinterpret_cast<const char*>(variable.initial.data()),
            static_cast<std::size_t>(end - variable.initial.begin())};
}

void write_helpers(const Module& module, const Helpers& helpers, Splice& splice, Guarded& guarded) {
    const auto add = [&](std::string_view signature, const std::string& definition) {
        splice.insert(module.header_end, fmt::format("\n{};", signature));
        splice.insert(module.text.size(), "\n" + definition);
    };
    if (helpers.reach) {
        guarded.reads_buffer_table = true;
        splice.insert(module.header_end, fmt::format("\n.visible .global .align 16 .b8 {}[{}];", buffer_table,
                                                     16 * (max_table_buffers + 1)));
        add(reach_signature, define_reach(module));
    }
    if (helpers.callable) add(callable_signature, define_callable(module));
    if (helpers.print) add(print_signature, define_print(module, guarded));
}

}  // namespace wf::ptx::guard
