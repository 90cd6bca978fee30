#include <fmt/format.h>

#include <algorithm>
#include <random>

#include "bench/sections.hpp"
#include "bench/studio_loop.hpp"
#include "render/context.hpp"
#include "studio/files/new_scenes.hpp"

namespace wf::bench {
namespace {

/// The number that each edit changes.
constexpr std::string_view edited_number = "0.123456";

/// A text that no cache of the compiler or the driver has seen, as a real edit is.
std::string freshly_edited(std::string text) {
    const std::size_t at = text.rfind(edited_number);
    if (at == std::string::npos) throw Error("The edit benchmark's scene has lost its number.");
    return text.replace(at, edited_number.size(),
                        fmt::format("0.{:07}", 1'000'000 + std::random_device{}() % 9'000'000));
}

void measure_edits(BenchSection& section, StudioLoop& loop, const std::string& name, const scene::Source& source,
                   const Options& options) {
    studio::Studio& studio = loop.studio;
    studio.document.open({.source = source, .settings = {.size = options.quick ? Size{64, 36} : scene::default_size}});
    loop.show_new_picture();
    const std::shared_ptr<const compile::Program> program = studio.live.program();

    std::vector<double> stalls;
    const std::vector<double> seconds =
        median_seconds({[&] {
                            studio.document.set_text(freshly_edited(source.text));
                            loop.show_new_picture();
                            stalls.push_back(loop.longest_update);
                        },
                        [&] { nvrtc::compile_cubin(freshly_edited(program->cuda), program->options); },
                        [&] {
                            studio.clock.step(1);
                            loop.show_new_picture();
                        }},
                       options.quick ? 1 : 21);

    const auto add = [&](const char* id, const char* label, double value, const char* unit,
                         std::optional<SpeedGoal> goal = {}) {
        section.rows.push_back({name + "_" + id, name + ": " + label, value, unit, goal});
    };
    add("edit", "edit to new pixels", seconds[0] * 1e3, "ms");
    add("cubin", "bare NVRTC compile to a cubin", seconds[1] * 1e3, "ms");
    add("frame", "one frame", seconds[2] * 1e3, "ms");
    add("stall", "longest step on the window's thread", median(stalls) * 1e3, "ms");
    add("edit_over_baseline", "edit over compile plus frame", seconds[0] / (seconds[1] + seconds[2]), "x",
        at_most(1.3));
}

BenchSection edit_section(Backend backend, const Options& options) {
    scene::Source kernel = studio::starter_source(scene::Kind::kernel);
    kernel.text.insert(kernel.text.rfind("speed * t"), fmt::format("{}f + ", edited_number));
    const scene::Source formula = scene::formula_source(fmt::format("amp * sin(20*r - 4*t + {})", edited_number));

    BenchSection section{.title = backend == Backend::gpu ? "Editing, on the GPU" : "Editing, in the simulator"};
    try {
        StudioLoop loop(backend);
        measure_edits(section, loop, "formula", formula, options);
        measure_edits(section, loop, "kernel", kernel, options);
        section.title = fmt::format("Editing at {} ({})", to_string(loop.studio.live.shown().plan.size),
                                    loop.studio.live.shown().executor);
    } catch (const gpu::Unavailable& error) {
        section.skipped = error.what();
    }
    for (Measurement& row : section.rows) row.id.insert(0, backend == Backend::gpu ? "gpu_" : "sim_");
    return section;
}

}  // namespace

std::vector<BenchSection> edit_sections(const Options& options) {
    std::optional<render::HeadlessContext> context;
    try {
        context.emplace();
    } catch (const Error& error) {
        return {{.title = "Editing", .skipped = error.what()}};
    }
    return {edit_section(Backend::gpu, options), edit_section(Backend::sim, options)};
}

}  // namespace wf::bench
