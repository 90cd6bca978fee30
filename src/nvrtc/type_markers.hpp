#pragma once

#include <string>
#include <string_view>

namespace wf::nvrtc {

/// The text with a marker after each `__shared__` or `static` declaration within a function, on the same line.
/// `ptx::type_marker_prefix` says why. A marker makes no instructions.
std::string with_type_markers(std::string_view text);

}  // namespace wf::nvrtc
