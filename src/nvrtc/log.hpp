#pragma once

#include <string_view>
#include <vector>

#include "core/error.hpp"

namespace wf::nvrtc {

/// The errors and warnings in NVRTC's log. An error within a template is followed by a note for each use of it.
std::vector<Diagnostic> parse_log(std::string_view log);

}  // namespace wf::nvrtc
