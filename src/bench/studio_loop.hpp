#pragma once

#include <algorithm>
#include <chrono>
#include <semaphore>

#include "render/context.hpp"
#include "studio/stopwatch.hpp"
#include "studio/studio.hpp"

namespace wf::bench {

/// The window's loop with no widgets: it updates the studio whenever that has something to do.
class StudioLoop {
  public:
    explicit StudioLoop(Backend backend) : studio(backend, [this] { woken_.release(); }) {
        studio.clock.set_playing(false);
    }

    /// Until a picture of the document as it now stands is in the GL texture.
    void show_new_picture() {
        const studio::ShownFrame& shown = studio.live.shown();
        const std::uint64_t serial = shown.serial;
        double longest = 0;
        while (true) {
            const studio::Stopwatch watch;
            studio.update(0);
            longest = std::max(longest, watch.seconds());
            if (const studio::Failure* failure = studio.live.failure()) {
                throw SceneError(SceneError::Kind::compile, failure->diagnostics);
            }
            if (shown.serial != serial && shown.program && shown.program->scene.source == studio.document.source())
                break;
            if (!studio.live.wants_update() && !woken_.try_acquire_for(std::chrono::minutes(2)))
                throw Error("The benchmark waited in vain for a picture.");
        }
        render::finish_gl();
        longest_update = longest;
    }

  private:
    std::counting_semaphore<> woken_{0};

  public:
    studio::Studio studio;
    double longest_update = 0;  ///< Of the last `show_new_picture`.
};

}  // namespace wf::bench
