#include "lab/schedule.hpp"

#include <algorithm>

#include "gpu/executor.hpp"
#include "lab/occupancy.hpp"
#include "lab/outputs.hpp"
#include "lab/timing.hpp"
#include "play/offscreen_player.hpp"
#include "ptx/guard.hpp"
#include "ptx/trace.hpp"

namespace wf::lab {

Schedule record_schedule(const std::shared_ptr<gpu::Device>& device, bool guards, const play::FrameRequest& request,
                         const std::stop_token& stop) {
    const auto card = gpu::make_executor(device, {.guards = false});
    const compile::Program& program = *request.program;
    ptx::BlockTimer tracer(*card, main_entry(program, scene::make_plan(program.scene, request.settings)));
    const auto guarded = guards ? ptx::with_guards(tracer, card->options().deadline_seconds) : nullptr;
    play::OffscreenPlayer offscreen(guarded ? *guarded : tracer, request.program);
    offscreen.configure(request.settings, measured_view(request), stop);
    // Twice, because a first launch finds the caches cold.
    for (int turn = 0; turn < 2; ++turn) {
        offscreen.player().restart();
        offscreen.paint(request.early_moment(), stop);
        require_no_fault(offscreen.report());
    }
    return tracer.schedule();
}

Table timeline(const Schedule& schedule, int columns) {
    const auto rows =
        static_cast<int>(std::ranges::max(schedule.blocks, {}, &BlockRun::multiprocessor).multiprocessor + 1);
    Table table{rows, columns, std::vector<double>(static_cast<std::size_t>(rows) * columns)};
    if (schedule.seconds <= 0) return table;
    for (const BlockRun& block : schedule.blocks) {
        const double start = block.start / schedule.seconds * columns;
        const double end = block.end / schedule.seconds * columns;
        for (int column = static_cast<int>(start); column < columns && column < end; ++column) {
            table.values[block.multiprocessor * columns + column] +=
                std::min(end, column + 1.0) - std::max<double>(start, column);
        }
    }
    return table;
}

Table block_map(const Schedule& schedule, BlockFact fact, int most) {
    const std::size_t width = schedule.grid.x;
    const std::size_t height = schedule.blocks.size() / width;
    Table table{static_cast<int>(std::min<std::size_t>(height, most)),
                static_cast<int>(std::min<std::size_t>(width, most))};
    for (int row = 0; row < table.rows; ++row) {
        for (int column = 0; column < table.columns; ++column) {
            const BlockRun& block = schedule.blocks[row * height / table.rows * width + column * width / table.columns];
            table.values.push_back(fact == BlockFact::multiprocessor ? block.multiprocessor
                                   : fact == BlockFact::start        ? block.start
                                                                     : block.end - block.start);
        }
    }
    return table;
}

}  // namespace wf::lab
