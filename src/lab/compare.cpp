#include "lab/compare.hpp"

#include <fmt/format.h>

#include "check/frame.hpp"
#include "play/offscreen_player.hpp"
#include "sim/executor.hpp"

namespace wf::lab {
namespace {

/// Nothing if the version writes no array.
std::optional<Outputs> outputs_of(Executor& executor, const play::FrameRequest& request, char letter,
                                  const std::stop_token& stop) try {
    play::OffscreenPlayer offscreen(executor, request.program);
    offscreen.configure(request.settings, measured_view(request), stop);
    if (!output_arrays(offscreen.player()).empty()) return Outputs::of(offscreen, request, stop);
    offscreen.paint(request.early_moment(), stop);
    require_no_fault(offscreen.report());
    return std::nullopt;
} catch (const Cancelled&) {
    throw;
} catch (const gpu::Lost&) {
    throw;
} catch (const Error& error) {
    throw Error(fmt::format("{} cannot be compared. {}", letter, error.what()));
}

void compare_results(Executor& executor, const play::FrameRequest& a, const play::FrameRequest& b, Comparison& found,
                     const std::stop_token& stop) {
    const std::optional<Outputs> first = outputs_of(executor, a, 'A', stop);
    const std::optional<Outputs> second = outputs_of(executor, b, 'B', stop);
    if (!first || !second) {
        found.uncompared = fmt::format("{} writes no array.", first ? 'B' : 'A');
    } else if (first->has_picture != second->has_picture) {
        found.uncompared = "One paints a picture and the other does not.";
    } else if (first->has_picture) {
        found.difference = Difference::between(to_image(first->frame, a.view), to_image(second->frame, b.view));
    } else {
        found.difference = Difference::between(first->arrays, second->arrays);
    }
}

/// With no time to keep, a check watches every block.
inspect::Report watch_whole(play::FrameRequest request, const std::stop_token& stop) {
    request.moment = request.early_moment();
    return check::examine_frame(request, {.stop = stop}).report;
}

}  // namespace

std::string Version::caution() const {
    if (!report.statistics && !report.findings.empty()) return "has no totals. " + report.findings.front().message;
    // A goal is missed by code that is right but slow, which is just what a comparison is for.
    for (const inspect::Finding& finding : report.findings)
        if (finding.severity() == Severity::error && finding.kind != inspect::Kind::goal)
            return fmt::format("has an error: {}.", finding.headline());
    return {};
}

Comparison compare(const std::shared_ptr<gpu::Device>& device, bool guards, const play::FrameRequest& a,
                   const play::FrameRequest& b, const std::stop_token& stop) {
    const bool on_gpu =
        device && !scene::shuffle_of(a.program->scene, a.settings) && !scene::shuffle_of(b.program->scene, b.settings);
    // The results come first and with guards, so that a version that faults is never run without them.
    const std::unique_ptr<Executor> executor = on_gpu ? gpu::make_executor(device) : sim::make_executor();
    Comparison found;
    compare_results(*executor, a, b, found, stop);
    if (on_gpu) {
        found.a.time = FrameTimer(device, guards, a.program).time(a, default_samples, stop);
        found.b.time = FrameTimer(device, guards, b.program).time(b, default_samples, stop);
    }
    return found;
}

void add_totals(Comparison& comparison, const play::FrameRequest& a, const play::FrameRequest& b,
                const std::stop_token& stop) {
    comparison.a.report = watch_whole(a, stop);
    comparison.b.report = watch_whole(b, stop);
}

}  // namespace wf::lab
