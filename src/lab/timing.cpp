#include "lab/timing.hpp"

#include <algorithm>
#include <array>

#include "core/resources.hpp"
#include "lab/outputs.hpp"
#include "nvrtc/nvrtc.hpp"

namespace wf::lab {

Timing Timing::of(std::vector<double> samples) {
    if (samples.empty()) return {};
    std::ranges::sort(samples);
    const std::size_t tenth = samples.size() / 10;
    return {samples[samples.size() / 2], samples[tenth], samples[samples.size() - 1 - tenth]};
}

void require_no_fault(const RunReport& report) {
    if (!report.faults.empty()) throw Error("The kernel faults, in " + to_string(report.faults.front()));
}

Timing time_launches(gpu::Executor& executor, const std::function<void()>& launch, int samples, int most_repeats,
                     const std::stop_token& stop) {
    const auto sample = [&](int repeats) {
        if (stop.stop_requested()) throw Cancelled();
        executor.repeat_launches(repeats);
        launch();
        executor.repeat_launches(1);
        const RunReport report = executor.finish();
        require_no_fault(report);
        return report.seconds / repeats;
    };
    // The first run also pays for cold caches, and may replay a scene's state.
    sample(1);
    const double estimate = std::max(sample(1), 1e-6);
    // Short, so that most samples fall between the window's own frames.
    constexpr double sample_seconds = 0.001;
    constexpr double total_seconds = 0.5;
    const int repeats = std::clamp(static_cast<int>(sample_seconds / estimate), 1, most_repeats);
    std::vector<double> seconds(std::min(samples, std::max(3, static_cast<int>(total_seconds / estimate))));
    std::ranges::generate(seconds, [&] { return sample(repeats); });
    // The card takes turns between this and the window's drawing, and an interrupted sample is far too long.
    std::erase_if(seconds, [longest = 1.1 * std::ranges::min(seconds)](double taken) { return taken > longest; });
    return Timing::of(std::move(seconds));
}

Timing store_floor(const std::shared_ptr<gpu::Device>& device, std::size_t bytes, int samples) {
    const auto executor = gpu::make_executor(device, {.guards = false});
    const auto module = executor->load(
        nvrtc::compile_cuda(resource("kernels/lab/store_floor.cu"), {.architecture = executor->ptx_architecture()}));
    const auto count = static_cast<std::uint32_t>(divide_up<std::size_t>(bytes, 16));
    const auto buffer = executor->allocate("out", std::size_t{16} * count);
    const std::array<Argument, 2> arguments{buffer.get(), std::as_bytes(std::span(&count, 1))};
    Timing best;
    for (const std::uint32_t threads : {256, 512, 1024}) {
        const LaunchShape shape{.grid = {divide_up(count, threads)}, .block = {threads}};
        const Timing timing =
            time_launches(*executor, [&] { module->launch("store_floor", shape, arguments); }, samples);
        if (best.median == 0 || timing.median < best.median) best = timing;
    }
    return best;
}

FrameTimer::FrameTimer(const std::shared_ptr<gpu::Device>& device, bool guards,
                       std::shared_ptr<const compile::Program> program)
    : executor_(gpu::make_executor(device, {.guards = guards})), player_(*executor_, std::move(program)) {}

Timing FrameTimer::time(const play::FrameRequest& request, int samples, const std::stop_token& stop) {
    const std::size_t bytes = player_.configure(request.settings, measured_view(request), stop).picture_bytes();
    if (!picture_ || picture_->size() != bytes) picture_ = executor_->allocate(player_.shown_name(), bytes);
    const scene::Scene& scene = player_.scene();
    play::Moment moment = request.early_moment();
    const auto paint = [&] {
        player_.paint(moment, *picture_, nullptr, stop);
        if (scene.stateful) moment.time = moment.time + Time::from_ticks(1);
    };
    // A launch that is repeated would find its scratch buffers no longer as they start.
    const bool repeatable =
        std::ranges::count(scene.buffers, scene::BufferSpec::Use::scratch, &scene::BufferSpec::use) == 0;
    return time_launches(*executor_, paint, samples, repeatable ? 100 : 1, stop);
}

Speed measure_speed(const std::shared_ptr<gpu::Device>& device, bool guards, const play::FrameRequest& request,
                    const std::stop_token& stop) {
    FrameTimer timer(device, guards, request.program);
    const Timing kernel = timer.time(request, 2 * default_samples, stop);
    Speed speed{.kernel = kernel, .layout = timer.player().layout(), .guards = guards};
    for (const Array& array : output_arrays(timer.player())) {
        speed.elements += array.count();
        speed.bytes += array.bytes();
    }
    if (speed.bytes == 0) throw Error("The scene writes no array, so there is no store to set its time against.");
    speed.floor = store_floor(device, speed.bytes);
    return speed;
}

}  // namespace wf::lab
