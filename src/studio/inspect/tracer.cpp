#include "studio/inspect/tracer.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "inspect/footprint.hpp"

namespace wf::studio {
namespace {

void trace_into(PixelStory& story, play::Subject subject, inspect::ThreadId thread, DebugBuilds& builds,
                const std::stop_token& stop) {
    subject.program = builds.of(subject);
    const inspect::WarpTrace& trace = story.trace.emplace(inspect::trace_warp(subject, thread, stop));
    story.lane = static_cast<int>(thread - trace.grid.thread_id(trace.block, trace.warp));
    story.path = inspect::follow_thread(trace, story.lane, story.pixel);
    // A field's warp starts in the generated kernel, which is not what the user came to see.
    const auto own = std::ranges::find_if(trace.steps, &inspect::TraceStep::in_scene_file);
    if (own != trace.steps.end()) story.step = static_cast<std::size_t>(own - trace.steps.begin());
}

/// Runs only the thread's own block, so it works in a frame that never ends, too.
PixelStory tell_story(const play::Subject& subject, inspect::ThreadId thread, DebugBuilds& builds,
                      const std::stop_token& stop) {
    if (thread >= inspect::Numbering(scene::make_plan(subject.program->scene, subject.settings)).threads())
        return {.written = false, .trouble = "That thread is no longer launched."};
    PixelStory story;
    trace_into(story, subject, thread, builds, stop);
    story.pixel = story.path.pixel;
    story.written = story.pixel.has_value();
    return story;
}

PixelStory tell_story(const play::Subject& subject, Pixel pixel, DebugBuilds& builds, const std::stop_token& stop) {
    PixelStory story{pixel};
    const inspect::WriteMap writes = inspect::map_writes(subject, stop);
    inspect::ThreadId thread = writes.writer(pixel);
    story.written = thread != inspect::no_thread;
    if (const auto footprint = story.written ? std::nullopt : inspect::find_footprint(writes);
        footprint && footprint->from_origin)
        thread = footprint->thread_at(pixel, writes);
    if (thread == inspect::no_thread) {
        story.trouble = "No thread wrote this pixel.";
        return story;
    }
    trace_into(story, subject.pinned_to(writes.layout), thread, builds, stop);

    constexpr std::size_t most_pixels = 1024;
    const inspect::ThreadId first = thread - static_cast<inspect::ThreadId>(story.lane);
    const auto lanes = static_cast<inspect::ThreadId>(std::popcount(story.trace->existing_lanes()));
    for (std::size_t index = 0; index < writes.writers.size() && story.pixels.size() < most_pixels; ++index)
        if (writes.writers[index] - first < lanes) story.pixels.push_back(writes.pixel(index));
    return story;
}

}  // namespace

void PixelStory::choose_lane(int chosen) {
    lane = chosen;
    path = inspect::follow_thread(*trace, lane);
    written = path.pixel.has_value();
    if (written) pixel = path.pixel;
}

inspect::ThreadId PixelStory::thread() const {
    return trace->grid.thread_id(trace->block, trace->warp) + static_cast<inspect::ThreadId>(lane);
}

void Tracer::choose(std::optional<Lead> lead) {
    lead_ = lead;
    asked_ = {};
    if (lead) return;
    worker_.cancel();
    story_.reset();
}

void Tracer::update(const Focus& focus) {
    if (!focus.subject.program) choose(std::nullopt);
    if (lead_ && focus.outdates(asked_)) {
        // The user may have moved to another lane since.
        if (story_ && story_->trace && asked_.program && !busy())
            lead_ = std::holds_alternative<Pixel>(*lead_) ? Lead(story_->pixel.value()) : Lead(story_->thread());
        asked_ = focus.subject;
        worker_.submit([this, subject = asked_, lead = *lead_](const std::stop_token& stop) -> PixelStory {
            try {
                return std::visit([&](auto start) { return tell_story(subject, start, builds_, stop); }, lead);
            } catch (const SceneError& error) {
                return {.written = false, .trouble = error.diagnostics().front().message};
            }
        });
    }
    if (std::optional<PixelStory> story = worker_.take()) story_ = std::move(story);
}

}  // namespace wf::studio
