#include "studio/inspect/tracer.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "inspect/footprint.hpp"

namespace wf::studio {
namespace {

PixelStory tell_story(inspect::Subject subject, Pixel pixel, DebugBuilds& builds, const std::stop_token& stop) {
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
    subject = subject.pinned_to(writes.layout);
    subject.program = builds.of(subject);
    story.trace = inspect::trace_warp(subject, thread, stop);
    story.lane = writes.numbering.place(thread).lane();
    story.path = inspect::follow_thread(*story.trace, story.lane, pixel);
    // A field's warp starts in the generated kernel, which is not what the user came to see.
    const std::vector<inspect::TraceStep>& steps = story.trace->steps;
    const auto own = std::ranges::find_if(steps, &inspect::TraceStep::in_scene_file);
    if (own != steps.end()) story.step = static_cast<std::size_t>(own - steps.begin());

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
    pixel = path.pixel.value_or(pixel);
}

void Tracer::choose(std::optional<Pixel> pixel) {
    pixel_ = pixel;
    asked_ = {};
    if (pixel) return;
    worker_.cancel();
    story_.reset();
}

void Tracer::update(const Focus& focus) {
    if (!focus.subject.program) choose(std::nullopt);
    if (pixel_ && focus.outdates(asked_)) {
        if (story_ && asked_.program && !busy()) pixel_ = story_->pixel;
        asked_ = focus.subject;
        worker_.submit([this, subject = asked_, pixel = *pixel_](const std::stop_token& stop) -> PixelStory {
            try {
                return tell_story(subject, pixel, builds_, stop);
            } catch (const SceneError& error) {
                return {.pixel = pixel, .trouble = error.diagnostics().front().message};
            }
        });
    }
    if (std::optional<PixelStory> story = worker_.take()) story_ = std::move(story);
}

}  // namespace wf::studio
