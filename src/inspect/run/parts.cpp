#include "inspect/run/parts.hpp"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>

#include "core/geometry.hpp"

namespace wf::inspect {

void for_each_part(std::size_t count, const std::function<void(std::size_t, std::size_t)>& work) {
    constexpr std::size_t part_size = 1 << 17;
    const auto parts = static_cast<int>(divide_up(count, part_size));
    const auto one_part = [&](int part) { work(part * part_size, std::min(count, (part + 1) * part_size)); };
    if (parts == 1) return one_part(0);
    // Isolation keeps a thread that waits here from taking up a launch, which may be endless.
    tbb::this_task_arena::isolate([&] { tbb::parallel_for(0, parts, one_part, tbb::simple_partitioner()); });
}

}  // namespace wf::inspect
