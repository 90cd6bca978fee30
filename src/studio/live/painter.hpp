#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>

#include "studio/live/shown_frame.hpp"
#include "studio/worker.hpp"

namespace wf::studio {

/// A program, loaded and configured, with an executor of its own so that the next can be prepared while it runs.
struct LoadedProgram {
    std::unique_ptr<Executor> executor;
    play::Player player;
};

/// The array that a view should name, given that an edit may have removed the one that it did name.
std::string existing_buffer(const scene::Scene& scene, const std::string& wanted);

/// Everything but time that decides a picture's pixels.
struct PaintSetup {
    scene::Settings settings;
    View view;  ///< Only the array, the colour map and its range, so that moving the camera repaints nothing.
    bool heights = false;

    bool operator==(const PaintSetup&) const = default;
};

/// Paints one program into `ShownFrame`, one frame at a time and only when the picture could differ. It never waits for
/// a frame: an update starts one, and a later update collects it.
class Painter {
  public:
    virtual ~Painter() = default;

    /// With `may_preview`, a slow frame may be painted coarsely; the first update without it paints the exact one.
    /// Throws only gpu::Lost.
    void update(const PaintSetup& setup, const play::Moment& moment, bool may_preview, ShownFrame& shown);

    /// Whether such an update has anything to do.
    bool has_work(const PaintSetup& setup, const play::Moment& moment, bool may_preview) const;

    /// Why the newest setup was refused, while the one before it carries on; or why painting has stopped.
    const std::optional<Failure>& failure() const { return failure_; }
    bool painting() const { return painting_; }
    /// Whether the end of a frame is announced by a `Wake`.
    virtual bool wakes() const = 0;
    /// Whether a kernel of unknown length is running. To free or load anything on the card would wait for it.
    virtual bool occupies_card() const { return false; }
    Backend backend() const { return executor().backend(); }
    bool stalled() const { return stalled_; }
    void retry() { setup_.reset(); }
    /// The most ticks of a scene with state that one frame runs.
    std::int64_t tick_budget() const { return tick_budget_; }

  protected:
    struct Task {
        std::optional<PaintSetup> new_setup;
        play::Moment moment;
        bool heights = false;
        std::int64_t max_ticks = 1;
        bool may_preview = false;
    };

    /// What came of a task.
    struct PaintResult {
        std::optional<scene::Settings> accepted;
        std::optional<Failure> refusal;
        play::Moment reached;
        std::int64_t ticks = 1;
        bool heights = false;
        bool preview = false;
    };

    struct FinishedFrame {
        PaintResult outcome;
        RunReport report;
    };

    /// What a worker paints into.
    struct OwnBuffers {
        std::unique_ptr<Buffer> picture;
        std::unique_ptr<Buffer> heights;  ///< Null if the layout has none.
    };

    /// `tick_seconds` is how long a frame may spend catching up with the clock.
    Painter(LoadedProgram loaded, double tick_seconds) : loaded_(std::move(loaded)), tick_seconds_(tick_seconds) {}

    Executor& executor() const { return *loaded_.executor; }
    const compile::Program& program() const { return *loaded_.player.program(); }
    const Layout& layout() const { return loaded_.player.layout(); }
    bool has_array() const { return loaded_.player.shown() != nullptr; }
    const std::string& picture_name() const { return loaded_.player.shown_name(); }

    // The steps of a task. They touch only the program and the buffers that they are given.
    PaintResult configure(const Task& task, const std::stop_token& stop);
    void fit(OwnBuffers& buffers);
    /// False if the scene can have no preview.
    bool preview(const Task& task, int spacing, PaintResult& outcome, OwnBuffers& buffers, const std::stop_token& stop);
    void launch(const Task& task, PaintResult& outcome, Buffer& picture, Buffer* heights, const std::stop_token& stop);
    /// Waits for the launches, and words their faults.
    RunReport finish();
    /// Call once `shown.picture` holds the frame, or is null for a scene with no array.
    void publish(PaintResult outcome, ShownFrame& shown);

  private:
    virtual void start(Task task, ShownFrame& shown) = 0;
    /// The frame's report, once it has ended.
    virtual std::optional<RunReport> collect(ShownFrame& shown) = 0;
    /// Whether to give up the frame under way for a new setup.
    virtual bool worth_cancelling(bool /*may_preview*/) const { return false; }

    void step(const PaintSetup& setup, const play::Moment& moment, bool may_preview, ShownFrame& shown);
    void finish_frame(RunReport report, ShownFrame& shown);

    LoadedProgram loaded_;
    double tick_seconds_;
    std::optional<PaintSetup> setup_;
    std::optional<Failure> failure_;
    std::int64_t tick_budget_ = 2;
    bool painting_ = false;
    bool stalled_ = false;
    bool published_ = false;
    bool owes_exact_frame_ = false;
};

/// Takes over the buffers that `previous`, if any, shares with GL. That one must not occupy the card.
std::unique_ptr<Painter> make_gpu_painter(LoadedProgram loaded, gpu::Path wanted, const Wake& wake,
                                          std::unique_ptr<Painter> previous);
/// Runs the simulator on a thread of its own.
std::unique_ptr<Painter> make_sim_painter(LoadedProgram loaded, const Wake& wake);

}  // namespace wf::studio
