#include "studio/inspect/chosen_thread.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "check/frame.hpp"
#include "inspect/maps/footprint.hpp"

namespace wf::studio {
namespace {

void trace_into(ChosenThread& chosen, const play::RecordedFrame& frame, inspect::ThreadId thread,
                std::optional<std::size_t> element, const std::stop_token& stop) {
    const inspect::WarpTrace& trace = chosen.trace.emplace(inspect::trace_warp(frame.sequence, thread, stop));
    chosen.array = frame.shown;
    chosen.lane = static_cast<int>(thread - trace.grid.thread_id(trace.block, trace.warp));
    chosen.path = inspect::follow_thread(trace, chosen.lane, chosen.array, element);
    // A field's warp starts in the generated kernel, which is not what the user came to see.
    const auto own = std::ranges::find_if(trace.steps, &inspect::TraceStep::in_main_file);
    if (own != trace.steps.end()) chosen.step = static_cast<std::size_t>(own - trace.steps.begin());
}

/// Runs only the thread's own block, so it works in a frame that never ends, too.
ChosenThread trace_thread(const play::RecordedFrame& frame, inspect::ThreadId thread, const std::stop_token& stop) {
    if (thread >= inspect::Numbering(*frame.sequence).threads())
        return {.written = false, .trouble = "That thread is no longer launched."};
    ChosenThread chosen;
    trace_into(chosen, frame, thread, std::nullopt, stop);
    chosen.choose_lane(chosen.lane);
    return chosen;
}

ChosenThread trace_thread(const play::RecordedFrame& frame, Pixel pixel, const std::stop_token& stop) {
    ChosenThread chosen{.pixel = pixel};
    const inspect::WriteMap writes = check::map_shown(frame, stop);
    const std::optional<std::size_t> element = writes.element(pixel);
    chosen.place = element ? inspect::element_in_words(writes.array, *element) : "this place";
    inspect::ThreadId thread = writes.writer(pixel);
    chosen.written = thread != inspect::no_thread;
    if (const auto footprint = chosen.written ? std::nullopt : inspect::find_footprint(writes);
        footprint && footprint->from_origin)
        thread = footprint->thread_at(pixel, writes);
    if (thread == inspect::no_thread) {
        chosen.trouble = fmt::format("No thread wrote {}.", chosen.place);
        return chosen;
    }
    trace_into(chosen, frame, thread, element, stop);

    constexpr std::size_t most_pixels = 1024;
    const inspect::ThreadId first = thread - static_cast<inspect::ThreadId>(chosen.lane);
    const auto lanes = static_cast<inspect::ThreadId>(std::popcount(chosen.trace->existing_lanes()));
    for (std::size_t index = 0; index < writes.writers.size() && chosen.pixels.size() < most_pixels; ++index)
        if (writes.writers[index] - first < lanes) chosen.pixels.push_back(writes.pixel(index));
    return chosen;
}

}  // namespace

void ChosenThread::choose_lane(int number) {
    lane = number;
    path = inspect::follow_thread(*trace, lane, array);
    written = path.element.has_value();
    if (!written) return;
    const Array& shown = trace->sequence->arrays[*array];
    const auto width = static_cast<std::size_t>(view_size(shown).width);
    pixel = Pixel{static_cast<int>(*path.element % width), static_cast<int>(*path.element / width)};
    place = inspect::element_in_words(shown, *path.element);
}

std::string ChosenThread::title() const {
    if (trace && !array) return capitalised(inspect::Numbering(*trace->sequence).name(thread()));
    const bool picture = request.program && request.program->scene.has_picture && request.view.buffer.empty();
    if (!written) return picture ? "No pixel written" : "No element written";
    return trace->sequence->arrays[*array].pixels ? capitalised(place) : place;
}

inspect::ThreadId ChosenThread::thread() const {
    return trace->grid.thread_id(trace->block, trace->warp) + static_cast<inspect::ThreadId>(lane);
}

ChosenThread choose_thread(const play::FrameRequest& request, TraceStart start, const std::stop_token& stop) {
    try {
        const play::RecordedFrame frame = check::record_watchable(request, {stop});
        ChosenThread chosen = std::visit([&](auto from) { return trace_thread(frame, from, stop); }, start);
        chosen.request = request;
        return chosen;
    } catch (const SceneError& error) {
        return {.written = false, .trouble = error.diagnostics().front().message};
    }
}

}  // namespace wf::studio
