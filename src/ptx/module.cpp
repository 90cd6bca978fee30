#include "ptx/module.hpp"

#include <cxxabi.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>

namespace wf::ptx {
namespace {

struct TypeFacts {
    std::string_view name;
    std::uint32_t size;
};

constexpr std::array<TypeFacts, 21> type_facts{
    {{"", 0},    {"pred", 0}, {"b8", 1},    {"b16", 2},  {"b32", 4},    {"b64", 8}, {"b128", 16},
     {"u8", 1},  {"u16", 2},  {"u32", 4},   {"u64", 8},  {"s8", 1},     {"s16", 2}, {"s32", 4},
     {"s64", 8}, {"f16", 2},  {"f16x2", 4}, {"bf16", 2}, {"bf16x2", 4}, {"f32", 4}, {"f64", 8}}};

template <typename Named>
const Named* find_named(const std::vector<Named>& items, std::string_view name) {
    const auto found = std::ranges::find(items, name, &Named::name);
    return found == items.end() ? nullptr : &*found;
}

/// Drops whatever is in round or angle brackets.
std::string without_brackets(std::string_view text) {
    std::string outside;
    int depth = 0;
    for (const char c : text) {
        if (c == '(' || c == '<') ++depth;
        if (depth == 0) outside += c;
        if (c == ')' || c == '>') --depth;
    }
    return outside;
}

}  // namespace

std::uint32_t size_of(Type type) { return type_facts.at(static_cast<std::size_t>(type)).size; }
bool is_float(Type type) { return type >= Type::f16; }
bool is_signed(Type type) { return type >= Type::s8 && type <= Type::s64; }
std::string_view to_string(Type type) { return type_facts.at(static_cast<std::size_t>(type)).name; }

std::string_view to_string(Space space) {
    constexpr std::array<std::string_view, 6> names{"generic", "global", "shared", "local", "const", "param"};
    return names.at(static_cast<std::size_t>(space));
}

bool Instruction::has(std::string_view modifier) const {
    return std::ranges::find(modifiers, modifier) != modifiers.end();
}

std::string Instruction::spelling() const {
    std::string text = opcode;
    for (const std::string& modifier : modifiers) text += "." + modifier;
    return text;
}

const Operand* Instruction::address() const {
    const auto found = std::ranges::find(operands, Operand::Kind::address, &Operand::kind);
    return found == operands.end() ? nullptr : &*found;
}

Position Instruction::position_in(int file) const {
    if (position.file == file) return position;
    const auto found = std::ranges::find(inlined_at, file, &Position::file);
    return found == inlined_at.end() ? Position{} : *found;
}

const Function* Module::find_function(std::string_view name) const { return find_named(functions, name); }
const Variable* Module::find_variable(std::string_view name) const { return find_named(variables, name); }

std::string source_name(std::string_view name) {
    std::string mangled(name);
    if (!name.starts_with("_Z")) return mangled;
    const std::unique_ptr<char, decltype(&std::free)> demangled(
        abi::__cxa_demangle(mangled.c_str(), nullptr, nullptr, nullptr), &std::free);
    if (!demangled) return mangled;
    std::string plain = without_brackets(demangled.get());
    if (plain.ends_with(" const")) plain.erase(plain.rfind(' '));
    return plain.substr(plain.find_last_of(": ") + 1);
}

}  // namespace wf::ptx
