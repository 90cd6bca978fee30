#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>

#include "launch/array.hpp"
#include "launch/bad_access.hpp"

namespace wf {

/// The variables of some device code as its source declares them, by their names in the PTX. The shape of an
/// `extern __shared__` array is `{0}`.
using DeclaredArrays = std::map<std::string, Array, std::less<>>;

/// The declaration of that memory, if it is a variable's. Dynamic shared memory has one only if the code has a single
/// name and type for it.
std::optional<Array> declaration_of(const Memory& memory, const DeclaredArrays& declared);

}  // namespace wf
