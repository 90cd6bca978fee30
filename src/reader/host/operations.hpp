#pragma once

#include <cstddef>
#include <string_view>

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

}  // namespace wf::reader
