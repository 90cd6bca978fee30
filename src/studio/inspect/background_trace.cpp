#include "studio/inspect/background_trace.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "inspect/maps/footprint.hpp"

namespace wf::studio {
namespace {

void trace_into(ChosenThread& followed, play::FrameRequest request, inspect::ThreadId thread, DebugBuilds& builds,
                const std::stop_token& stop) {
    request.program = builds.of(request);
    const inspect::WarpTrace& trace = followed.trace.emplace(inspect::trace_warp(request, thread, stop));
    followed.lane = static_cast<int>(thread - trace.grid.thread_id(trace.block, trace.warp));
    followed.path = inspect::follow_thread(trace, followed.lane, followed.pixel);
    // A field's warp starts in the generated kernel, which is not what the user came to see.
    const auto own = std::ranges::find_if(trace.steps, &inspect::TraceStep::in_scene_file);
    if (own != trace.steps.end()) followed.step = static_cast<std::size_t>(own - trace.steps.begin());
}

/// Runs only the thread's own block, so it works in a frame that never ends, too.
ChosenThread trace_thread(const play::FrameRequest& request, inspect::ThreadId thread, DebugBuilds& builds,
                          const std::stop_token& stop) {
    if (thread >= inspect::Numbering(scene::make_plan(request.program->scene, request.settings)).threads())
        return {.written = false, .trouble = "That thread is no longer launched."};
    ChosenThread followed;
    trace_into(followed, request, thread, builds, stop);
    followed.pixel = followed.path.pixel;
    followed.written = followed.pixel.has_value();
    return followed;
}

ChosenThread trace_thread(const play::FrameRequest& request, Pixel pixel, DebugBuilds& builds,
                          const std::stop_token& stop) {
    ChosenThread followed{pixel};
    const inspect::WriteMap writes = inspect::map_writes(request, stop);
    inspect::ThreadId thread = writes.writer(pixel);
    followed.written = thread != inspect::no_thread;
    if (const auto footprint = followed.written ? std::nullopt : inspect::find_footprint(writes);
        footprint && footprint->from_origin)
        thread = footprint->thread_at(pixel, writes);
    if (thread == inspect::no_thread) {
        followed.trouble = "No thread wrote this pixel.";
        return followed;
    }
    trace_into(followed, request.pinned_to(writes.layout), thread, builds, stop);

    constexpr std::size_t most_pixels = 1024;
    const inspect::ThreadId first = thread - static_cast<inspect::ThreadId>(followed.lane);
    const auto lanes = static_cast<inspect::ThreadId>(std::popcount(followed.trace->existing_lanes()));
    for (std::size_t index = 0; index < writes.writers.size() && followed.pixels.size() < most_pixels; ++index)
        if (writes.writers[index] - first < lanes) followed.pixels.push_back(writes.pixel(index));
    return followed;
}

}  // namespace

void ChosenThread::choose_lane(int chosen) {
    lane = chosen;
    path = inspect::follow_thread(*trace, lane);
    written = path.pixel.has_value();
    if (written) pixel = path.pixel;
}

inspect::ThreadId ChosenThread::thread() const {
    return trace->grid.thread_id(trace->block, trace->warp) + static_cast<inspect::ThreadId>(lane);
}

void BackgroundTrace::choose(std::optional<TraceStart> start) {
    start_ = start;
    asked_ = {};
    if (start) return;
    worker_.cancel();
    chosen_.reset();
}

void BackgroundTrace::update(const LiveFrame& live_frame) {
    if (!live_frame.request.program) choose(std::nullopt);
    if (start_ && live_frame.outdates(asked_)) {
        // The user may have moved to another lane since.
        if (chosen_ && chosen_->trace && asked_.program && !busy())
            start_ = std::holds_alternative<Pixel>(*start_) ? TraceStart(chosen_->pixel.value())
                                                            : TraceStart(chosen_->thread());
        asked_ = live_frame.request;
        worker_.submit([this, request = asked_, start = *start_](const std::stop_token& stop) -> ChosenThread {
            try {
                return std::visit([&](auto from) { return trace_thread(request, from, builds_, stop); }, start);
            } catch (const SceneError& error) {
                return {.written = false, .trouble = error.diagnostics().front().message};
            }
        });
    }
    if (std::optional<ChosenThread> followed = worker_.take()) chosen_ = std::move(followed);
}

}  // namespace wf::studio
