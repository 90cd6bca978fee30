#pragma once

// Goes with parallel_for.h here. Its plain threads take up no other work, and must not enter the packaged library.

namespace tbb::this_task_arena {

template <typename Work>
void isolate(const Work& work) {
    work();
}

}  // namespace tbb::this_task_arena
