#include "ptx/declarations.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

namespace wf::ptx {
namespace {

constexpr std::uint64_t max_variable_bytes = std::uint64_t{1} << 40;

Relocation read_address_value(Lexer& lexer, const Module& module, std::size_t at) {
    Relocation relocation{.at = at, .generic = lexer.accept("generic")};
    if (relocation.generic) lexer.expect("(");
    relocation.target = module_symbol(module, lexer.expect(PtxToken::Kind::word, "a name").text);
    if (relocation.generic) lexer.expect(")");
    relocation.target.offset = read_offset(lexer);
    return relocation;
}

void read_initial_value(Lexer& lexer, const Module& module, Variable& variable) {
    std::uint64_t bits = 0;
    if (lexer.at(PtxToken::Kind::word)) {
        variable.relocations.push_back(read_address_value(lexer, module, variable.initial.size()));
    } else if (const Operand number = lexer.literal(); lexer.accept("(")) {
        variable.relocations.push_back(read_address_value(lexer, module, variable.initial.size()));
        variable.relocations.back().byte = std::countr_zero(number.bits) / 8 % 8;
        lexer.expect(")");
    } else if (number.kind == Operand::Kind::f64 && variable.type == Type::f32) {
        bits = std::bit_cast<std::uint32_t>(static_cast<float>(std::bit_cast<double>(number.bits)));
    } else {
        bits = number.bits;
    }
    for (std::uint32_t i = 0; i < size_of(variable.type); ++i, bits >>= 8) {
        variable.initial.push_back(static_cast<std::byte>(bits));
    }
}

}  // namespace

Type type_named(std::string_view name) {
    for (int type = static_cast<int>(Type::pred); type <= static_cast<int>(Type::f64); ++type) {
        if (to_string(static_cast<Type>(type)) == name) return static_cast<Type>(type);
    }
    return Type::none;
}

std::optional<Space> space_named(std::string_view name) {
    for (const Space space : {Space::global, Space::shared, Space::local, Space::constant, Space::param}) {
        if (to_string(space) == name.substr(0, name.find(':'))) return space;
    }
    return std::nullopt;
}

std::uint32_t vector_size_named(std::string_view name) {
    return name == "v2" || name == "v4" || name == "v8" ? name[1] - '0' : 0;
}

Variable read_attributes(Lexer& lexer) {
    Variable variable{.size = 1, .alignment = 0, .extent = lexer.peek().extent};
    std::optional<Space> space;
    while (lexer.at(PtxToken::Kind::directive)) {
        const std::string_view name = lexer.take().text.substr(1);
        if (name == "align") {
            variable.alignment = static_cast<std::uint32_t>(lexer.integer());
        } else if (name == "attribute") {
            lexer.skip_through(")");
        } else if (const Type type = type_named(name); type != Type::none) {
            variable.type = type;
            variable.size *= size_of(type);
        } else if (const std::uint32_t count = vector_size_named(name)) {
            variable.size *= count;
        } else if (!space) {
            // A second space, as in `.param .u64 .ptr .global`, is that of what it points to.
            space = space_named(name);
        }
    }
    variable.space = space.value_or(Space::generic);
    variable.alignment = std::max({variable.alignment, static_cast<std::uint32_t>(variable.size), 1U});
    return variable;
}

Variable read_declarator(Lexer& lexer, const Variable& attributes, const Module& module) {
    Variable variable = attributes;
    variable.name = lexer.expect(PtxToken::Kind::word, "a name").text;
    while (lexer.accept("[")) {
        const std::uint64_t count = lexer.at("]") ? 0 : lexer.integer();
        if (count > max_variable_bytes / std::max<std::size_t>(variable.size, 1)) {
            lexer.fail(fmt::format("`{}` is too large", source_name(variable.name)));
        }
        variable.size *= count;
        lexer.expect("]");
    }
    if (lexer.accept("=")) {
        int depth = 0;
        do {
            while (lexer.accept("{")) ++depth;
            read_initial_value(lexer, module, variable);
            while (depth > 0 && lexer.accept("}")) --depth;
        } while (depth > 0 && lexer.accept(","));
        variable.size = std::max(variable.size, variable.initial.size());
    }
    variable.extent.end = lexer.taken_end();
    return variable;
}

Operand module_symbol(const Module& module, std::string_view name) {
    Operand operand{.kind = Operand::Kind::name, .name = std::string(name)};
    if (const Variable* variable = module.find_variable(name)) {
        operand.kind = Operand::Kind::global;
        operand.index = static_cast<std::uint32_t>(variable - module.variables.data());
    } else if (const Function* function = module.find_function(name)) {
        operand.kind = Operand::Kind::function;
        operand.index = static_cast<std::uint32_t>(function - module.functions.data());
    }
    return operand;
}

std::int64_t read_offset(Lexer& lexer) { return lexer.accept("+") || lexer.at("-") ? lexer.integer() : 0; }

}  // namespace wf::ptx
