#include "core/parallel.hpp"

#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/partitioner.h>
#include <tbb/task_arena.h>
#include <algorithm>

namespace wf {

int usable_cores() {
    const std::size_t allowed = tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism);
    return static_cast<int>(std::min<std::size_t>(allowed, tbb::info::default_concurrency()));
}

void run_side_by_side(int count, const std::function<void(int)>& work) {
    if (count == 1) return work(0);
    tbb::this_task_arena::isolate([&] { tbb::parallel_for(0, count, work, tbb::simple_partitioner()); });
}

}  // namespace wf
