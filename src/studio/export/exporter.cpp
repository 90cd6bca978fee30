#include "studio/export/exporter.hpp"

#include <cmath>

namespace wf::studio {

void Exporter::start(ExportRequest request, const RunTarget& target, double now) {
    cancel();
    started_ = now;
    fraction_ = std::make_shared<std::atomic<double>>(0);
    worker_.submit([request = std::move(request), target, fraction = fraction_,
                    wake = wake_](const std::stop_token& stop) {
        return run_export(request, target, stop, [&](double done) {
            constexpr double visible_steps = 500;
            const bool moved = std::ceil(done * visible_steps) != std::ceil(fraction->exchange(done) * visible_steps);
            if (moved && wake) wake();
        });
    });
}

void Exporter::start_recording(output::FilmSpec spec, Backdrop backdrop, double now) {
    cancel();
    started_ = now;
    fraction_ = std::make_shared<std::atomic<double>>(1);
    spec.live = true;
    spec.transparent = backdrop.transparent();
    recording_ = std::make_shared<Recording>(std::move(spec), backdrop);
    worker_.submit([recording = recording_](const std::stop_token& stop) { return recording->run(stop); });
}

void Exporter::capture(const ShownFrame& shown, const View& view, const std::shared_ptr<const OverlayLayer>& overlay,
                       std::uint64_t scene, double now) {
    if (!recording_ || view.mode == ViewMode::memory || !shown.picture || shown.preview ||
        !recording_->wants(elapsed(now)))
        return;
    // The frame under way when a view of them was switched on has no heights.
    if (needs_heights(view) && shown.heights != shown.picture->layout().has_heights) return;
    Seen seen{shown.serial, view, overlay};
    if (seen == captured_) return;
    captured_ = std::move(seen);
    recording_->add(elapsed(now), scene, {shown.picture->download(), view, {overlay}, shown.moment.time.seconds()});
}

void Exporter::capture(const std::shared_ptr<const diagram::Snapshot>& snapshot, const View& view, std::uint64_t scene,
                       double now) {
    if (!recording_ || !recording_->wants(elapsed(now))) return;
    Seen seen{.view = view, .snapshot = snapshot};
    if (seen == captured_) return;
    captured_ = std::move(seen);
    recording_->add(elapsed(now), scene, {.view = view, .snapshot = snapshot});
}

void Exporter::stop_recording(double now) {
    if (recording_) recording_->end(elapsed(now));
    recording_.reset();
}

void Exporter::cancel() {
    worker_.cancel();
    recording_.reset();
    captured_.reset();
}

std::optional<ExportResult> Exporter::take() {
    try {
        return worker_.take();
    } catch (...) {
        cancel();
        throw;
    }
}

}  // namespace wf::studio
