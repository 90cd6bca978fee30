#include "check/frame.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <new>
#include <utility>

#include "check/assumptions.hpp"
#include "check/deadline.hpp"
#include "check/flat.hpp"
#include "check/host_code.hpp"
#include "check/motion.hpp"
#include "inspect/explain/failures.hpp"
#include "inspect/flow/inputs.hpp"
#include "inspect/run/observed_run.hpp"
#include "ptx/opcodes.hpp"

namespace wf::check {
namespace {

using inspect::Finding;
using inspect::Kind;

/// The plan's sizes and shapes with nothing in them, to be judged before any memory is set aside.
LaunchSequence outline_of(const scene::Scene& scene, const scene::Plan& plan) {
    LaunchSequence outline;
    if (scene.has_picture) outline.arrays.push_back({Array::picture("", plan.size, {})});
    for (InitialArray& picture : outline.arrays) picture.output = true;
    for (const Array& array : plan.arrays) outline.arrays.push_back({array});
    for (const scene::Launch& launch : plan.launches)
        outline.launches.push_back({.shape = launch.shape, .line = launch.line});
    return outline;
}

/// Adds `still` and `flat`, which are about the picture as it is shown.
void add_looks(const play::FrameRequest& request, const play::RecordedFrame& frame,
               const inspect::InspectionOptions& options, const inspect::Listing& listing,
               inspect::Inspection& result) {
    const auto painted = [](const auto& map) {
        return map->array.output && map->array.pixels && map->pattern.writers > 0;
    };
    const auto picture = std::ranges::find_if(result.writes, painted);
    if (picture == result.writes.end()) return;
    // Where threads contend, what flickers between runs on several cores would pass for motion.
    const bool contended =
        result.report.find(Kind::overwritten) != nullptr || result.report.find(Kind::race) != nullptr;
    const Array* const shown = frame.shown ? &frame.sequence->arrays[*frame.shown] : nullptr;
    const bool is_known = !contended && shown != nullptr && shown->pixels == frame.layout.format &&
                          shown->strides.empty() && view_size(*shown) == frame.layout.size;
    Pictures pictures(
        request.pinned_to(frame.layout), frame.layout, is_known ? result.results[*frame.shown] : nullptr,
        {.threads = contended ? 1 : 0, .instruction_limit = options.instruction_limit, .code = options.code},
        options.stop);
    if (auto still = find_still(pictures, listing)) result.report.findings.push_back(std::move(*still));
    if (auto flat = find_flat(pictures)) {
        flat->line = (*picture)->pattern.line;
        flat->array = (*picture)->array.name;
        if (const inspect::ThreadId writer = (*picture)->writers.back(); writer != inspect::no_thread)
            flat->thread = writer;
        result.report.findings.push_back(std::move(*flat));
    }
}

/// A handle that is no parameter may well be one that the host would have made.
void excuse_missing_texture(Finding& finding) {
    if (!finding.message.starts_with(ptx::bad_handle_message)) return;
    finding = {.kind = Kind::unsupported,
               .line = finding.line,
               .message = "This uses a texture or a surface other than those that the kernel is given as parameters.",
               .fix = "Pass it as a parameter, or run the whole program with --run."};
}

/// The kernel that the settings ask for by name, as its launch spells it; empty if they ask for none.
std::string measured_kernel(const scene::Plan& plan, const scene::Settings& settings) {
    const auto bare = [](std::string_view name) {
        name = name.substr(0, name.find('<'));
        return name.substr(name.rfind(':') + 1);
    };
    for (const scene::Launch& launch : plan.launches)
        if (bare(launch.kernel) == bare(settings.kernel)) return launch.kernel;
    return {};
}

/// Of a large launch, a sample comes first. The rest is watched if that proves no error, and there is time.
inspect::Inspection examine_in_time(const LaunchSequence& sequence, const inspect::InspectionOptions& options) {
    inspect::Inspection first = inspect::examine(sequence, options);
    if (!first.report.is_sampled() || first.report.has_error()) return first;
    const auto left =
        std::chrono::ceil<std::chrono::milliseconds>(options.watch_until.value() - std::chrono::steady_clock::now());
    // The forecast errs on the long side, since a sample has the same fixed costs as the whole.
    if (first.time_for_all > 2 * left) return first;
    const Deadline deadline(options.stop, left);
    inspect::InspectionOptions whole = options;
    whole.stop = deadline.token();
    whole.watch_until.reset();
    try {
        return inspect::examine(sequence, whole);
    } catch (const Cancelled&) {
        if (options.stop.stop_requested()) throw;
        return first;
    }
}

void examine_into(play::FrameRequest request, inspect::InspectionOptions options, inspect::Inspection& result) {
    const scene::Scene& scene = request.program->scene;
    const scene::Plan wanted = scene::make_plan(scene, request.settings, scene::Limits::ignored);
    const inspect::LaunchSummary launch{scene.has_picture ? std::optional(wanted.size) : std::nullopt,
                                        wanted.main_launch().shape};
    result.report.launch = launch;

    request.view.buffer.clear();
    // A race is found in any order, and findings must not come and go with the seed.
    request.settings.shuffle = Shuffle{};
    options.measured_kernel = measured_kernel(wanted, request.settings);
    const play::RecordedFrame frame = record_watchable(request, options);
    const inspect::Listing listing(*frame.sequence);
    result.report.findings = inspect::findings_of(frame.earlier_ticks, listing.main_file());
    if (result.report.findings.empty()) result = examine_in_time(*frame.sequence, options);
    result.report.launch = launch;
    for (const InitialArray& array : frame.sequence->arrays)
        if (scene.kind == scene::Kind::kernel || array.output) result.report.arrays.push_back(array);
    if (scene.recorded) {
        // The kernel may be written in another file than the one that is open.
        for (Finding& finding : result.report.findings)
            if (frame.sequence->sources.front().text != scene.text) finding.file = frame.sequence->name;
        return;
    }
    if (result.report.statistics) add_looks(request, frame, options, listing, result);
    result.results.clear();
    inspect::trace_inputs(*frame.sequence, result.report.findings);
    if (!result.report.statistics || result.report.is_sampled()) return;
    for (const Goal& goal : scene.goals)
        if (auto finding = missed(goal, *result.report.statistics))
            result.report.findings.push_back(std::move(*finding));
}

}  // namespace

play::RecordedFrame record_watchable(const play::FrameRequest& request, const inspect::InspectionOptions& options) {
    const scene::Scene& scene = request.program->scene;
    inspect::check_watchable(outline_of(scene, scene::make_plan(scene, request.settings)));
    return play::record(request, options.stop, options.simulator(options.instruction_limit));
}

inspect::Inspection examine_frame(const play::FrameRequest& request, const inspect::InspectionOptions& options) {
    const scene::Scene& scene = request.program->scene;
    inspect::Inspection result{.report = {.scene = scene.source.name}};
    std::vector<Finding>& findings = result.report.findings;
    try {
        examine_into(request, options, result);
    } catch (const Cancelled&) {
        throw;
    } catch (const std::bad_alloc&) {
        findings = {{.kind = Kind::unsupported,
                     .message = "There is not enough memory to watch this frame.",
                     .fix = "Check it at a smaller size."}};
    } catch (const Error& error) {
        findings = inspect::findings_of(error, Kind::launch, scene.source.name);
    }
    std::ranges::stable_sort(findings, {}, &Finding::kind);
    if (scene.recorded) {
        // Nothing was guessed, and no edit can be tried without running the program again.
        for (Finding& finding : findings) finding.proposals.clear();
        return result;
    }
    for (Finding& finding : findings) excuse_missing_texture(finding);
    for (Finding& finding : findings) add_assumptions(request, finding, result.report.arrays);
    // An error is the likelier news, and often the reason.
    if (result.report.has_error()) std::erase_if(findings, [](const Finding& it) { return it.kind == Kind::flat; });
    result.report.guesses = guesses_behind(request);
    result.report.has_host_code = has_host_code(scene);
    // A formula's lines are those of code that its author never sees.
    if (scene.source.is_formula)
        for (Finding& finding : findings) finding.line = finding.fix_line = 0;
    return result;
}

inspect::WriteMap map_shown(const play::RecordedFrame& frame, const std::stop_token& stop) {
    if (!frame.shown) throw SceneError(SceneError::Kind::unsupported, {{.message = "The kernel is given no array."}});
    return inspect::map_writes(*frame.sequence, *frame.shown, stop);
}

std::optional<Finding> missed(const Goal& goal, const Statistics& statistics) {
    if (goal.met(statistics)) return std::nullopt;
    return Finding{.kind = Kind::goal,
                   .line = goal.line,
                   .message = goal.in_words(statistics) + ".",
                   .fix = std::string(goal.advice())};
}

}  // namespace wf::check
