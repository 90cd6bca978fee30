#include <fmt/format.h>
#include <hwy/aligned_allocator.h>

#include <algorithm>
#include <cmath>
#include <thread>

#include "bench/by_hand.hpp"
#include "bench/sections.hpp"
#include "bench/simulator_native.hpp"
#include "compile/program.hpp"
#include "core/error.hpp"
#include "core/resources.hpp"
#include "play/player.hpp"
#include "sim/executor.hpp"

namespace wf::bench {
namespace {

/// A scene on a simulator of its own.
class SimulatedScene {
  public:
    SimulatedScene(const scene::Source& source, const scene::Settings& settings, const View& view, int threads)
        : executor_(sim::make_executor({.threads = threads})), player_(*executor_, compile::build(source, settings)) {
        picture_ = executor_->allocate("picture", player_.configure(settings, view).picture_bytes());
    }

    void paint(Time time = {}) {
        player_.paint({time}, *picture_);
        executor_->finish();
    }

    std::span<const std::byte> bytes() const { return sim::host_bytes(*picture_); }

    template <typename Element>
    hwy::AlignedVector<Element> array(const std::string& name) const {
        const std::vector<std::byte> contents = player_.read(*std::ranges::find(player_.arrays(), name, &Array::name));
        hwy::AlignedVector<Element> elements(contents.size() / sizeof(Element));
        std::ranges::copy(contents, std::as_writable_bytes(std::span(elements)).begin());
        return elements;
    }

  private:
    std::unique_ptr<Executor> executor_;
    play::Player player_;
    std::unique_ptr<Buffer> picture_;
};

/// The rows of one scene.
struct SceneRows {
    std::string scene;
    std::vector<Measurement>& rows;

    void add(std::string_view id, std::string_view label, double value, const char* unit,
             std::optional<SpeedGoal> goal = {}) const {
        rows.push_back({fmt::format("{}_{}", scene, id), fmt::format("{}: {}", scene, label), value, unit, goal});
    }

    void add_one_core(double by_hand, double simulated) const {
        add("simd", fmt::format("hand-written {}", hand_written().instruction_set), by_hand * 1e3, "ms");
        add("one_core", "simulator, one core", simulated * 1e3, "ms");
        add("over_simd", "simulator over hand-written", simulated / by_hand, "x", at_most(2));
    }
};

/// A baseline that has drifted from its scene would make the ratio meaningless. The Mandelbrot set's edge is chaotic,
/// so a few pixels may differ.
void check_same_picture(std::string_view scene, std::span<const std::byte> simulated, std::span<const Rgba> pixels) {
    const std::span<const std::byte> baseline = std::as_bytes(pixels);
    std::size_t different = 0;
    for (std::size_t i = 0; i < baseline.size(); ++i) {
        different += std::abs(std::to_integer<int>(simulated[i]) - std::to_integer<int>(baseline[i])) > 1 ? 1 : 0;
    }
    if (different > (scene == "mandelbrot" ? baseline.size() / 50 : 0))
        throw Error(fmt::format("A baseline no longer paints the same picture as `{}`.", scene));
}

struct FieldComparison {
    std::string scene;
    View view;
    NativePainter native;
    NativePainter by_hand;
    double goal_over_native;
};

void compare_field(const FieldComparison& field, Size size, int repeats, std::vector<Measurement>& all_rows) {
    const Time time(1, 2);
    const auto t = static_cast<float>(time.seconds());
    const Colormap::Table& colours = Colormap::named(field.view.colormap).table();
    const scene::Source source = scene::built_in_source(field.scene);
    std::vector<Rgba> native(size.area());
    hwy::AlignedVector<Rgba> by_hand(size.area());
    SimulatedScene one_core(source, {.size = size}, field.view, 1);
    SimulatedScene two_cores(source, {.size = size}, field.view, 2);
    const std::vector<double> seconds = median_seconds(
        {[&] { field.native(native, size, t, colours); }, [&] { field.by_hand(by_hand, size, t, colours); },
         [&] { one_core.paint(time); }, [&] { two_cores.paint(time); }},
        repeats);
    check_same_picture(field.scene, one_core.bytes(), native);
    check_same_picture(field.scene, one_core.bytes(), by_hand);

    const SceneRows rows{field.scene, all_rows};
    rows.add("native", "native scalar loop", seconds[0] * 1e3, "ms");
    rows.add_one_core(seconds[1], seconds[2]);
    rows.add("over_native", "simulator over native", seconds[2] / seconds[0], "x", at_most(field.goal_over_native));
    if (std::thread::hardware_concurrency() < 2) return;
    rows.add("two_cores", "simulator, two cores", seconds[3] * 1e3, "ms");
    rows.add("two_core_speedup", "speed-up on two cores", seconds[2] / seconds[3], "x", at_least(1.7));
}

void compare_gaussian(Size size, int repeats, std::vector<Measurement>& rows) {
    SimulatedScene simulated(scene::built_in_source("gaussian"), {.size = size}, {}, 1);
    const auto input = simulated.array<Rgba>("input");
    hwy::AlignedVector<float> blurred_rows(4 * size.area());
    hwy::AlignedVector<Rgba> picture(size.area());
    const std::vector<double> seconds = median_seconds(
        {[&] { hand_written().gaussian(input, blurred_rows, picture, size); }, [&] { simulated.paint(); }}, repeats);
    check_same_picture("gaussian", simulated.bytes(), picture);
    SceneRows{"gaussian", rows}.add_one_core(seconds[0], seconds[1]);
}

void compare_product(std::size_t n, int repeats, std::vector<Measurement>& rows) {
    const scene::Source source{.name = "tiled_product", .text = std::string(resource("assets/bench/tiled_product.cu"))};
    scene::Settings settings;
    scene::assign(settings, fmt::format("n={}", n));
    SimulatedScene simulated(source, settings, {}, 1);
    const auto a = simulated.array<float>("a");
    const auto b = simulated.array<float>("b");
    hwy::AlignedVector<float> c(n * n);
    const std::vector<double> seconds =
        median_seconds({[&] { hand_written().tiled_product(a, b, c, n); }, [&] { simulated.paint(); }}, repeats);
    // Both add in the same order, but a processor may have no fused multiply-add.
    const auto agree = [](float ours, float theirs) { return std::abs(ours - theirs) <= 1e-4F * (1 + std::abs(ours)); };
    if (!std::ranges::equal(simulated.array<float>("c"), c, agree))
        throw Error("The hand-written product no longer gives the same matrix as the kernel.");
    SceneRows{"tiled_product", rows}.add_one_core(seconds[0], seconds[1]);
}

/// A block for each pixel is the most threads and blocks that a picture can have.
Measurement peak_memory(Size size) {
    const auto paint = [&] {
        const scene::Settings settings{.size = size, .block = Dim3{1, 1, 1}, .pixels_per_thread = 1};
        SimulatedScene(scene::built_in_source("ripple"), settings, {}, 0).paint();
    };
    return {"peak_memory", fmt::format("peak memory added by {} blocks of one thread", to_string(size)),
            peak_megabytes_added(paint), "MB", at_most(500)};
}

}  // namespace

std::vector<BenchSection> simulator_sections(const Options& options) {
    const Size size = options.quick ? Size{192, 108} : Size{1280, 720};
    const auto repeats = [&](int usual) { return options.quick ? 1 : usual; };
    BenchSection section{.title =
                             fmt::format("Simulator ({}) at {}", sim::make_executor()->description(), to_string(size))};
    compare_field({"ripple", {.colormap = "viridis", .range = Range{-1, 1}}, paint_ripple, hand_written().ripple, 1},
                  size, repeats(41), section.rows);
    compare_field(
        {"mandelbrot", {.colormap = "magma", .range = Range{0, 1}}, paint_mandelbrot, hand_written().mandelbrot, 2},
        size, repeats(9), section.rows);
    compare_gaussian(size, repeats(21), section.rows);
    compare_product(options.quick ? 64 : 512, repeats(21), section.rows);
    section.rows.push_back(peak_memory(options.quick ? size : Size{3840, 2160}));
    return {section};
}

}  // namespace wf::bench
