#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "lexer/tokens.hpp"

// The operators and the maths functions that `Arithmetic` knows.

namespace wf::reader {

using Operation = double (*)(double, double);

struct BinaryOperator {
    std::string_view symbol;
    int precedence;
    bool keeps_reals;
    Operation apply;
};

/// Null if the symbol is none.
const BinaryOperator* binary_operator(std::string_view symbol);

struct MathsFunction {
    std::string_view name;
    std::size_t arguments;
    Operation apply;
};

/// Under any of its names, such as `fabsf`. Null if there is none.
const MathsFunction* maths_function(std::string_view name);

/// Whether a cast to the type gives a whole number; nothing if it is no arithmetic type.
std::optional<bool> casts_to_integer(Tokens type);

}  // namespace wf::reader
