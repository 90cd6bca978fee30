#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "studio/backend_choice.hpp"
#include "studio/document.hpp"
#include "studio/live/clock.hpp"
#include "studio/live/painter.hpp"
#include "studio/live/shown_frame.hpp"
#include "studio/worker.hpp"

namespace wf::studio {

/// Keeps the picture in step with the document and the clock. Builds run in the background, and the last good
/// program carries on meanwhile. Use it on the thread of the GL context.
class LiveScene {
  public:
    explicit LiveScene(const Wake& wake);
    ~LiveScene();

    std::optional<Point> mouse;  ///< In the kernel's pixels.
    bool wants_heights = false;  ///< Besides for the 3D view, which always gets them.
    /// Whether the user holds something with the mouse. Once that has changed the picture, and until they let go, a
    /// frame that is slow in the simulator is painted as a preview.
    bool dragging = false;

    /// Once a frame. It moves the clock, which waits for a scene with state that cannot keep up.
    void update(Document& document, Clock& clock, BackendChoice& backend_choice, double real_seconds);

    /// The newest program of this document that compiled; null if none has. Compare pointers to notice a new one.
    const std::shared_ptr<const compile::Program>& program() const { return program_; }
    const ShownFrame& shown() const { return shown_; }
    /// Null unless the newest build or launch was refused.
    const Failure* failure() const;

    bool building() const { return builder_.busy(); }
    /// Whether the document as it stood at the last update has been built and painted, or has failed.
    bool settled() const;
    /// Whether the next update has work to do that no `Wake` will announce.
    bool wants_update() const;
    /// The kernel ran out of time, and is not launched again until something changes.
    bool stalled() const;
    /// Launches a stalled kernel again.
    void retry();

  private:
    struct Built;
    /// Why the last update left its work undone. The end of its own kernel wakes the window.
    enum class Waiting { no, for_own_kernel, for_turn };
    struct Order {
        std::uint64_t identity = 0;
        std::uint64_t revision = 0;
        scene::Settings settings;
        RunTarget target;
        bool interop = true;
    };

    void forget_scene(const Document& document, Clock& clock);
    void note_setup(const Document& document, const Clock& clock, bool time_was_set);
    bool has_work(const Document& document, const Clock& clock, const BackendChoice& backend_choice) const;
    void build_and_paint(Document& document, Clock& clock, BackendChoice& backend_choice);
    bool is_shuffled(const Document& document) const;
    bool animated(const scene::Settings& settings) const;
    bool needs_build(const Document& document, const BackendChoice& backend_choice) const;
    void start_build(const Document& document, const BackendChoice& backend_choice);
    /// Whether there was one to take.
    bool take_build(Document& document, Clock& clock);
    void move_clock(Clock& clock, double real_seconds) const;

    Wake wake_;
    std::shared_ptr<gpu::Device> card_;  ///< Null until it is first chosen.
    Order ordered_;
    bool backend_changed_ = false;  ///< Since the painter was made.
    bool playing_ = false;          ///< Whether the clock was moving after the last update.
    Waiting waiting_ = Waiting::no;
    bool adjusting_ = false;  ///< Whether the drag under way has changed the picture.
    PaintSetup setup_;
    Time last_time_;
    std::shared_ptr<const compile::Program> program_;
    std::optional<Failure> build_failure_;
    ShownFrame shown_;
    std::unique_ptr<Painter> painter_;  ///< After `shown_`, whose buffers CUDA must let go of first.
    std::unique_ptr<Painter> retired_;  ///< That of the scene before, until the card is free.
    Worker<std::shared_ptr<Built>> builder_;
};

}  // namespace wf::studio
