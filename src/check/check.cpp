#include "check/check.hpp"

#include <fmt/format.h>

#include "check/deadline.hpp"
#include "check/fixes/try_fixes.hpp"
#include "check/frame.hpp"
#include "check/grading/grading.hpp"
#include "check/shuffle_effect.hpp"
#include "inspect/explain/failures.hpp"

namespace wf::check {
namespace {

/// With no time limit, only the watching of a large launch is bounded.
constexpr std::chrono::seconds usual_patience(30);

inspect::Report check_alone(const scene::Source& source, const scene::Settings& settings, const CheckOptions& options,
                            const std::stop_token& caller) {
    play::FrameRequest request{.settings = settings, .moment = options.moment};
    const inspect::InspectionOptions how{options.stop, options.instruction_limit, options.watch_until};
    try {
        request.program = compile::build(source, settings);
    } catch (const Cancelled&) {
        throw;
    } catch (const Error& error) {
        return {.scene = source.name, .findings = inspect::findings_of(error, inspect::Kind::compile, source.name)};
    }
    request.view = request.program->scene.view;
    for (const ViewOption& option : options.view) apply(request.view, option);
    request.moment.time = request.view.time.value_or(request.moment.time);
    if (options.on_read) options.on_read(request.program->scene, request.settings);

    inspect::Report report = examine_frame(request, how).report;
    const Shuffle shuffle = scene::shuffle_of(request.program->scene, settings);
    if (shuffle && report.statistics)
        report.shuffled = {.shuffle = shuffle, .failure = "it did not end within the time limit."};
    // The findings stand, even if the time runs out while their fixes are tried.
    try {
        try_fixes(request, how, report);
        if (report.shuffled) report.shuffled = shuffle_effect(request, how);
    } catch (const Cancelled&) {
        if (caller.stop_requested()) throw;
    }
    return report;
}

inspect::Finding out_of_time(std::chrono::duration<double> limit, bool compiled) {
    return {.kind = inspect::Kind::unsupported,
            .message = fmt::format("{} it took longer than the time limit of {:g} s.",
                                   compiled ? "Compiling and checking" : "Compiling", limit.count()),
            .fix = compiled ? "Raise --time-limit, or check it at a smaller size."
                            : "Look for a very large array with an initialiser, or raise --time-limit."};
}

}  // namespace

inspect::Report check_scene(const scene::Source& source, const scene::Settings& settings, const CheckOptions& options) {
    const Deadline deadline(options.stop, options.time_limit);
    CheckOptions bounded = options;
    bounded.stop = deadline.token();
    // Some of the time is left for what follows the watching.
    bounded.watch_until = std::chrono::steady_clock::now() + options.time_limit.value_or(usual_patience) * 4 / 5;
    bool compiled = false;
    bounded.on_read = [&](const scene::Scene& scene, const scene::Settings& with) {
        compiled = true;
        if (options.on_read) options.on_read(scene, with);
    };
    try {
        if (std::holds_alternative<std::monostate>(options.reference))
            return check_alone(source, settings, bounded, options.stop);
        if (const auto* ready = std::get_if<std::shared_ptr<const Solution>>(&options.reference))
            return grade(source, settings, **ready, bounded);
        return grade(source, settings, Solution(settings, bounded), bounded);
    } catch (const Cancelled&) {
        if (options.stop.stop_requested() || !options.time_limit) throw;
        return {.scene = source.name, .findings = {out_of_time(*options.time_limit, compiled)}};
    }
}

}  // namespace wf::check
