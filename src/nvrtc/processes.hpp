#pragma once

#include <optional>
#include <stop_token>

#include "nvrtc/messages.hpp"

namespace wf::nvrtc {

/// Has a child process carry out the request, since NVRTC's time and memory can be bounded in no other way. Children
/// are kept for the next request, and there are as many as there have been requests at once. Nothing is returned if
/// the child crashed. Thread-safe. Throws Cancelled, or Error if no process can be started.
std::optional<Reply> ask_compiler(const Request& request, const std::stop_token& stop);

}  // namespace wf::nvrtc
