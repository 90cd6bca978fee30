#include "check/check.hpp"

#include <fmt/format.h>
#include <tbb/global_control.h>

#include <thread>

#include "bench/sections.hpp"
#include "check/frame.hpp"
#include "core/resources.hpp"
#include "play/offscreen_player.hpp"
#include "studio/inspect/overlays.hpp"

namespace wf::bench {
namespace {

/// A scene that is compiled both ways already, with a simulator to paint its frames.
class CheckedScene {
  public:
    CheckedScene(const scene::Source& source, const scene::Settings& settings)
        : request_{compile::build(source, settings), settings}, player_(*executor_, request_.program) {
        request_.view = request_.program->scene.view;
        request_.program->debug_code();
        picture_ = executor_->allocate("picture", player_.configure(settings, request_.view).picture_bytes());
    }

    const play::FrameRequest& request() const { return request_; }
    std::string machine() const { return executor_->description(); }

    void paint() {
        player_.paint({}, *picture_);
        executor_->finish();
    }

    void check() const {
        const inspect::Report report = check::examine_frame(request_).report;
        if (!report.statistics || report.has_error())
            throw Error(fmt::format("The check of {} found an error, or did not run to its end.", report.scene));
    }

  private:
    std::unique_ptr<Executor> executor_ = sim::make_executor();
    play::FrameRequest request_;
    play::Player player_;
    std::unique_ptr<Buffer> picture_;
};

BenchSection ripple_section(const Options& options) {
    const scene::Source source = scene::built_in_source("ripple");
    const scene::Settings settings{.size = options.quick ? Size{96, 54} : Size{1920, 1080}};
    CheckedScene ripple(source, settings);
    const auto check = [&] {
        if (!check::check_scene(source, settings).statistics)
            throw Error("The check of ripple did not run to its end.");
    };
    const auto overlay = [&] {
        studio::draw_grid_overlay(check::map_shown(check::record_watchable(ripple.request())), Overlay::warps);
    };
    const double peak = peak_megabytes_added(check);
    const std::vector<double> seconds =
        median_seconds({[&] { ripple.paint(); }, check, overlay}, options.quick ? 1 : 5);
    return {
        .title = "Watching ripple at " + to_string(*settings.size) + ", " + ripple.machine(),
        .rows = {{"plain_frame", "Plain simulated frame", seconds[0] * 1e3, "ms"},
                 {"check", "Check, with both compiles", seconds[1] * 1e3, "ms"},
                 {"check_over_frame", "Check over plain frame", seconds[1] / seconds[0], "x", json_only(at_most(100))},
                 {"check_memory", "Peak memory added by a check", peak, "MB", at_most(1000)},
                 {"warp_overlay", "Warp overlay for a new block shape", seconds[2] * 1e3, "ms"}}};
}

struct CheckCase {
    std::string id;
    std::string label;
    scene::Source source;
    scene::Settings settings;
    bool screened = true;  ///< If not, it is watched warp by warp, and has no goal for its time on one core.
};

void add_case(const CheckCase& chosen, int repeats, std::vector<Measurement>& rows) {
    const auto add = [&](std::string_view id, std::string_view label, double value, const char* unit,
                         std::optional<SpeedGoal> goal = {}) {
        rows.push_back(
            {fmt::format("{}_{}", chosen.id, id), fmt::format("{}: {}", chosen.label, label), value, unit, goal});
    };
    CheckedScene checked(chosen.source, chosen.settings);
    const auto on_one_core = [](auto work) {
        return [work] {
            const tbb::global_control one_core(tbb::global_control::max_allowed_parallelism, 1);
            work();
        };
    };
    const auto check = [&] { checked.check(); };
    const std::vector<double> seconds =
        median_seconds({on_one_core([&] { checked.paint(); }), on_one_core(check), check}, repeats);
    add("frame", "plain frame, one core", seconds[0] * 1e3, "ms");
    add("check", "check, one core", seconds[1] * 1e3, "ms");
    add("check_over_frame", "check over frame", seconds[1] / seconds[0], "x",
        chosen.screened ? std::optional(at_most(10)) : std::nullopt);
    const unsigned cores = std::thread::hardware_concurrency();
    if (cores < 2) return;
    add("check_every_core", fmt::format("check, {} cores", cores), seconds[2] * 1e3, "ms");
    // The goal is 10 times on 16 cores, and in that proportion on any other number.
    add("check_speedup", "speed-up of the check", seconds[1] / seconds[2], "x", at_least(10.0 / 16 * cores));
}

BenchSection cost_section(const Options& options) {
    const scene::Settings picture{.size = options.quick ? Size{96, 54} : Size{1920, 1080}};
    const scene::Settings single_threads{.size = options.quick ? Size{64, 64} : Size{1000, 1000},
                                         .block = Dim3{1, 1, 1}};
    const scene::Settings large{.size = Size{4 * picture.size->width, 4 * picture.size->height}};
    scene::Settings product;
    scene::assign(product, options.quick ? "n=32" : "n=1024");
    const std::vector<CheckCase> cases{
        {"ripple", "ripple", scene::built_in_source("ripple"), picture},
        {"mandelbrot", "mandelbrot", scene::built_in_source("mandelbrot"), picture},
        {"gaussian", "gaussian", scene::built_in_source("gaussian"), picture},
        {"tiled_product",
         "tiled product, n = 1024",
         {.name = "tiled_product.cu", .text = std::string(resource("assets/bench/tiled_product.cu"))},
         product},
        {"single_threads", "julia, 1000x1000 blocks of one thread", scene::built_in_source("julia"), single_threads},
        {"dome",
         "dome, watched warp by warp",
         {.name = "dome.cu", .text = std::string(resource("assets/bench/dome.cu"))},
         picture,
         false},
        {"large", "mandelbrot, 16 times the pixels", scene::built_in_source("mandelbrot"), large}};
    BenchSection section{.title = fmt::format("Checks, compiles aside, at {}", to_string(*picture.size))};
    for (const CheckCase& chosen : cases) add_case(chosen, options.quick ? 1 : 5, section.rows);
    return section;
}

}  // namespace

std::vector<BenchSection> check_sections(const Options& options) {
    return {ripple_section(options), cost_section(options)};
}

}  // namespace wf::bench
