#include <fmt/format.h>

#include <array>

#include "bench/gpu.hpp"
#include "gpu/gl_buffers.hpp"
#include "lab/timing.hpp"
#include "render/context.hpp"
#include "render/flat_view.hpp"
#include "render/gl.hpp"
#include "render/surface_view.hpp"

namespace wf::bench {
namespace {

/// Warpfield's own way from a kernel to the screen.
class SharedFrames {
  public:
    SharedFrames(gpu::Executor& executor, play::FrameRequest request, gpu::Path path, bool heights = false)
        : executor_(executor),
          request_(std::move(request)),
          player_(executor, request_.program),
          picture_(player_.configure(request_.settings, request_.view)) {
        const Layout& layout = picture_.layout();
        std::vector<gpu::GlBuffer> buffers{{"picture", picture_.picture_buffer(), layout.picture_bytes()}};
        if (heights) buffers.push_back({"heights", picture_.heights_buffer(), layout.height_bytes()});
        const auto upload = [this](unsigned object, std::span<const std::byte> bytes) {
            if (object == picture_.picture_buffer()) return picture_.upload(bytes);
            picture_.upload({}, {reinterpret_cast<const float*>(bytes.data()), bytes.size() / sizeof(float)});
        };
        shared_ = gpu::share(executor, buffers, upload, path);
    }

    gpu::GlBuffers& shared() { return *shared_; }

    /// Paints the next tick, lets `view` draw it, and waits for both.
    void show(const std::function<void(const render::Picture&, const View&)>& view) {
        const auto mapped = shared_->map();
        request_.moment.time = request_.moment.time + Time::from_ticks(1);
        player_.paint(request_.moment, *mapped[0], mapped.size() > 1 ? mapped[1] : nullptr);
        shared_->unmap();
        view(picture_, request_.view);
        render::finish_gl();
        lab::require_no_fault(executor_.finish());
    }

  private:
    gpu::Executor& executor_;
    play::FrameRequest request_;
    play::Player player_;
    render::Picture picture_;
    std::unique_ptr<gpu::GlBuffers> shared_;
};

/// The ways that Warpfield is compared with. Each waits until its frame is drawn.
class BaselineFrames {
  public:
    BaselineFrames(gpu::Executor& executor, play::FrameRequest textbook, const render::RenderTarget& target)
        : executor_(executor), textbook_(std::move(textbook)), target_(target), player_(executor, textbook_.program) {
        on_host_.resize(player_.configure(textbook_.settings, textbook_.view).picture_bytes());
        on_card_ = executor.allocate("picture", on_host_.size());
        const Size table{Colormap::table_size, 1};
        render::allocate_texture(colours_, table, GL_RGBA8);
        fill_texture(table, Colormap::named("viridis").table().data());
        render::allocate_texture(pixels_, target.size(), GL_RGBA8);
    }

    void draw_texture() {
        const render::DrawScope scope(no_vertices_);
        shaders_.use("fullscreen.vert", {"bench_texture.frag"}).set("pixels", render::TextureUnit::first, pixels_);
        draw();
    }

    void copy_through_host() {
        textbook_.moment.time = textbook_.moment.time + Time::from_ticks(1);
        player_.paint(textbook_.moment, *on_card_);
        on_card_->read(on_host_);
        executor_.finish();
        glBindTexture(GL_TEXTURE_2D, pixels_.name());
        fill_texture(target_.size(), on_host_.data());
        draw_texture();
    }

    void draw_glsl_ripple() {
        const render::DrawScope scope(no_vertices_);
        const render::Shader& shader = shaders_.use("fullscreen.vert", {"bench_ripple.frag"});
        shader.set("size", render::to_vector(target_.size()));
        shader.set("t", static_cast<float>(textbook_.moment.time.seconds()));
        shader.set("colours", render::TextureUnit::first, colours_);
        draw();
    }

  private:
    static void fill_texture(Size size, const void* rgba) {
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, size.width, size.height, GL_RGBA, GL_UNSIGNED_BYTE, rgba);
    }

    void draw() const {
        render::draw_into(target_.framebuffer(), target_.size());
        render::draw_fullscreen();
        render::finish_gl();
    }

    gpu::Executor& executor_;
    play::FrameRequest textbook_;
    const render::RenderTarget& target_;
    play::Player player_;
    std::unique_ptr<Buffer> on_card_;
    std::vector<std::byte> on_host_;
    render::GlVertexArray no_vertices_;
    render::GlTexture colours_;
    render::GlTexture pixels_;
    render::Shaders shaders_;
};

double surface_frames_a_second(gpu::Executor& executor, const Options& options, int repeats) {
    play::FrameRequest request = gpu_request(*executor.device(), options, "ripple");
    request.settings.size = options.quick ? Size{64, 64} : Size{1024, 1024};
    SharedFrames frames(executor, request, gpu::Path::interop, true);
    render::RenderTarget target(options.quick ? Size{256, 144} : Size{1920, 1080});
    render::SurfaceView surface;
    const auto draw = [&](const render::Picture& picture, const View& view) { surface.draw(target, picture, view); };
    return 1 / median_seconds({[&] { frames.show(draw); }}, repeats).front();
}

}  // namespace

BenchSection gpu_frame_section(const Options& options) {
    const render::HeadlessContext context;
    const auto device = gpu::Device::open(gpu::Device::Choice::of_gl_context);
    const auto guarded = gpu::make_executor(device);
    const auto bare = gpu::make_executor(device, {.guards = false});
    const play::FrameRequest fast = gpu_request(*device, options, "ripple", tuned_settings());
    SharedFrames tuned(*bare, fast, gpu::Path::interop);
    SharedFrames usual(*guarded, gpu_request(*device, options, "ripple"), gpu::Path::interop);
    SharedFrames copied(*bare, fast, gpu::Path::copy);
    render::RenderTarget target(*fast.settings.size);
    BaselineFrames baseline(*bare, gpu_request(*device, options, "ripple_kernel"), target);
    render::FlatView flat;
    const auto draw = [&](const render::Picture& picture, const View& view) { flat.draw(target, picture, view, {}); };
    const auto map_alone = [&] {
        tuned.shared().map();
        tuned.shared().unmap();
        bare->finish();
        render::finish_gl();
    };

    // Each on its own: in turns, every one would pay for the card's switch from the one before it.
    const int repeats = options.quick ? 3 : 101;
    const auto microseconds = [&](const std::function<void()>& work) {
        return median_seconds({work}, repeats).front() * 1e6;
    };
    const double textbook = microseconds([&] { baseline.copy_through_host(); });
    const double map = microseconds(map_alone);
    const double plain_draw = microseconds([&] { baseline.draw_texture(); });
    const double glsl = microseconds([&] { baseline.draw_glsl_ripple(); });
    const double frame = microseconds([&] { tuned.show(draw); });
    const double by_default = microseconds([&] { usual.show(draw); });
    const double by_copy = microseconds([&] { copied.show(draw); });
    const std::string refusal = tuned.shared().reason();
    return {.title = fmt::format("Displayed frames of the ripple at {} on {}{}", to_string(target.size()),
                                 render::gl_info().renderer, refusal.empty() ? "" : ", without interop. " + refusal),
            .rows = {
                {"map_unmap", "map and unmap alone", map, "us"},
                {"full_screen_draw", "full-screen draw of a texture alone", plain_draw, "us"},
                {"glsl_ripple", "the ripple as a GLSL fragment shader", glsl, "us"},
                {"textbook_loop", "textbook loop: kernel, copy to the host, upload, draw", textbook, "us"},
                {"frame_tuned", "frame, tuned, no guards", frame, "us"},
                {"frame_default", "frame, default settings", by_default, "us"},
                {"frame_copied", "frame, tuned, through pinned host memory", by_copy, "us"},
                {"textbook_over_frame", "textbook loop over the tuned frame", textbook / frame, "x",
                 json_only(at_least(20))},
                {"textbook_over_default", "textbook loop over the default frame", textbook / by_default, "x"},
                {"frame_over_map_and_draw", "tuned frame over map, unmap and draw", frame / (map + plain_draw), "x",
                 at_most(1.1)},
                {"frame_over_glsl", "tuned frame over the fragment shader", frame / glsl, "x"},
                {"surface_fps", "3D view of a 1024x1024 mesh at 1920x1080",
                 surface_frames_a_second(*guarded, options, repeats), "fps", at_least(60)},
            }};
}

}  // namespace wf::bench
