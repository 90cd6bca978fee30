#include "bench/gpu.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <reproc++/drain.hpp>
#include <reproc++/run.hpp>

#include "bench/sections.hpp"
#include "core/resources.hpp"
#include "core/text.hpp"
#include "lab/timing.hpp"

namespace wf::bench {
namespace {

Size gpu_size(const Options& options) { return options.quick ? Size{256, 144} : Size{3840, 2160}; }

double kernel_microseconds(const std::shared_ptr<gpu::Device>& device, bool guards, const play::FrameRequest& request) {
    return lab::FrameTimer(device, guards, request.program).time(request).median * 1e6;
}

BenchSection gpu_kernel_section(const std::shared_ptr<gpu::Device>& device, const Options& options, double tuned) {
    const Size size = gpu_size(options);
    const play::FrameRequest usual = gpu_request(*device, options, "ripple");
    const double floor = lab::store_floor(device, size.area() * sizeof(Rgba)).median * 1e6;
    const double textbook = kernel_microseconds(device, false, gpu_request(*device, options, "ripple_kernel"));
    const double guarded = kernel_microseconds(device, true, gpu_request(*device, options, "ripple", tuned_settings()));
    const double by_default = kernel_microseconds(device, true, usual);
    return {.title = fmt::format("The ripple's kernel at {} on the {}", to_string(size), device->info().name),
            .rows = {
                {"store_floor", "store floor", floor, "us"},
                {"textbook_kernel", "textbook kernel: grey, precise, four byte stores", textbook, "us"},
                {"ripple_tuned", "ripple, tuned, no guards", tuned, "us"},
                {"ripple_tuned_guarded", "ripple, tuned, with guards", guarded, "us"},
                {"ripple_default", "ripple, default settings", by_default, "us"},
                {"ripple_over_floor", "tuned over the floor", tuned / floor, "x", at_most(1.1)},
                {"guarded_over_floor", "tuned with guards over the floor", guarded / floor, "x", at_most(1.1)},
                {"guarded_over_tuned", "tuned with guards over tuned without", guarded / tuned, "x", at_most(1.5)},
                {"default_over_floor", "default over the floor", by_default / floor, "x"},
                {"ripple_over_textbook", "tuned over the textbook kernel", tuned / textbook, "x", at_most(0.5)},
                {"default_over_textbook", "default over the textbook kernel", by_default / textbook, "x", at_most(1)},
            }};
}

BenchSection cupy_section(const Options& options, double tuned) {
    const Size size = gpu_size(options);
    const std::vector<std::string> command{"python3", "-c", std::string(resource("assets/bench/ripple_cupy.py")),
                                           std::to_string(size.width), std::to_string(size.height)};
    std::string printed;
    reproc::run(command, {}, reproc::sink::string(printed), reproc::sink::null);
    const std::optional<double> seconds = to_number<double>(printed);
    if (!seconds) return {.title = "CuPy", .skipped = "python3 cannot run CuPy here."};
    return {.title = "The same ripple as a CuPy ElementwiseKernel",
            .rows = {{"cupy", "CuPy", *seconds * 1e6, "us"},
                     {"cupy_over_ripple", "CuPy over the tuned kernel", *seconds * 1e6 / tuned, "x", at_least(3)}}};
}

BenchSection guard_section(const std::shared_ptr<gpu::Device>& device, const Options& options) {
    BenchSection section{
        .title = fmt::format("What the guards cost on the gallery's pictures at {}", to_string(gpu_size(options)))};
    for (const scene::BuiltIn& built_in : scene::built_ins()) {
        const play::FrameRequest request = gpu_request(*device, options, built_in.name);
        // The scenes over arrays are a few blocks at any size, so their time would be that of a launch alone.
        if (!request.program->scene.has_picture) continue;
        const double bare = kernel_microseconds(device, false, request);
        section.rows.push_back({"guards_" + built_in.name, fmt::format("{}, over {:.1f} us", built_in.name, bare),
                                kernel_microseconds(device, true, request) / bare, "x", at_most(1.5)});
    }
    return section;
}

}  // namespace

scene::Settings tuned_settings() {
    scene::Settings settings;
    scene::set_fastest(settings, true);
    return settings;
}

play::FrameRequest gpu_request(const gpu::Device& device, const Options& options, std::string_view name,
                               scene::Settings settings) {
    settings.size = gpu_size(options);
    const auto program =
        compile::build(scene::built_in_source(name), settings, {.architecture = device.ptx_architecture()});
    return {program, std::move(settings), program->scene.view, {Time(2, 5)}};
}

std::vector<BenchSection> gpu_sections(const Options& options) {
    std::shared_ptr<gpu::Device> device;
    try {
        device = gpu::Device::open();
    } catch (const gpu::Unavailable& missing) {
        return {{.title = "The GPU", .skipped = missing.what()}};
    }
    const double tuned = kernel_microseconds(device, false, gpu_request(*device, options, "ripple", tuned_settings()));
    std::vector<BenchSection> sections{gpu_kernel_section(device, options, tuned), cupy_section(options, tuned),
                                       guard_section(device, options)};
    try {
        sections.push_back(gpu_frame_section(options));
    } catch (const Error& missing) {
        sections.push_back({.title = "Displayed frames", .skipped = missing.what()});
    }
    return sections;
}

}  // namespace wf::bench
