#include "check/check.hpp"
#include "check/frame.hpp"

#include "bench/sections.hpp"
#include "play/offscreen_player.hpp"
#include "studio/inspect/overlays.hpp"

namespace wf::bench {

std::vector<BenchSection> check_sections(const Options& options) {
    const scene::Source ripple = scene::built_in_source("ripple");
    const scene::Settings settings{.size = options.quick ? Size{96, 54} : Size{1920, 1080}};
    const play::FrameRequest request{compile::build(ripple, settings), settings};
    const std::unique_ptr<Executor> executor = sim::make_executor();
    play::Player player(*executor, request.program);
    const std::unique_ptr<Buffer> picture =
        executor->allocate("picture", player.configure(settings, request.view).picture_bytes());

    const auto frame = [&] {
        player.paint({}, *picture);
        executor->finish();
    };
    const auto check = [&] {
        if (!check::check_scene(ripple, settings).statistics)
            throw Error("The check of ripple did not run to its end.");
    };
    const auto overlay = [&] {
        studio::draw_grid_overlay(check::map_shown(check::record_watchable(request)), Overlay::warps);
    };
    const double peak = peak_megabytes_added(check);
    const std::vector<double> seconds = median_seconds({frame, check, overlay}, options.quick ? 1 : 5);
    return {{.title = "Watching ripple at " + to_string(*settings.size) + ", " + executor->description(),
             .rows = {{"plain_frame", "Plain simulated frame", seconds[0] * 1e3, "ms"},
                      {"check", "Check, with both compiles", seconds[1] * 1e3, "ms"},
                      {"check_over_frame", "Check over plain frame", seconds[1] / seconds[0], "x", at_most(100)},
                      {"check_memory", "Peak memory added by a check", peak, "MB", at_most(1000)},
                      {"warp_overlay", "Warp overlay for a new block shape", seconds[2] * 1e3, "ms"}}}};
}

}  // namespace wf::bench
