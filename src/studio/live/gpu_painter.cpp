#include <glad/glad.h>

#include <utility>
#include <vector>

#include "gpu/executor.hpp"
#include "gpu/stream.hpp"
#include "ptx/guard.hpp"
#include "studio/live/painter.hpp"
#include "studio/stopwatch.hpp"

namespace wf::studio {
namespace {

/// The window can afford to wait this long for a frame's kernels.
constexpr double quick_seconds = 0.004;

void upload_to_gl(unsigned object, std::span<const std::byte> bytes) {
    glBindBuffer(GL_COPY_WRITE_BUFFER, object);
    glBufferSubData(GL_COPY_WRITE_BUFFER, 0, static_cast<GLsizeiptr>(bytes.size()), bytes.data());
}

/// GL waits for a kernel that writes into its buffers, so only a frame that is known to be quick is painted there. Any
/// other is painted by a worker into buffers of our own, and copied across on the card when it has ended.
class GpuPainter final : public Painter {
  public:
    GpuPainter(LoadedProgram loaded, gpu::Path wanted, const Wake& wake)
        : Painter(std::move(loaded), 0.008), wanted_(wanted), worker_(wake) {}

    bool wakes() const override { return worker_.busy(); }
    bool occupies_card() const override { return worker_.running(); }

    void take_buffers(GpuPainter& previous) {
        if (wanted_ == previous.wanted_ && previous.shared_ && previous.shared_->move_to(card())) {
            shared_ = std::move(previous.shared_);
            shared_name_ = previous.shared_name_;
        }
    }

  private:
    gpu::Executor& card() const { return static_cast<gpu::Executor&>(executor()); }

    /// The frame before was quick, this one launches the same, and no loop can make it take longer.
    bool will_be_quick(const Task& task) const {
        return was_quick_ && !task.new_setup && shared_ && has_no_open_loop_.value_or(false);
    }

    void start(Task task, ShownFrame& shown) override {
        const bool direct = will_be_quick(task);
        was_quick_ = false;
        if (direct) return with_shared(shown, [&] { paint_shared(task, shown); });
        // A kernel may read its picture, or leave some of it as it was.
        if (std::exchange(shared_is_newer_, false) && shared_) {
            with_shared(shown, [&] {
                card().stream().copy(*shared_->map()[0], *own_.picture);
                shared_->unmap();
            });
        }
        worker_.submit([this, task = std::move(task)](const std::stop_token& stop) { return paint_own(task, stop); });
    }

    std::optional<RunReport> collect(ShownFrame& shown) override {
        std::optional<RunReport> report;
        if (!worker_.busy()) {
            if (!card().busy()) report = finish();
        } else if (std::optional<FinishedFrame> frame = worker_.take()) {
            show_own(std::move(frame->outcome), shown);
            report = std::move(frame->report);
        }
        if (report) was_quick_ = report->seconds < quick_seconds * static_cast<double>(shown.ticks_run);
        return report;
    }

    FinishedFrame paint_own(const Task& task, const std::stop_token& stop) {
        if (!has_no_open_loop_) {
            // With variables on the card, going back in time loads the code anew.
            has_no_open_loop_ = !program().scene.has_device_variables && !ptx::has_open_loop(ptx::parse(program().ptx));
        }
        PaintResult outcome = configure(task, stop);
        fit(own_);
        try {
            launch(task, outcome, *own_.picture, own_.heights.get(), stop);
        } catch (const Error&) {
            executor().finish();  // The launches before the refused one must end here, and not hold up the window.
            throw;
        }
        return {std::move(outcome), finish()};
    }

    void paint_shared(const Task& task, ShownFrame& shown) {
        PaintResult outcome;
        Stopwatch watch;
        const std::span<Buffer* const> mapped = shared_->map();
        const double mapping = watch.lap();
        launch(task, outcome, *mapped[0], mapped.size() > 1 ? mapped[1] : nullptr, {});
        shared_is_newer_ = true;
        watch.lap();
        shared_->unmap();
        shown.transfer_seconds = mapping + watch.lap();
        publish(std::move(outcome), shown);
    }

    void show_own(PaintResult outcome, ShownFrame& shown) {
        if (has_array()) {
            with_shared(shown, [&] { copy_to_shared(outcome.heights, shown); });
        } else {
            shared_.reset();
            shown.picture.reset();
            shown.path.reset();
            shown.transfer_seconds = 0;
        }
        publish(std::move(outcome), shown);
    }

    void copy_to_shared(bool with_heights, ShownFrame& shown) {
        if (!shared_ || !shown.picture || shown.picture->layout() != layout() || shared_name_ != picture_name())
            share(shown);
        const Stopwatch watch;
        const std::span<Buffer* const> mapped = shared_->map();
        card().stream().copy(*own_.picture, *mapped[0]);
        if (with_heights) card().stream().copy(*own_.heights, *mapped[1]);
        shared_->unmap();
        shown.transfer_seconds = watch.seconds();
    }

    /// Lets go of the shared buffers if the work on them fails.
    void with_shared(ShownFrame& shown, const std::function<void()>& work) {
        try {
            work();
        } catch (...) {
            // The picture may still be mapped, or be one that no frame has described.
            shared_.reset();
            shown.picture.reset();
            throw;
        }
    }

    void share(ShownFrame& shown) {
        shared_.reset();
        if (!shown.picture || shown.picture->layout() != layout()) {
            shown.picture = std::make_unique<render::Picture>(layout());
        }
        shared_name_ = picture_name();
        std::vector<gpu::GlBuffer> objects{{shared_name_, shown.picture->picture_buffer(), layout().picture_bytes()}};
        if (layout().has_heights)
            objects.push_back({"heights", shown.picture->heights_buffer(), layout().height_bytes()});
        shared_ = gpu::share(card(), objects, upload_to_gl, wanted_);
        shown.path = shared_->path();
        shown.path_reason = shared_->reason();
    }

    gpu::Path wanted_;
    std::string shared_name_;  ///< What faults call the picture in `shared_`.
    std::unique_ptr<gpu::GlBuffers> shared_;
    OwnBuffers own_;
    bool shared_is_newer_ = false;
    bool was_quick_ = false;
    std::optional<bool> has_no_open_loop_;  ///< The worker finds out, with the first frame.
    Worker<FinishedFrame> worker_;
};

}  // namespace

std::unique_ptr<Painter> make_gpu_painter(LoadedProgram loaded, gpu::Path wanted, const Wake& wake,
                                          std::unique_ptr<Painter> previous) {
    auto painter = std::make_unique<GpuPainter>(std::move(loaded), wanted, wake);
    if (auto* on_gpu = dynamic_cast<GpuPainter*>(previous.get())) painter->take_buffers(*on_gpu);
    return painter;
}

}  // namespace wf::studio
