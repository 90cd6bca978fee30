#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>

#include "studio/export/job.hpp"
#include "studio/export/recording.hpp"
#include "studio/live/shown_frame.hpp"
#include "studio/worker.hpp"

namespace wf::studio {

/// Runs the window's exports and recordings in the background, one at a time. `now` is real time in seconds.
class Exporter {
  public:
    /// `wake` also hears of progress, so that the window need not spend the export's CPU time on redrawing.
    explicit Exporter(const Wake& wake) : wake_(wake), worker_(wake) {}

    void start(ExportRequest request, const RunTarget& target, double now);
    void start_recording(output::FilmSpec spec, Backdrop backdrop, double now);
    /// Call once a frame, with the GL context current. It does nothing unless a recording is due a picture.
    void capture(const ShownFrame& shown, const View& view, const std::shared_ptr<const OverlayLayer>& overlay,
                 std::uint64_t scene, double now);
    /// The same while the window shows the memory view.
    void capture(const std::shared_ptr<const diagram::Snapshot>& snapshot, const View& view, std::uint64_t scene,
                 double now);
    /// The film is then completed in the background.
    void stop_recording(double now);
    /// Nothing is written.
    void cancel();

    bool busy() const { return worker_.busy(); }
    bool recording() const { return recording_ != nullptr; }
    double fraction() const { return *fraction_; }
    double elapsed(double now) const { return now - started_; }
    /// The result, once. Throws what the export threw.
    std::optional<ExportResult> take();

  private:
    /// Tells whether the window shows anything new.
    struct Seen {
        std::uint64_t serial = 0;
        View view;
        std::shared_ptr<const OverlayLayer> overlay;
        std::shared_ptr<const diagram::Snapshot> snapshot;

        bool operator==(const Seen&) const = default;
    };

    Wake wake_;
    double started_ = 0;
    /// One for each export, since a cancelled one may still be running.
    std::shared_ptr<std::atomic<double>> fraction_ = std::make_shared<std::atomic<double>>();
    std::shared_ptr<Recording> recording_;
    std::optional<Seen> captured_;
    Worker<ExportResult> worker_;
};

}  // namespace wf::studio
