#include "studio/export/recording.hpp"

#include <algorithm>
#include <vector>

#include "export/film_queue.hpp"

namespace wf::studio {

bool Recording::wants(double seconds) const {
    constexpr std::size_t max_waiting = 4;
    const std::scoped_lock lock(mutex_);
    return frame_at(seconds) >= next_frame_ && waiting_.size() < max_waiting;
}

void Recording::add(double seconds, std::uint64_t scene, PendingFrame pending) {
    push(seconds, {.scene = scene, .pending = std::move(pending)});
}

void Recording::end(double seconds) { push(seconds, {}); }

void Recording::push(double seconds, Capture capture) {
    const std::scoped_lock lock(mutex_);
    capture.frame = next_frame_ == 0 ? 0 : std::max(frame_at(seconds), next_frame_);
    next_frame_ = capture.frame + 1;
    waiting_.push_back(std::move(capture));
    arrived_.notify_one();
}

Recording::Capture Recording::pop(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    arrived_.wait(lock, stop, [this] { return !waiting_.empty(); });
    if (stop.stop_requested()) throw Cancelled();
    Capture capture = std::move(waiting_.front());
    waiting_.pop_front();
    return capture;
}

ExportResult Recording::run(const std::stop_token& stop) {
    const std::unique_ptr<output::Film> film = output::open_film(spec_, stop);
    FrameRenderer renderer(spec_.size, 1, backdrop_, true);
    std::vector<PendingFrame> pending_frames(3);
    output::FilmQueue queue(*film, pending_frames.size());
    Capture shown = pop(stop);
    if (!shown.pending) throw Error("Nothing was recorded, since there was no picture.");
    while (shown.pending) {
        PendingFrame& pending = pending_frames[queue.next_slot()] = std::move(*shown.pending);
        renderer.prepare(pending);
        Capture next = pop(stop);
        queue.submit([&] { return renderer.compose(pending); }, next.frame - shown.frame);
        if (next.scene != shown.scene) renderer.forget_scene();
        shown = std::move(next);
    }
    queue.finish();
    return {spec_.format == output::Format::png ? output::numbered_path(spec_.path, 0) : spec_.path, spec_.size,
            shown.frame};
}

}  // namespace wf::studio
