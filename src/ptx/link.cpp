#include "ptx/link.hpp"

#include <fmt/format.h>

#include <set>

#include <algorithm>
#include "ptx/lexer.hpp"
#include "ptx/splice.hpp"

namespace wf::ptx {
namespace {

/// The variables that no other unit can name, such as `$str`. Another may have its own of the same name.
std::set<std::string_view> private_variables(const Module& module) {
    std::set<std::string_view> names;
    for (const Variable& variable : module.variables) {
        if (variable.name.starts_with('$') || variable.name.starts_with("__unnamed_")) names.insert(variable.name);
    }
    return names;
}

std::string as_later_unit(const Module& module, std::size_t number, int files_before) {
    const std::set<std::string_view> own = private_variables(module);
    Splice splice;
    splice.replace({0, module.header_end}, "");
    for (Lexer lexer(module.text); !lexer.at(PtxToken::Kind::end);) {
        const PtxToken token = lexer.take();
        if (token.text == ".section") {
            splice.replace({token.extent.begin, lexer.skip_through("}").extent.end}, "");
        } else if (token.text == ".file" || token.text == ".loc" || token.text == "inlined_at") {
            const Extent place = lexer.peek().extent;
            splice.replace(place, std::to_string(lexer.integer() + files_before));
        } else if (own.contains(token.text)) {
            splice.insert(token.extent.end, fmt::format("$unit{}", number));
        }
    }
    return splice.apply(module.text);
}

}  // namespace

std::string link(std::span<const std::string> units) {
    if (units.size() == 1) return units.front();
    std::string text;
    int files = 0;
    for (std::size_t number = 0; number < units.size(); ++number) {
        const Module module = parse(units[number]);
        text += number == 0 ? module.text : as_later_unit(module, number, files);
        if (!module.files.empty()) files += module.files.rbegin()->first;
    }
    return text;
}

std::set<std::uint32_t> pointed_to_functions(const Module& module) {
    std::set<std::uint32_t> pointed_to;
    const auto note = [&](const Operand& operand) {
        if (operand.kind != Operand::Kind::function) return;
        const Function& function = module.functions[operand.index];
        if (function.defined && !function.is_entry) pointed_to.insert(operand.index);
    };
    for (const Variable& variable : module.variables)
        for (const Relocation& relocation : variable.relocations) note(relocation.target);
    for (const Function& function : module.functions)
        for (const Instruction& instruction : function.body)
            if (instruction.opcode != "call") std::ranges::for_each(instruction.operands, note);
    return pointed_to;
}

}  // namespace wf::ptx
