#pragma once

#include "ptx/lexer.hpp"
#include "ptx/module.hpp"

namespace wf::ptx {

/// Reads a function's body, braces included, and resolves every name in it.
void read_body(Lexer& lexer, const Module& module, Function& function);

}  // namespace wf::ptx
