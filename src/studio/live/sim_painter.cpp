#include <algorithm>
#include <atomic>
#include <cmath>
#include <utility>

#include "sim/executor.hpp"
#include "studio/live/painter.hpp"
#include "studio/stopwatch.hpp"

namespace wf::studio {
namespace {

/// A frame that takes longer than this does not keep up with a hand.
constexpr double slow_frame_seconds = 0.06;

/// How far apart a preview's threads should be, if those that were `spacing` apart took that long.
int spacing_after(int spacing, double seconds) {
    constexpr double aim_seconds = 0.02;
    constexpr double coarsest = 24;
    if (seconds < slow_frame_seconds) return spacing;
    return static_cast<int>(std::min(std::ceil(spacing * std::sqrt(seconds / aim_seconds)), coarsest));
}

/// The program and the buffers belong to the worker from `start` until `collect` has its result, and else to the
/// owner's thread, which therefore uploads from the simulator's own memory with no copy between.
class SimPainter final : public Painter {
  public:
    SimPainter(LoadedProgram loaded, const Wake& wake) : Painter(std::move(loaded), 0.03), worker_(wake) {}

    bool wakes() const override { return true; }

  private:
    void start(Task task, ShownFrame& /*shown*/) override {
        const bool cancelling = worker_.busy();
        const double ran_for = running_.lap();
        if (cancelling) spacing_ = std::max(spacing_, spacing_after(running_spacing_, ran_for));
        if (!task.may_preview) preview_refused_ = false;
        running_spacing_ = task.may_preview && !preview_refused_ ? spacing_ : 1;
        worker_.submit(
            [this, cancelling, spacing = running_spacing_, task = std::move(task)](const std::stop_token& stop) {
                if (cancelling) executor().finish();  // Drops the faults of the frame that was given up.
                return paint(task, spacing, stop);
            });
    }

    FinishedFrame paint(const Task& task, int spacing, const std::stop_token& stop) {
        PaintResult outcome = configure(task, stop);
        fit(own_);
        if (spacing > 1 && !preview(task, spacing, outcome, own_, stop)) {
            preview_refused_ = true;
            executor().finish();
        }
        if (!outcome.preview) launch(task, outcome, *own_.picture, own_.heights.get(), stop);
        return {std::move(outcome), finish()};
    }

    std::optional<RunReport> collect(ShownFrame& shown) override {
        std::optional<FinishedFrame> result = worker_.take();
        if (!result) return std::nullopt;
        spacing_ = spacing_after(result->outcome.preview ? running_spacing_ : 1, result->report.seconds);
        const Stopwatch watch;
        if (has_array()) {
            upload(result->outcome.heights, shown);
        } else {
            shown.picture.reset();
        }
        shown.transfer_seconds = watch.seconds();
        shown.path.reset();
        publish(std::move(result->outcome), shown);
        return std::move(result->report);
    }

    void upload(bool with_heights, ShownFrame& shown) const {
        if (!shown.picture || shown.picture->layout() != layout()) {
            shown.picture = std::make_unique<render::Picture>(layout());
        }
        std::span<const float> heights;
        if (with_heights) {
            heights = {reinterpret_cast<const float*>(sim::host_bytes(*own_.heights).data()), layout().size.area()};
        }
        shown.picture->upload(sim::host_bytes(*own_.picture), heights);
    }

    // Quick frames are left to finish, or a dragged slider would never show any.
    bool worth_cancelling(bool may_preview) const override {
        const bool preview_is_sooner = may_preview && !preview_refused_ && running_spacing_ == 1;
        return running_.seconds() > (preview_is_sooner ? slow_frame_seconds : 0.5);
    }

    OwnBuffers own_;
    Stopwatch running_;
    int running_spacing_ = 1;
    int spacing_ = 1;  ///< For the next preview; 1 while whole frames are quick enough.
    std::atomic<bool> preview_refused_{
        false};  ///< In this drag. A frame that is then cancelled has no result to say so.
    Worker<FinishedFrame> worker_;
};

}  // namespace

std::unique_ptr<Painter> make_sim_painter(LoadedProgram loaded, const Wake& wake) {
    return std::make_unique<SimPainter>(std::move(loaded), wake);
}

}  // namespace wf::studio
