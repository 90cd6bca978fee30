#pragma once

// The packaged header would bring in the real task_arena.h.

namespace tbb {

struct simple_partitioner {};  // NOLINT(readability-identifier-naming)

}  // namespace tbb
