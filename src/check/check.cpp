#include "check/check.hpp"

#include "check/fixes/try_fixes.hpp"
#include "check/frame.hpp"
#include "check/grading.hpp"
#include "check/report_text.hpp"
#include "core/text.hpp"
#include "inspect/explain/failures.hpp"

namespace wf::check {

inspect::Report check_scene(const scene::Source& source, const scene::Settings& settings, const CheckOptions& options) {
    std::optional<Grader> grader;
    if (!std::holds_alternative<std::monostate>(options.reference)) grader.emplace(settings, options);

    play::FrameRequest request{.settings = settings, .moment = options.moment};
    const inspect::InspectionOptions how{options.stop, options.instruction_limit};
    try {
        request.program = compile::build(source, settings);
    } catch (const Error& error) {
        return {.scene = source.name, .findings = inspect::findings_of(error, inspect::Kind::compile, source.name)};
    }
    request.view = request.program->scene.view;
    for (const ViewOption& option : options.view) apply(request.view, option);
    if (grader) request = grader->matched(request);
    if (options.on_read) options.on_read(request.program->scene, request.settings);

    // Read without the reference's arrays, correct work would be blamed for all that was guessed in their place.
    if (auto refusal = grader ? grader->refusal(request, how) : std::nullopt)
        return {.scene = source.name, .findings = {std::move(*refusal)}};
    inspect::Report report = examine_frame(request, how).report;
    try_fixes(request, how, report);
    if (grader && report.statistics) grader->grade(request, how, report);
    return report;
}

inspect::Report check_reference(const scene::Settings& settings, const CheckOptions& options) {
    const auto& source = std::get<scene::Source>(options.reference);
    const auto require_sound = [&](const inspect::Report& report) {
        if (report.has_error())
            throw BrokenReference(source.name,
                                  trim(to_text({.scene = report.scene, .findings = report.findings}, Graded::no)));
    };
    CheckOptions alone = options;
    alone.reference = {};
    inspect::Report report = check_scene(source, reference_settings(settings), alone);
    if (!report.statistics) require_sound(report);
    // Held to itself, it is also painted at the later times.
    CheckOptions graded = options;
    graded.on_read = {};
    require_sound(check_scene(source, reference_settings(settings), graded));
    return report;
}

}  // namespace wf::check
