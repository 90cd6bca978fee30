#include <fmt/format.h>

#include <thread>

#include "bench/sections.hpp"
#include "bench/studio_loop.hpp"
#include "render/flat_view.hpp"

namespace wf::bench {
namespace {

/// Its time follows the slider `turns`.
scene::Source heavy_kernel() {
    return {.name = "heavy.cu", .text = R"(__constant__ int turns = 1;
__global__ void paint(uchar4* out, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height) return;
    float v = x * 0.001f;
    for (int i = 0; i < turns; ++i) v = sinf(v + y * 0.002f);
    out[y * width + x] = make_uchar4(127 + 127 * v, 0, 0, 255);
})"};
}

/// Opens it with as many turns as make a frame take `seconds` or up to twice that, and returns their number.
int open_heavy_kernel(StudioLoop& loop, const Options& options, double seconds) {
    studio::Studio& studio = loop.studio;
    studio.document.open(
        {.source = heavy_kernel(), .settings = {.size = options.quick ? Size{64, 36} : scene::default_size}});
    for (int turns = 1;; turns *= 2) {
        studio.document.settings.values["turns"] = std::to_string(turns);
        loop.show_new_picture();
        if (options.quick || studio.live.shown().report.seconds >= seconds) return turns;
    }
}

BenchSection preview_section(const Options& options) {
    StudioLoop loop(Backend::sim);
    const int turns = open_heavy_kernel(loop, options, 0.5);
    int moves = 0;
    const auto move_slider = [&](bool held) {
        loop.studio.live.dragging = held;
        loop.studio.document.settings.values["turns"] = std::to_string(turns + 1 + moves++ % 2);
        loop.show_new_picture();
    };
    const std::vector<double> seconds =
        median_seconds({[&] { move_slider(false); }, [&] { move_slider(true); }}, options.quick ? 1 : 5);
    return {.title = fmt::format("A slider of a heavy kernel at {}, in the simulator",
                                 to_string(loop.studio.live.shown().plan.size)),
            .rows = {{"exact_frame", "from a move to the exact frame", seconds[0] * 1e3, "ms"},
                     {"preview_frame", "from a move to the preview", seconds[1] * 1e3, "ms"},
                     {"preview_over_exact", "preview over exact frame", seconds[1] / seconds[0], "x", at_most(0.1)}}};
}

/// The longest that the window's thread takes to update and draw, until the document as it stands has been painted.
double longest_step(studio::Studio& studio) {
    render::RenderTarget target(studio.live.shown().plan.size);
    render::FlatView view;
    view.draw(target, *studio.live.shown().picture, studio.document.view, {});
    render::finish_gl();
    double longest = 0;
    do {
        const studio::Stopwatch watch;
        studio.update(0);
        view.draw(target, *studio.live.shown().picture, studio.document.view, {});
        render::finish_gl();
        longest = std::max(longest, watch.seconds());
        std::this_thread::sleep_for(std::chrono::milliseconds(5));
    } while (!studio.live.settled());
    return longest;
}

BenchSection slow_kernel_section(const Options& options) {
    StudioLoop loop(Backend::gpu);
    studio::Studio& studio = loop.studio;
    const int turns = open_heavy_kernel(loop, options, 0.4);
    const double kernel = studio.live.shown().report.seconds;
    std::vector<double> steps;
    for (int repeat = 0; repeat < (options.quick ? 1 : 3); ++repeat) {
        // From a quick frame, so that nothing warns of the slow one.
        studio.document.settings.values["turns"] = "0";
        longest_step(studio);
        studio.document.settings.values["turns"] = std::to_string(turns);
        steps.push_back(longest_step(studio));
    }
    const double step = std::ranges::max(steps);
    return {.title = fmt::format("A slow kernel on the {}", studio.live.shown().executor),
            .rows = {{"slow_kernel", "the kernel", kernel * 1e3, "ms"},
                     {"longest_step", "longest update and draw while it runs", step * 1e3, "ms"},
                     {"step_over_kernel", "that step over the kernel", step / kernel, "x", at_most(0.05)}}};
}

}  // namespace

std::vector<BenchSection> window_sections(const Options& options) {
    std::optional<render::HeadlessContext> context;
    try {
        context.emplace();
    } catch (const Error& error) {
        return {{.title = "The window's waits", .skipped = error.what()}};
    }
    std::vector<BenchSection> sections{preview_section(options)};
    try {
        sections.push_back(slow_kernel_section(options));
    } catch (const gpu::Unavailable& error) {
        sections.push_back({.title = "A slow kernel on the GPU", .skipped = error.what()});
    }
    return sections;
}

}  // namespace wf::bench
