#pragma once

#include <string>

#include "reader/cuda/code.hpp"
#include "reader/cuda/outline.hpp"
#include "reader/cuda/type_probe.hpp"

namespace wf::reader {

/// The type with just the declarations that it needs. They lack the bodies of functions, so that editing one leaves the
/// probe as it was. `constants` replace the values of `const` variables.
TypeProbe make_type_probe(const Code& code, const Outline& outline, const Constants& constants, std::string scope,
                          std::string type);

}  // namespace wf::reader
