#pragma once

#include <optional>
#include <string_view>

#include "ptx/lexer.hpp"
#include "ptx/module.hpp"

namespace wf::ptx {

// Each takes a modifier without its dot.
Type type_named(std::string_view name);  ///< `none` if it is no type.
std::optional<Space> space_named(std::string_view name);
std::uint32_t vector_size_named(std::string_view name);  ///< 0 if it is no vector size.

/// Reads `.shared .align 4 .f32`: what the names of one declaration have in common. `size` is one element's.
Variable read_attributes(Lexer& lexer);
/// Reads `name[4][4] = {...}`. Initial values may name the variables and functions that `module` has so far.
Variable read_declarator(Lexer& lexer, const Variable& attributes, const Module& module);
/// The module's variable or function of that name, else an operand of kind `name`.
Operand module_symbol(const Module& module, std::string_view name);
/// Reads `+4` or `+-4`, if it is there.
std::int64_t read_offset(Lexer& lexer);

}  // namespace wf::ptx
