#pragma once

namespace wf::runtime {

/// From now on a crash is recorded before it ends the program, and a touch of locked memory is judged and let through.
void catch_signals();

}  // namespace wf::runtime
