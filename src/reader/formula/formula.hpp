#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.hpp"
#include "reader/model.hpp"

namespace wf::reader {

inline constexpr std::size_t max_formula_bytes = 10'000;
inline constexpr int max_formula_nesting = 200;

/// A formula as CUDA.
struct Formula {
    std::string expression;  ///< Of type float, or float3 if `colour`.
    bool colour = false;
    /// The unknown names in order of first use, as C++ names: one that CUDA has taken (`y0`) gains an underscore.
    std::vector<std::string> sliders;
    std::vector<std::string> frequencies;   ///< The sliders within a sine or the like, which need a longer range.
    std::vector<std::string> variables;     ///< The built-in variables that it reads.
    std::vector<std::string_view> helpers;  ///< Definitions of the functions that it calls and CUDA lacks.
    std::vector<Diagnostic> notes;          ///< Names that became sliders but may have been meant otherwise.
};

/// Throws a SceneError whose column counts characters, not bytes, from the formula's start.
Formula translate_formula(std::string_view text);

/// The field file that stands for a formula: a `// @formula` line, a `__constant__` for each slider, and `field`.
std::string formula_scene_text(std::string_view text);

}  // namespace wf::reader
