#include "check/grading/grading.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "check/frame.hpp"
#include "check/grading/comparison.hpp"
#include "check/grading/examination.hpp"
#include "check/grading/own_work.hpp"
#include "check/report_text.hpp"
#include "inspect/explain/failures.hpp"
#include "reader/reference/unlike_reference.hpp"
#include "scene/guesses.hpp"
#include "scene/unreadable_source.hpp"

namespace wf::check {
namespace {

using About = scene::Note::About;
using inspect::Finding;
using inspect::Kind;
using inspect::Report;
using inspect::Verdict;

/// The report on a submission that cannot be built. If not even its text can be read, nothing is known to be wrong.
Report unbuilt(const scene::Source& source, const Error& error) {
    Report report{.scene = source.name, .findings = inspect::findings_of(error, Kind::compile, source.name)};
    if (dynamic_cast<const scene::UnreadableSource*>(&error) != nullptr)
        for (Finding& finding : report.findings) finding.kind = Kind::unsupported;
    return report;
}

/// Puts the reason first, and leaves the other findings for whoever grades it by eye.
void leave_ungraded(Report& report, std::string reason, std::string fix, int line = 0) {
    report.findings.insert(
        report.findings.begin(),
        {.kind = Kind::unsupported, .line = line, .message = std::move(reason), .fix = std::move(fix)});
}

std::string settling_fix(const scene::Note& guess) {
    const std::string option = scene::settling_option(guess);
    return option.empty() ? "Grade it by eye." : fmt::format("Settle it with `{}`.", option);
}

/// The right result under a guessed launch or shape shows that the guess was right. A guessed value or kernel may be
/// right by luck.
bool could_pass_wrong_work(const scene::Note& guess, const scene::Scene& scene) {
    return guess.about == About::kernel || guess.about == About::variable ||
           (guess.about == About::value && std::ranges::count(scene.controls, guess.name, &scene::Control::name) > 0);
}

/// The first guess about the work on which the report's verdict rests.
std::optional<scene::Note> deciding_guess(const play::FrameRequest& work, const Report& report) {
    const scene::Scene& scene = work.program->scene;
    for (const scene::Note& guess : scene::guesses(scene, work.settings)) {
        if (guess.about == About::header || guess.about == About::formula || guess.about == About::flip) continue;
        if (report.verdict() != Verdict::pass || could_pass_wrong_work(guess, scene)) return guess;
    }
    return std::nullopt;
}

/// Whether one launch hands an array on to a later one.
bool has_stages(const scene::Scene& scene) {
    std::vector<std::string> written;
    for (const scene::LaunchSpec& launch : scene.launches) {
        for (const scene::Binding& argument : launch.arguments)
            if (argument.is_pointer() && !argument.written && std::ranges::count(written, argument.buffer) > 0)
                return true;
        for (const scene::Binding& argument : launch.arguments)
            if (argument.written) written.push_back(argument.buffer);
    }
    return false;
}

/// Whether the file itself, with nothing left to a trial or a guess, asks for other launches or roles than it got.
bool says_otherwise(const play::FrameRequest& own, const play::FrameRequest& bound) {
    const auto is_open = [](const scene::Note& note) {
        return note.is_uncertain() && note.about != About::format && note.about != About::buffer &&
               note.about != About::grid;
    };
    if (std::ranges::any_of(scene::standing_notes(own.program->scene, own.settings), is_open)) return false;
    const auto same = [](const scene::Launch& one, const scene::Launch& other) {
        return one == other &&
               std::ranges::equal(one.arguments, other.arguments, {}, &scene::Binding::role, &scene::Binding::role);
    };
    const auto launches_of = [](const play::FrameRequest& request) {
        return scene::make_plan(request.program->scene, request.settings, scene::Limits::ignored).launches;
    };
    return !std::ranges::equal(launches_of(own), launches_of(bound), same);
}

/// Of all its arrays but the picture.
std::size_t array_bytes(const play::FrameRequest& request) try {
    std::size_t bytes = 0;
    for (const Array& array : scene::make_plan(request.program->scene, request.settings).arrays) bytes += array.bytes();
    return bytes;
} catch (const SceneError&) {
    return 0;  // Examining it gives the cause.
}

/// One submission on its way to a grade.
class Grading {
  public:
    Grading(const scene::Source& source, scene::Settings settings, const Solution& solution,
            const CheckOptions& options)
        : source_(source), settings_(std::move(settings)), solution_(solution), options_(options) {
        settings_.search_folder = !options.own_folder.empty();
        settings_.values.insert(solution.settings().values.begin(), solution.settings().values.end());
    }

    Report report() {
        std::optional<play::FrameRequest> work;
        std::optional<reader::UnlikeReference> unlike;
        try {
            try {
                work = build(solution_.model());
            } catch (const reader::UnlikeReference& why) {
                unlike = why;
                work = build(nullptr);
            }
        } catch (const Cancelled&) {
            throw;
        } catch (const Error& error) {
            return unbuilt(source_, error);
        }
        if (auto borrowed = find_borrowed_caller(work->program->scene, solution_, options_))
            return {.scene = source_.name, .findings = {std::move(*borrowed)}};
        if (options_.on_read) options_.on_read(work->program->scene, work->settings);
        Report report = examine(*work);
        const bool bound = work->settings.reference && work->program->scene.kind == scene::Kind::kernel;
        if (bound && report.verdict() != Verdict::pass) reconsider(*work, report);
        if (unlike && report.verdict() == Verdict::ungraded) {
            const Diagnostic& why = unlike->diagnostics().front();
            Finding& reason =
                *std::ranges::find_if(report.findings, [&](auto& it) { return &it == report.decisive(); });
            reason.message = why.message + " " + reason.message;
            reason.fix = why.fix;
        }
        std::optional<scene::Note> guess;
        if (!bound && report.verdict() == Verdict::fail && report.decisive()->kind == Kind::mismatch)
            guess = solution_.layout_guess();
        if (!solution_.guesses().empty()) guess = solution_.guesses().front();
        if (guess) leave_ungraded(report, "The reference rests on a guess. " + guess->text, settling_fix(*guess));
        return report;
    }

  private:
    play::FrameRequest build(std::shared_ptr<const scene::Scene> model) const {
        play::FrameRequest work{.settings = settings_, .moment = options_.moment};
        if (!model) work.settings.arguments = solution_.settings().arguments;
        work.settings.reference = std::move(model);
        work.program = compile::build(source_, work.settings);
        work.view = work.program->scene.view;
        for (const ViewOption& option : options_.view) apply(work.view, option);
        return solution_.matched(std::move(work));
    }

    /// Why the two cannot be compared, if they cannot.
    std::optional<Finding> obstacle(const play::FrameRequest& work) const {
        const scene::Scene& scene = work.program->scene;
        // Filling and copying gigabytes would outlast the time limit, which only stops compiles and kernels.
        constexpr std::size_t most_more_bytes = std::size_t{256} << 20U;
        if (array_bytes(work) >
            most_more_bytes + (solution_.has_scene() ? array_bytes(solution_.frame_for(work, solution_.size())) : 0)) {
            return Finding{.kind = Kind::unsupported,
                           .message = "Its arrays take over 256 MB more than the reference's, which is the limit.",
                           .fix = "Give its arrays the sizes of the task."};
        }
        if (solution_.has_scene() && solution_.scene().uses_image && work.settings.image.empty() &&
            !scene.image.empty()) {
            return Finding{.kind = Kind::unsupported,
                           .message = "It names an input image of its own, so the two results cannot be compared.",
                           .fix = "Give everyone the same with `--image FILE`."};
        }
        if (solution_.has_picture()) {
            if (scene.has_picture) return std::nullopt;
            return Finding{.kind = Kind::mismatch,
                           .message = "The reference is a picture, but this scene has none.",
                           .fix = "Give the kernel a pointer to paint through, such as uchar4* out.",
                           .of_picture = true};
        }
        try {
            if ((work.settings.reference && !scene.has_picture) ||
                has_same_arrays(work, solution_.frame_for(work, solution_.size()),
                                {options_.stop, options_.instruction_limit}))
                return std::nullopt;
        } catch (const SceneError&) {
            if (!scene.has_picture) return std::nullopt;  // Examining it gives the cause.
        }
        return Finding{.kind = Kind::unsupported,
                       .message = "It does not state the same arrays as the reference, so the two cannot be compared.",
                       .fix = "Give it a kernel with the reference's parameters."};
    }

    Report examine(const play::FrameRequest& work) const {
        const std::optional<Finding> refusal = obstacle(work);
        Report report = refusal ? Report{.scene = source_.name, .findings = {*refusal}}
                                : examine_against(work, solution_, options_);
        if (options_.binding == Binding::own || report.find(Kind::unsupported) != nullptr) return report;
        if (const auto guess = deciding_guess(work, report))
            leave_ungraded(report, "The verdict would rest on a guess. " + guess->text, settling_fix(*guess),
                           guess->line);
        return report;
    }

    /// Work that fails as the reference is launched may be right as its own file launches it.
    void reconsider(const play::FrameRequest& bound, Report& report) const {
        try {
            const play::FrameRequest own = build(nullptr);
            const bool staged = own.program->scene.launches.size() > bound.program->scene.launches.size() &&
                                has_stages(own.program->scene);
            if (says_otherwise(own, bound)) {
                Report other = examine(own);
                if (other.verdict() == Verdict::pass || (staged && other.verdict() == Verdict::fail)) {
                    report = std::move(other);
                    return;
                }
            }
            if (staged && report.verdict() == Verdict::fail)
                leave_ungraded(report,
                               "It works in more launches than the reference, and cannot be given the reference's "
                               "arrays for all of them.",
                               "Copy the reference's @buffer and @set lines into it, and give each launch an @launch.");
        } catch (const SceneError&) {
            return;  // A kernel that leaves all else to the reference need not be a scene by itself.
        }
    }

    const scene::Source& source_;
    scene::Settings settings_;
    const Solution& solution_;
    const CheckOptions& options_;
};

}  // namespace

Report grade(const scene::Source& source, const scene::Settings& settings, const Solution& solution,
             const CheckOptions& options) {
    if (auto borrowed = find_borrowed_work(source, solution, options))
        return {.scene = source.name, .findings = {std::move(*borrowed)}};
    return Grading(source, settings, solution, options).report();
}

Report check_solution(const Solution& solution, const CheckOptions& options) {
    const play::FrameRequest frame = solution.frame_for({.moment = options.moment}, solution.size());
    if (options.on_read) options.on_read(solution.scene(), frame.settings);
    const inspect::InspectionOptions how{options.stop, options.instruction_limit};
    Report alone = examine_frame(frame, how).report;
    Report faults{.scene = alone.scene, .findings = alone.findings};
    const auto is_gap = [&](const Finding& finding) {
        const auto whole = [&](const auto& set) { return set.second.size() == finding.count; };
        return finding.kind == Kind::unwritten && std::ranges::none_of(finding.elements, whole);
    };
    std::erase_if(faults.findings, is_gap);
    // Held to itself, it is also run at the later times.
    if (faults.verdict() == Verdict::pass)
        faults.findings = compare_results(frame, solution, solution.size(), options.tolerance, how);
    // Its guesses leave everyone ungraded, with the reason in each row.
    if (faults.verdict() != Verdict::pass && (faults.has_error() || solution.guesses().empty()))
        throw BrokenReference(solution.name(), trim(to_text(faults, Graded::no)));
    return alone;
}

}  // namespace wf::check
