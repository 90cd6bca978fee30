#include "inspect/check.hpp"

#include "core/text.hpp"
#include "inspect/failures.hpp"
#include "inspect/grading.hpp"
#include "inspect/report_text.hpp"
#include "inspect/survey.hpp"

namespace wf::inspect {

Report check(const scene::Source& source, const scene::Settings& settings, const CheckOptions& options) {
    std::optional<Grader> grader;
    if (!std::holds_alternative<std::monostate>(options.reference)) grader.emplace(settings, options);

    play::Subject subject{.settings = settings, .moment = options.moment};
    SurveyOptions how{options.stop, options.instruction_limit};
    try {
        subject.program = compile::build(source, settings);
        // Grading surveys one program several times.
        if (grader) how.debug_program = subject.for_debugging().program;
    } catch (const Error& error) {
        return {.scene = source.name, .findings = findings_of(error, Kind::compile, source.name)};
    }
    subject.view = subject.program->scene.view;
    for (const ViewOption& option : options.view) apply(subject.view, option);
    if (grader) subject = grader->matched(subject);
    if (options.on_read) options.on_read(subject.program->scene, subject.settings);

    Report report = survey(subject, how).report;
    if (grader && report.statistics) grader->grade(subject, how, report);
    return report;
}

Report check_reference(const scene::Settings& settings, const CheckOptions& options) {
    const auto& source = std::get<scene::Source>(options.reference);
    const auto require_sound = [&](const Report& report) {
        if (report.has_error())
            throw BrokenReference(source.name,
                                  trim(to_text({.scene = report.scene, .findings = report.findings}, Graded::no)));
    };
    CheckOptions alone = options;
    alone.reference = {};
    Report report = check(source, reference_settings(settings), alone);
    if (!report.statistics) require_sound(report);
    // Held to itself, it is also painted at the later times.
    CheckOptions graded = options;
    graded.on_read = {};
    require_sound(check(source, reference_settings(settings), graded));
    return report;
}

}  // namespace wf::inspect
