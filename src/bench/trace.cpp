#include "inspect/memory/trace.hpp"

#include <fmt/format.h>

#include <memory>

#include "bench/sections.hpp"
#include "check/frame.hpp"
#include "core/resources.hpp"
#include "launch/replay.hpp"

namespace wf::bench {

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
    std::unique_ptr<inspect::Survey> survey;
    const std::vector<double> runs = median_seconds(
        {[&] { Replay(*simulator, *sequence).run(); }, [&] { survey = std::make_unique<inspect::Survey>(sequence); }},
        repeats);

    // Each selection is in another block, so that none is answered from an earlier one's run.
    std::size_t place = 0;
    const auto select = [&](std::string_view array, std::size_t readers) {
        return [&, array, readers] {
            place = (place + 17) % side;
            const std::string text = fmt::format("{0}[{1}][{1}]", array, place);
            const inspect::Trace found = inspect::trace(*survey, inspect::parse_selection(text, *survey));
            if (!found.complete || found.readers.size() != readers || (readers == 0 && found.sources.size() < 2 * side))
                throw Error(fmt::format("The trace of {} is wrong.", text));
        };
    };
    const std::vector<double> selections =
        median_seconds({select("c", 0), select("a", side / 16), select("b", side / 16)}, repeats);
    constexpr double goal = 200;
    return {
        {.title =
             fmt::format("Tracing a tiled product of {0}x{0}, compiles aside, {1}", side, simulator->description()),
         .rows = {{"trace_plain_run", "Plain simulated run", runs[0] * 1e3, "ms"},
                  {"trace_survey", "Survey, once for each launch sequence", runs[1] * 1e3, "ms"},
                  {"trace_output", "Select an element of c: its sources", selections[0] * 1e3, "ms", at_most(goal)},
                  {"trace_input_row", "Select one of a: its readers", selections[1] * 1e3, "ms", at_most(goal)},
                  {"trace_input_column", "Select one of b: its readers", selections[2] * 1e3, "ms", at_most(goal)}}}};
}

}  // namespace wf::bench
