#include "lab/sweep.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/csv.hpp"
#include "core/text.hpp"
#include "lab/outputs.hpp"
#include "play/offscreen_player.hpp"
#include "sim/executor.hpp"

namespace wf::lab {
namespace {

/// Tries launches of one program.
class SweepRunner {
  public:
    SweepRunner(const std::shared_ptr<gpu::Device>& device, bool guards, const play::FrameRequest& request)
        : request_(request),
          executor_(device ? gpu::make_executor(device) : sim::make_executor()),
          offscreen_(*executor_, request.program) {
        if (device) timer_.emplace(device, guards, request.program);
    }

    Outputs outputs(const std::stop_token& stop) { return Outputs::of(offscreen_, request_, stop); }

    void run(SweepEntry& trial, const Outputs& expected, const std::stop_token& stop) {
        request_.settings = trial.applied_to(request_.settings, request_.program->scene);
        try {
            trial.problem = difference_from(expected, outputs(stop));
            if (timer_) trial.timing = timer_->time(request_, default_samples, stop);
        } catch (const Cancelled&) {
            throw;
        } catch (const gpu::Lost&) {
            throw;
        } catch (const SceneError& refusal) {
            trial.problem = refusal.diagnostics().front().message;
        } catch (const Error& failure) {
            trial.problem = failure.what();
        }
    }

    Size size() const { return offscreen_.player().layout().size; }
    Dim3 block() const { return offscreen_.player().plan().main_launch().shape.block; }

  private:
    std::string difference_from(const Outputs& expected, const Outputs& made) const {
        if (!expected.has_picture) {
            const Difference difference = Difference::between(expected.arrays, made.arrays);
            if (difference.pixels == 0) return {};
            return fmt::format("It gives another result in {}, first in {}.", counted(difference.pixels, "element"),
                               difference.array);
        }
        const Frame& frame = made.frame;
        if (frame.layout == expected.frame.layout && frame.picture == expected.frame.picture) return {};
        const std::size_t pixels =
            Difference::between(to_image(expected.frame, request_.view), to_image(frame, request_.view)).pixels;
        return pixels == 0 ? "" : fmt::format("It paints another picture: {} pixels differ.", pixels);
    }

    play::FrameRequest request_;
    std::unique_ptr<Executor> executor_;
    play::OffscreenPlayer offscreen_;
    std::optional<FrameTimer> timer_;
};

}  // namespace

scene::Settings SweepEntry::applied_to(scene::Settings settings, const scene::Scene& scene) const {
    settings.block = block;
    if (scene.kind != scene::Kind::kernel) settings.pixels_per_thread = pixels_per_thread;
    return settings;
}

const SweepEntry& Sweep::best() const {
    const SweepEntry* best = &own();
    for (const SweepEntry& trial : trials) {
        if (trial.usable() && (!best->usable() || trial.timing->median < best->timing->median)) best = &trial;
    }
    return *best;
}

SweepPlan SweepPlan::usual(const scene::Scene& scene) {
    SweepPlan plan{.pixels_per_thread = {1}};
    if (scene.kind != scene::Kind::kernel) plan.pixels_per_thread = {1, 2, 4, 8, 16, 32};
    if (scene.launches[scene::main_launch_index(scene)].dimensions == 1) {
        for (std::uint32_t width = warp_size; width <= 1024; width *= 2) plan.blocks.push_back({width});
        return plan;
    }
    for (std::uint32_t height = 1; height <= 32; height *= 2) {
        for (std::uint32_t width = 4; width <= 256; width *= 2) {
            if (width * height >= warp_size && width * height <= 1024) plan.blocks.push_back({width, height});
        }
    }
    return plan;
}

Sweep sweep(const std::shared_ptr<gpu::Device>& device, bool guards, const play::FrameRequest& request,
            const SweepPlan& plan, const std::stop_token& stop, const std::function<void(double)>& progress) {
    const scene::Scene& scene = request.program->scene;
    SweepRunner own(device, guards, request);
    const Outputs expected = own.outputs(stop);
    Sweep found{.size = own.size(), .guards = guards, .trials = {{own.block(), scene.pixels_per_thread}}};
    own.run(found.trials.front(), expected, stop);
    if (!found.own().problem.empty()) {
        throw Error(fmt::format("The scene cannot be swept, because one launch does not {} twice. {}",
                                scene.has_picture ? "paint the same picture" : "give the same result",
                                found.own().problem));
    }

    std::size_t done = 0;
    for (const int pixels : plan.pixels_per_thread) {
        play::FrameRequest variant = request;
        variant.settings = SweepEntry{found.own().block, pixels}.applied_to(request.settings, scene);
        if (compile::needs_rebuild(*request.program, variant.settings)) {
            variant.program = compile::build(scene.source, variant.settings, request.program->options);
        }
        SweepRunner runner(device, guards, variant);
        for (const Dim3 block : plan.blocks) {
            if (block != found.own().block || pixels != found.own().pixels_per_thread) {
                runner.run(found.trials.emplace_back(SweepEntry{block, pixels}), expected, stop);
            }
            if (progress)
                progress(static_cast<double>(++done) /
                         static_cast<double>(plan.blocks.size() * plan.pixels_per_thread.size()));
        }
    }
    return found;
}

std::string to_csv(const Sweep& sweep) {
    std::string csv = "block_x,block_y,block_z,pixels_per_thread,median_us,low_us,high_us,same_picture,problem\n";
    for (const auto& [block, pixels, timing, problem] : sweep.trials) {
        const std::string times =
            timing ? fmt::format("{:.3f},{:.3f},{:.3f}", timing->median * 1e6, timing->low * 1e6, timing->high * 1e6)
                   : ",,";
        csv += fmt::format("{},{},{},{},{},{},{}\n", block.x, block.y, block.z, pixels, times, problem.empty(),
                           csv_cell(problem));
    }
    return csv;
}

}  // namespace wf::lab
