#pragma once

#include <vector>

#include "reader/context.hpp"

namespace wf::reader {

/// The launches of one frame, with their parameters read and any picture marked: those that `@launch` states, else
/// the file's own, else its likeliest kernel. Sets `Scene::has_picture`.
std::vector<Call> choose_calls(const Reading& reading, const Settings& settings);

/// Makes the kernel's template parameters mean the call's arguments.
void bind_template(const Reading& reading, const Call& call);

}  // namespace wf::reader
