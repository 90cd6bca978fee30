#include "lab/compare.hpp"

#include "play/offscreen_player.hpp"
#include "sim/executor.hpp"

namespace wf::lab {
namespace {

Difference difference_of(Executor& executor, const play::FrameRequest& a, const play::FrameRequest& b,
                         const std::stop_token& stop) {
    if (a.program->scene.has_picture != b.program->scene.has_picture)
        throw Error("One version paints a picture and the other does not, so they cannot be compared.");
    const auto outputs_of = [&](const play::FrameRequest& request) {
        play::OffscreenPlayer offscreen(executor, request.program);
        return Outputs::of(offscreen, request, stop);
    };
    const Outputs first = outputs_of(a);
    const Outputs second = outputs_of(b);
    return first.has_picture ? Difference::between(to_image(first.frame, a.view), to_image(second.frame, b.view))
                             : Difference::between(first.arrays, second.arrays);
}

}  // namespace

Comparison compare(const std::shared_ptr<gpu::Device>& device, bool guards, const play::FrameRequest& a,
                   const play::FrameRequest& b, const std::stop_token& stop) {
    // The results come first and with guards, so that a version that faults is never run without them.
    const std::unique_ptr<Executor> executor = device ? gpu::make_executor(device) : sim::make_executor();
    Comparison found{.difference = difference_of(*executor, a, b, stop)};
    if (!device) return found;
    found.a = FrameTimer(device, guards, a.program).time(a, default_samples, stop);
    found.b = FrameTimer(device, guards, b.program).time(b, default_samples, stop);
    return found;
}

}  // namespace wf::lab
