#pragma once

#include <condition_variable>
#include <cstdint>
#include <deque>
#include <mutex>
#include <optional>
#include <stop_token>

#include "export/film.hpp"
#include "studio/export/frame_renderer.hpp"
#include "studio/export/job.hpp"

namespace wf::studio {

/// A film of live use. The window hands in what it shows and never waits; a worker draws and encodes. Each picture
/// stays in the film until the next, so the film keeps real time even where pictures had to be left out.
/// Times are real seconds since the recording began.
class Recording {
  public:
    explicit Recording(output::FilmSpec spec, Backdrop backdrop = {}) : spec_(std::move(spec)), backdrop_(backdrop) {}

    /// Whether a picture from that time would get a frame of its own, and the worker has room for it.
    bool wants(double seconds) const;
    /// `scene` tells scenes apart, since each has its own height axis.
    void add(double seconds, std::uint64_t scene, PendingFrame pending);
    void end(double seconds);

    /// The worker's part, on a thread with no GL context. Returns when the film is complete.
    ExportResult run(const std::stop_token& stop);

  private:
    struct Capture {
        std::int64_t frame = 0;
        std::uint64_t scene = 0;
        std::optional<PendingFrame> pending;  ///< None marks the end.
    };

    std::int64_t frame_at(double seconds) const { return static_cast<std::int64_t>(seconds * spec_.rate.value()); }
    void push(double seconds, Capture capture);
    Capture pop(const std::stop_token& stop);

    const output::FilmSpec spec_;
    const Backdrop backdrop_;
    mutable std::mutex mutex_;
    std::condition_variable_any arrived_;
    std::deque<Capture> waiting_;
    std::int64_t next_frame_ = 0;
};

}  // namespace wf::studio
