#include "core/parallel.hpp"

#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/partitioner.h>
#include <tbb/task_arena.h>

namespace wf {

int usable_cores() { return tbb::info::default_concurrency(); }

void run_side_by_side(int count, const std::function<void(int)>& work) {
    if (count == 1) return work(0);
    tbb::this_task_arena::isolate([&] { tbb::parallel_for(0, count, work, tbb::simple_partitioner()); });
}

}  // namespace wf
