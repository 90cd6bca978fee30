#pragma once

#include <vector>

#include "reader/context.hpp"

namespace wf::reader {

/// The launches of one frame, with their parameters read and the picture marked: those that `@launch` states, else
/// the file's own, else its likeliest kernel. `wanted` names a kernel, or is empty.
std::vector<Call> choose_calls(const Reading& reading, const std::string& wanted);

/// Makes the kernel's template parameters mean the call's arguments.
void bind_template(const Reading& reading, const Call& call);

}  // namespace wf::reader
