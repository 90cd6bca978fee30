#include "inspect/check.hpp"

#include "inspect/failures.hpp"
#include "inspect/grading.hpp"
#include "inspect/survey.hpp"

namespace wf::inspect {

Report check(const scene::Source& source, const scene::Settings& settings, const CheckOptions& options) {
    std::optional<Grader> grader;
    if (!std::holds_alternative<std::monostate>(options.reference)) grader.emplace(settings, options);

    Subject subject{.settings = settings, .moment = options.moment};
    SurveyOptions how{options.stop, options.instruction_limit};
    try {
        subject.program = compile::build(source, settings);
        // Grading surveys one program several times.
        if (grader) how.debug_program = subject.for_debugging().program;
    } catch (const Error& error) {
        return {.scene = source.name, .findings = findings_of(error, Kind::compile, source.name)};
    }
    if (options.on_read) options.on_read(subject.program->scene);
    subject.view = subject.program->scene.view;
    for (const ViewOption& option : options.view) apply(subject.view, option);
    if (grader) subject = grader->matched(subject);

    Report report = survey(subject, how).report;
    if (grader && report.statistics) grader->grade(subject, how, report);
    return report;
}

}  // namespace wf::inspect
