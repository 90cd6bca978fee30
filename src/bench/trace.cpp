#include "inspect/memory/trace.hpp"

#include <fmt/format.h>

#include <memory>

#include "bench/sections.hpp"
#include "check/frame.hpp"
#include "core/resources.hpp"
#include "diagram/diagram.hpp"
#include "launch/replay.hpp"

namespace wf::bench {
namespace {

constexpr Size screen{1920, 1080};

/// The slowest of the drawings on a zoom from the whole of the arrays down to their numbers.
double slowest_zoom_seconds(std::size_t side, int repeats) {
    const scene::Source source{.name = "copy.cu",
                               .text = fmt::format(R"(// @launch block=16x16 grid={1}x{1}
// @buffer a[{0}][{0}] init=random
// @buffer c[{0}][{0}] output
__global__ void copy(const float* a, float* c) {{
    int i = (blockIdx.y * 16 + threadIdx.y) * {0} + blockIdx.x * 16 + threadIdx.x;
    c[i] = a[i];
}})",
                                                   side, side / 16)};
    const auto survey =
        std::make_shared<const inspect::Survey>(check::record_watchable({compile::build(source, {})}).sequence);
    const auto snapshot = diagram::take_snapshot(survey, {.select = "c[9][9]"});
    double slowest = 0;
    for (std::size_t scale = 1; scale < side; scale *= 2) {
        diagram::DiagramOptions options{.size = screen};
        options.view.zooms = {{"a", static_cast<double>(scale)}, {"c", static_cast<double>(scale)}};
        slowest = std::max(slowest, median_seconds({[&] { diagram::draw_diagram(snapshot, options); }}, repeats)[0]);
    }
    return slowest;
}

}  // namespace

std::vector<BenchSection> trace_sections(const Options& options) {
    const std::size_t side = options.quick ? 32 : 1024;
    const int repeats = options.quick ? 1 : 5;
    scene::Settings settings;
    scene::assign(settings, fmt::format("n={}", side));
    const scene::Source source{.name = "tiled_product.cu",
                               .text = std::string(resource("assets/bench/tiled_product.cu"))};
    const play::FrameRequest request{compile::build(source, settings), settings};
    request.program->debug_code();
    const std::shared_ptr<const LaunchSequence> sequence = check::record_watchable(request).sequence;

    const std::unique_ptr<Executor> simulator = sim::make_executor();
    std::shared_ptr<const inspect::Survey> survey;
    const std::vector<double> runs = median_seconds(
        {[&] { Replay(*simulator, *sequence).run(); }, [&] { survey = std::make_shared<inspect::Survey>(sequence); }},
        repeats);

    // Each selection is in another block, so that none is answered from an earlier one's run.
    std::size_t place = 0;
    const auto select = [&](std::string_view array, std::size_t readers) {
        return [&, array, readers] {
            place = (place + 17) % side;
            const std::string text = fmt::format("{0}[{1}][{1}]", array, place);
            const diagram::Diagram drawn =
                diagram::draw_diagram(diagram::take_snapshot(survey, {.select = text}), {.size = screen});
            const inspect::Trace& found = drawn.snapshot->trace();
            if (!found.complete || found.readers.size() != readers || (readers == 0 && found.sources.size() < 2 * side))
                throw Error(fmt::format("The trace of {} is wrong.", text));
        };
    };
    const std::vector<double> selections =
        median_seconds({select("c", 0), select("a", side / 16), select("b", side / 16)}, repeats);
    constexpr double goal = 200;
    return {{.title =
                 fmt::format("Tracing a tiled product of {0}x{0}, compiles aside, {1}", side, simulator->description()),
             .rows = {{"trace_plain_run", "Plain simulated run", runs[0] * 1e3, "ms"},
                      {"trace_survey", "Survey, once for each launch sequence", runs[1] * 1e3, "ms"},
                      {"trace_output", "Select an element of c: its sources", selections[0] * 1e3, "ms", at_most(goal)},
                      {"trace_input_row", "Select one of a: its readers", selections[1] * 1e3, "ms", at_most(goal)},
                      {"trace_input_column", "Select one of b: its readers", selections[2] * 1e3, "ms", at_most(goal)},
                      {"trace_zoom", fmt::format("Draw two arrays of {0}x{0}, at the slowest zoom", 4 * side),
                       slowest_zoom_seconds(4 * side, repeats) * 1e3, "ms"}}}};
}

}  // namespace wf::bench
