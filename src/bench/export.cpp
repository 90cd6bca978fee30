#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "bench/sections.hpp"
#include "core/files.hpp"
#include "export/ffmpeg.hpp"
#include "export/film.hpp"
#include "play/offscreen_player.hpp"
#include "studio/export/job.hpp"

namespace wf::bench {
namespace {

/// A film of the ripple, at its default settings.
studio::ExportRequest ripple_film(const Executor& executor, Size size, std::int64_t frames) {
    studio::ExportRequest request{.settings = {.size = size}, .duration = Time(frames, 60), .rate = {60}};
    request.program = compile::build(scene::built_in_source("ripple"), request.settings,
                                     {.architecture = executor.ptx_architecture()});
    request.view = request.program->scene.view;
    request.view.mode = ViewMode::flat;
    return request;
}

BenchSection mp4_section(const studio::RunTarget& target, Executor& executor, Size size, std::int64_t frames,
                         int repeats) {
    BenchSection section{.title = fmt::format("MP4 export of ripple, {} frames of {}, on {}", frames, to_string(size),
                                              executor.description())};
    try {
        output::find_ffmpeg();
    } catch (const Error& error) {
        section.skipped = error.what();
        return section;
    }
    // Never committed, so it only lends a name that is removed at the end.
    const PendingFile scratch(std::filesystem::temp_directory_path() / "bench.mp4");
    studio::ExportRequest request = ripple_film(executor, size, frames);
    request.path = scratch.path();
    request.format = output::Format::mp4;
    const output::FilmSpec spec{request.path, request.format, size, request.rate};

    play::OffscreenPlayer offscreen(executor, request.program);
    offscreen.configure(request.settings, request.view);
    std::vector<std::string> converted(static_cast<std::size_t>(frames));
    {
        const auto film = output::open_film(spec);
        for (std::int64_t i = 0; i < frames; ++i) {
            film->encode(to_image(offscreen.paint({request.rate.time_of(i)}), request.view), converted[i]);
        }
    }
    const auto render = [&] {
        for (std::int64_t i = 0; i < frames; ++i) offscreen.paint({request.rate.time_of(i)});
    };
    const auto encode = [&] {
        const auto film = output::open_film(spec);
        for (const std::string& bytes : converted) film->append(bytes);
        film->finish();
    };
    const std::vector<double> seconds = median_seconds({render, encode, [&] { run_export(request, target); }}, repeats);
    const auto count = static_cast<double>(frames);
    section.rows = {{"render_alone", "Painting and reading back alone", count / seconds[0], "fps"},
                    {"encode_alone", "ffmpeg alone, on the same frames", count / seconds[1], "fps"},
                    {"mp4_export", "The whole export", count / seconds[2], "fps"},
                    {"mp4_over_slower", "The export over the slower of the two",
                     std::max(seconds[0], seconds[1]) / seconds[2], "x", json_only(at_least(0.9))}};
    return section;
}

BenchSection y4m_section(const studio::RunTarget& target, const Executor& executor, Size size, std::int64_t frames,
                         int repeats) {
    studio::ExportRequest request = ripple_film(executor, size, frames);
    request.path = "/dev/null";
    request.format = output::Format::y4m;
    const double seconds = median_seconds({[&] { run_export(request, target); }}, repeats).front();
    return {.title = fmt::format("Y4M export of ripple to a null sink, {} frames of {}, on {}", frames, to_string(size),
                                 executor.description()),
            .rows = {{"y4m_export", "The whole export, set-up included", static_cast<double>(frames) / seconds, "fps",
                      target.device ? std::optional(at_least(1000)) : std::nullopt}}};
}

}  // namespace

std::vector<BenchSection> export_sections(const Options& options) {
    const studio::RunTarget target = studio::choose_target(std::nullopt);
    const std::unique_ptr<Executor> executor = target.make_executor();
    if (options.quick)
        return {mp4_section(target, *executor, {64, 48}, 3, 1), y4m_section(target, *executor, {64, 48}, 3, 1)};
    const Size size{1920, 1080};
    return {mp4_section(target, *executor, size, 60, 3),
            y4m_section(target, *executor, size, target.device ? 3000 : 60, 3)};
}

}  // namespace wf::bench
