#pragma once

#include <functional>

namespace wf {

/// How many threads `run_side_by_side` may use.
int usable_cores();

/// Calls `work` with each number below `count`, on every core. While it waits, this thread takes up no other caller's
/// work, which might be an endless kernel.
void run_side_by_side(int count, const std::function<void(int)>& work);

}  // namespace wf
