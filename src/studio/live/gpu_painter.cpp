#include <glad/glad.h>

#include <utility>
#include <vector>

#include "gpu/executor.hpp"
#include "studio/live/painter.hpp"
#include "studio/stopwatch.hpp"

namespace wf::studio {
namespace {

void upload_to_gl(unsigned object, std::span<const std::byte> bytes) {
    glBindBuffer(GL_COPY_WRITE_BUFFER, object);
    glBufferSubData(GL_COPY_WRITE_BUFFER, 0, static_cast<GLsizeiptr>(bytes.size()), bytes.data());
}

class GpuPainter final : public Painter {
  public:
    GpuPainter(LoadedProgram loaded, gpu::Path wanted) : Painter(std::move(loaded), 0.008), wanted_(wanted) {}

    bool wakes() const override { return false; }

    void take_buffers(GpuPainter& previous) {
        if (wanted_ == previous.wanted_ && previous.buffers_ && previous.buffers_->move_to(card())) {
            buffers_ = std::move(previous.buffers_);
            shared_name_ = previous.shared_name_;
        }
    }

  private:
    gpu::Executor& card() const { return static_cast<gpu::Executor&>(executor()); }

    void start(Task task, ShownFrame& shown) override {
        try {
            paint(task, shown);
        } catch (...) {
            // The picture may still be mapped, or be one that no frame has described.
            buffers_.reset();
            shown.picture.reset();
            throw;
        }
    }

    void paint(const Task& task, ShownFrame& shown) {
        PaintResult outcome = configure(task, {});
        if (!has_array()) return run_without_picture(task, std::move(outcome), shown);
        if (!buffers_ || !shown.picture || shown.picture->layout() != layout() || shared_name_ != picture_name())
            share(shown);

        Stopwatch watch;
        const std::span<Buffer* const> mapped = buffers_->map();
        const double mapping = watch.lap();
        launch(task, outcome, *mapped[0], mapped.size() > 1 ? mapped[1] : nullptr, {});
        watch.lap();
        buffers_->unmap();
        shown.transfer_seconds = mapping + watch.lap();
        publish(std::move(outcome), shown);
    }

    void run_without_picture(const Task& task, PaintResult outcome, ShownFrame& shown) {
        buffers_.reset();
        shown.picture.reset();
        shown.path.reset();
        shown.transfer_seconds = 0;
        if (!unseen_) unseen_ = card().allocate(picture_name(), layout().picture_bytes());
        launch(task, outcome, *unseen_, nullptr, {});
        publish(std::move(outcome), shown);
    }

    std::optional<RunReport> collect(ShownFrame& /*shown*/) override {
        if (card().busy()) return std::nullopt;
        return finish();
    }

    void share(ShownFrame& shown) {
        buffers_.reset();
        if (!shown.picture || shown.picture->layout() != layout()) {
            shown.picture = std::make_unique<render::Picture>(layout());
        }
        shared_name_ = picture_name();
        std::vector<gpu::GlBuffer> objects{{shared_name_, shown.picture->picture_buffer(), layout().picture_bytes()}};
        if (layout().has_heights)
            objects.push_back({"heights", shown.picture->heights_buffer(), layout().height_bytes()});
        buffers_ = gpu::share(card(), objects, upload_to_gl, wanted_);
        shown.path = buffers_->path();
        shown.path_reason = buffers_->reason();
    }

    gpu::Path wanted_;
    std::string shared_name_;  ///< What faults call the picture in `buffers_`.
    std::unique_ptr<gpu::GlBuffers> buffers_;
    std::unique_ptr<Buffer> unseen_;  ///< What the player paints into if the scene has no array.
};

}  // namespace

std::unique_ptr<Painter> make_gpu_painter(LoadedProgram loaded, gpu::Path wanted, std::unique_ptr<Painter> previous) {
    auto painter = std::make_unique<GpuPainter>(std::move(loaded), wanted);
    if (auto* on_gpu = dynamic_cast<GpuPainter*>(previous.get())) painter->take_buffers(*on_gpu);
    return painter;
}

}  // namespace wf::studio
