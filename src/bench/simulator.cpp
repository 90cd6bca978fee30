#include <fmt/format.h>

#include <thread>

#include "bench/sections.hpp"
#include "bench/simulator_native.hpp"
#include "compile/program.hpp"
#include "core/error.hpp"
#include "play/player.hpp"
#include "sim/executor.hpp"

namespace wf::bench {
namespace {

struct NativeComparison {
    std::string scene;
    std::string colormap;
    Range range;
    NativePainter native;
    double goal;
    int repeats;
};

/// A built-in scene on a simulator of its own.
class SimulatedScene {
  public:
    SimulatedScene(const NativeComparison& comparison, const scene::Settings& settings, int threads)
        : executor_(sim::make_executor({.threads = threads})),
          player_(*executor_, compile::build(scene::built_in_source(comparison.scene), settings)) {
        const Layout& layout =
            player_.configure(settings, {.colormap = comparison.colormap, .range = comparison.range});
        picture_ = executor_->allocate("picture", layout.picture_bytes());
    }

    void paint(Time time) {
        player_.paint({time}, *picture_);
        executor_->finish();
    }

    std::span<const std::byte> bytes() const { return sim::host_bytes(*picture_); }

  private:
    std::unique_ptr<Executor> executor_;
    play::Player player_;
    std::unique_ptr<Buffer> picture_;
};

/// A baseline that has drifted from its scene would make the ratio meaningless. The Mandelbrot set's edge is chaotic,
/// so a few pixels may differ.
void check_same_picture(const NativeComparison& comparison, std::span<const std::byte> simulated,
                        std::span<const std::byte> native) {
    std::size_t different = 0;
    for (std::size_t i = 0; i < native.size(); ++i) {
        different += std::abs(std::to_integer<int>(simulated[i]) - std::to_integer<int>(native[i])) > 2 ? 1 : 0;
    }
    if (different > native.size() / 50) {
        throw Error(fmt::format("The native loop no longer paints the same picture as `{}`.", comparison.scene));
    }
}

void compare_with_native(const NativeComparison& comparison, Size size, int repeats, std::vector<Measurement>& rows) {
    const Time time(1, 2);
    const Colormap::Table& colours = Colormap::named(comparison.colormap).table();
    std::vector<Rgba> native(size.area());
    SimulatedScene one_core(comparison, {.size = size}, 1);
    SimulatedScene two_cores(comparison, {.size = size}, 2);
    const std::vector<double> seconds =
        median_seconds({[&] { comparison.native(native, size, static_cast<float>(time.seconds()), colours); },
                        [&] { one_core.paint(time); }, [&] { two_cores.paint(time); }},
                       repeats);
    check_same_picture(comparison, one_core.bytes(), std::as_bytes(std::span(native)));

    const auto add = [&](std::string_view id, std::string_view label, double value, const char* unit,
                         std::optional<SpeedGoal> goal) {
        rows.push_back({fmt::format("{}_{}", comparison.scene, id), fmt::format("{}: {}", comparison.scene, label),
                        value, unit, goal});
    };
    add("native", "native scalar loop", seconds[0] * 1e3, "ms", {});
    add("one_core", "simulator, one core", seconds[1] * 1e3, "ms", {});
    add("over_native", "simulator over native", seconds[1] / seconds[0], "x", at_most(comparison.goal));
    if (std::thread::hardware_concurrency() < 2) return;
    add("two_cores", "simulator, two cores", seconds[2] * 1e3, "ms", {});
    add("two_core_speedup", "speed-up on two cores", seconds[1] / seconds[2], "x", at_least(1.7));
}

/// A block for each pixel is the most threads and blocks that a picture can have.
Measurement peak_memory(const NativeComparison& comparison, Size size) {
    const auto paint = [&] {
        SimulatedScene(comparison, {.size = size, .block = Dim3{1, 1, 1}, .pixels_per_thread = 1}, 0).paint({});
    };
    return {"peak_memory", fmt::format("peak memory added by {} blocks of one thread", to_string(size)),
            peak_megabytes_added(paint), "MB", at_most(500)};
}

}  // namespace

std::vector<BenchSection> simulator_sections(const Options& options) {
    const Size size = options.quick ? Size{160, 90} : Size{1280, 720};
    const std::vector<NativeComparison> comparisons{{"ripple", "viridis", {-1, 1}, paint_ripple, 1, 41},
                                                    {"mandelbrot", "magma", {0, 1}, paint_mandelbrot, 2, 9}};
    BenchSection section{.title =
                             fmt::format("Simulator ({}) at {}", sim::make_executor()->description(), to_string(size))};
    for (const NativeComparison& comparison : comparisons)
        compare_with_native(comparison, size, options.quick ? 1 : comparison.repeats, section.rows);
    section.rows.push_back(peak_memory(comparisons[0], options.quick ? size : Size{3840, 2160}));
    return {section};
}

}  // namespace wf::bench
