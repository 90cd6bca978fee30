#include "lab/compare.hpp"

#include <algorithm>
#include <cstdlib>

#include "play/offscreen_player.hpp"
#include "sim/executor.hpp"

namespace wf::lab {
namespace {

Image picture_of(Executor& executor, const play::FrameRequest& request, const std::stop_token& stop) {
    play::OffscreenPlayer offscreen(executor, request.program);
    offscreen.configure(request.settings, request.view, stop);
    const Frame& frame = offscreen.paint(request.early_moment(), stop);
    require_no_fault(offscreen.report());
    return to_image(frame, request.view);
}

}  // namespace

Difference Difference::between(const Image& a, const Image& b) {
    Difference found{.size = {std::max(a.size.width, b.size.width), std::max(a.size.height, b.size.height)}};
    found.levels.assign(found.size.area(), 255);
    for (int y = 0; y < std::min(a.size.height, b.size.height); ++y) {
        std::uint8_t* const row = &found.levels[static_cast<std::size_t>(y) * found.size.width];
        for (int x = 0; x < std::min(a.size.width, b.size.width); ++x) {
            const Rgba p = a.at(x, y);
            const Rgba q = b.at(x, y);
            row[x] = std::max({std::abs(p.r - q.r), std::abs(p.g - q.g), std::abs(p.b - q.b)});
        }
    }
    found.pixels = std::ranges::count_if(found.levels, [](int level) { return level > 1; });
    found.largest = std::ranges::max(found.levels);
    return found;
}

Comparison compare(const std::shared_ptr<gpu::Device>& device, bool guards, const play::FrameRequest& a,
                   const play::FrameRequest& b, const std::stop_token& stop) {
    // The pictures come first and with guards, so that a version that faults is never run without them.
    const std::unique_ptr<Executor> executor = device ? gpu::make_executor(device) : sim::make_executor();
    Comparison found{.difference = Difference::between(picture_of(*executor, a, stop), picture_of(*executor, b, stop))};
    if (!device) return found;
    found.a = FrameTimer(device, guards, a.program).time(a, default_samples, stop);
    found.b = FrameTimer(device, guards, b.program).time(b, default_samples, stop);
    return found;
}

}  // namespace wf::lab
