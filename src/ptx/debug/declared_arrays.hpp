#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "launch/array.hpp"
#include "ptx/module.hpp"

namespace wf::ptx {

/// NVRTC leaves a function's `__shared__` and `static` variables out of the debug information. So a `-G` compile
/// declares an unused pointer to the type of each, whose name is this, a rising number, `_` and the variable's name.
inline constexpr std::string_view type_marker_prefix = "wf_type_marker_";

/// The `__shared__`, `__constant__` and `__device__` variables of a `-G` module, by `Variable::name`. The shape of
/// `tile[8][8]` is {8, 8}, that of a scalar {}, and that of `extern __shared__ float s[]` {0}.
/// A variable whose type is not known is left out: a string literal, say, or one that a macro declares in a function.
std::map<std::string, Array, std::less<>> declared_arrays(const Module& debug_module);

}  // namespace wf::ptx
