#include <utility>

#include "sim/executor.hpp"
#include "studio/live/painter.hpp"
#include "studio/stopwatch.hpp"

namespace wf::studio {
namespace {

/// The program and the buffers belong to the worker from `start` until `collect` has its result, and else to the
/// owner's thread, which therefore uploads from the simulator's own memory with no copy between.
class SimPainter final : public Painter {
  public:
    SimPainter(LoadedProgram loaded, const Wake& wake) : Painter(std::move(loaded), 0.03), worker_(wake) {}

    bool wakes() const override { return true; }

  private:
    struct Result {
        PaintResult outcome;
        RunReport report;
    };

    void start(Task task, ShownFrame& /*shown*/) override {
        const bool cancelling = worker_.busy();
        running_.lap();
        worker_.submit([this, cancelling, task = std::move(task)](const std::stop_token& stop) {
            if (cancelling) executor().finish();  // Drops the faults of the frame that was given up.
            PaintResult outcome = configure(task, stop);
            fit(picture_, picture_name(), layout().picture_bytes());
            fit(heights_, "heights", layout().has_heights ? layout().height_bytes() : 0);
            launch(task, outcome, *picture_, heights_.get(), stop);
            return Result{std::move(outcome), finish()};
        });
    }

    std::optional<RunReport> collect(ShownFrame& shown) override {
        std::optional<Result> result = worker_.take();
        if (!result) return std::nullopt;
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
            heights = {reinterpret_cast<const float*>(sim::host_bytes(*heights_).data()), layout().size.area()};
        }
        shown.picture->upload(sim::host_bytes(*picture_), heights);
    }

    // Quick frames are left to finish, or a dragged slider would never show any.
    bool worth_cancelling() const override { return running_.seconds() > 0.5; }

    void fit(std::unique_ptr<Buffer>& buffer, std::string_view name, std::size_t bytes) {
        if (buffer && buffer->size() == bytes && buffer->name() == name) return;
        buffer.reset();
        if (bytes > 0) buffer = executor().allocate(name, bytes);
    }

    std::unique_ptr<Buffer> picture_;
    std::unique_ptr<Buffer> heights_;
    Stopwatch running_;
    Worker<Result> worker_;
};

}  // namespace

std::unique_ptr<Painter> make_sim_painter(LoadedProgram loaded, const Wake& wake) {
    return std::make_unique<SimPainter>(std::move(loaded), wake);
}

}  // namespace wf::studio
