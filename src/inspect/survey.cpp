#include "inspect/survey.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <future>

#include "inspect/cost_probe.hpp"
#include "inspect/divergence_probe.hpp"
#include "inspect/evidence.hpp"
#include "inspect/failures.hpp"
#include "inspect/motion.hpp"
#include "inspect/not_finite.hpp"
#include "inspect/stage.hpp"
#include "inspect/write_probe.hpp"
#include "play/canvas.hpp"

namespace wf::inspect {
namespace {

/// The optimiser may delete an endless loop that has no effect, and watching one for the full limit takes minutes.
/// A `-G` block that runs this many times longer than any optimised one is taken to be in such a loop.
constexpr std::uint64_t debug_slowdown = 200;
constexpr std::uint64_t least_debug_limit = 10'000'000;

bool rests_on_launch(Kind kind) { return kind >= Kind::row_stride && kind <= Kind::unwritten; }

/// The guesses that the user has not overruled, and that can bear on the finding.
std::vector<std::string> guesses_behind(const Finding& finding, const Subject& subject) {
    const scene::Scene& scene = subject.program->scene;
    const auto names = [](std::string_view text, const std::string& name) {
        return text.find("'" + name + "'") != std::string_view::npos;
    };
    std::vector<std::string> guesses;
    for (const scene::Note& note : scene.notes) {
        if (!note.assumed || scene.kind != scene::Kind::kernel) continue;
        const auto control =
            std::ranges::find_if(scene.controls, [&](const scene::Control& any) { return names(note.text, any.name); });
        const auto buffer = std::ranges::find_if(
            scene.buffers, [&](const scene::BufferSpec& any) { return names(note.text, any.name); });
        bool bears = rests_on_launch(finding.kind) && !note.text.starts_with("The header");
        if (control != scene.controls.end())
            bears = !subject.settings.values.contains(control->name);
        else if (buffer != scene.buffers.end())
            bears = finding.kind == Kind::out_of_bounds && names(finding.message, buffer->name);
        else if (subject.settings.size && scene.size_assumed && note.text.find("size") != std::string::npos)
            bears = false;
        if (bears) guesses.push_back(note.text);
    }
    return guesses;
}

void add_assumptions(const Subject& subject, std::vector<Finding>& findings) {
    for (Finding& finding : findings) {
        const std::vector<std::string> guesses = guesses_behind(finding, subject);
        if (guesses.empty() || finding.kind == Kind::compile || finding.kind == Kind::unsupported) continue;
        finding.assumption = fmt::format("This rests on what was assumed. {}", fmt::join(guesses, " "));
        finding.message += " " + finding.assumption;
    }
}

class Surveyor {
  public:
    Surveyor(const Subject& subject, const SurveyOptions& options, Survey& result)
        : subject_(subject), options_(options), listing_(subject.program->scene), result_(result) {}

    void run() {
        const scene::Scene& scene = subject_.program->scene;
        const scene::Plan wanted = scene::make_plan(scene, subject_.settings, scene::Limits::ignored);
        result_.report.launch = {wanted.size, wanted.painter().shape};
        const scene::Plan plan = scene::make_plan(scene, subject_.settings);
        check_watchable(plan);
        auto debug_program = std::async(std::launch::async, [this, subject = subject_] {
            return options_.debug_program ? options_.debug_program : subject.for_debugging().program;
        });

        const std::unique_ptr<Executor> executor =
            sim::make_executor({.instruction_limit = options_.instruction_limit});
        play::Canvas canvas(*executor, subject_.program, play::Heights::keep);
        subject_ = subject_.pinned_to(canvas.configure(subject_.settings, subject_.view, options_.stop));
        const Frame& frame = canvas.paint(subject_.moment, options_.stop);
        if (ends_early(canvas.report())) return;

        const std::uint64_t longest_block = measure();
        Subject debug = subject_;
        debug.program = debug_program.get();
        const sim::Options limited{.instruction_limit = std::max(least_debug_limit, debug_slowdown * longest_block)};
        if (!examine(debug, limited, plan, frame) || result_.writes->painting.writers == 0) return;
        // Where threads contend, what flickers between runs on several cores would pass for motion.
        const bool contended =
            result_.report.find(Kind::overwritten) != nullptr || result_.report.find(Kind::race) != nullptr;
        const std::unique_ptr<Executor> steady =
            sim::make_executor({.threads = contended ? 1 : 0, .instruction_limit = options_.instruction_limit});
        if (auto still = find_still(subject_, listing_, *steady, options_.stop))
            result_.report.findings.push_back(std::move(*still));
    }

  private:
    /// Whether threads were cut short, so that what they left undone says nothing.
    bool ends_early(const RunReport& run) {
        result_.report.findings = findings_of(run, listing_.scene_file());
        return !result_.report.findings.empty();
    }

    std::uint64_t measure() {
        Stage stage(subject_, options_.stop, {.instruction_limit = 4 * options_.instruction_limit});
        CostProbe costs(stage.numbering(), result_.costs, statistics_);
        stage.watch({&costs});
        return costs.longest_block();
    }

    bool examine(const Subject& debug, const sim::Options& limited, const scene::Plan& plan, const Frame& frame) {
        Stage stage(debug, options_.stop, limited);
        WriteProbe writes(stage.layout(), stage.numbering());
        DivergenceProbe divergence(listing_, stage.numbering(), result_.costs);
        AccessProbe accesses;
        RaceProbe races;
        BarrierProbe barriers;
        FlowProbe flow(listing_);
        // These probes need the blocks in order, so the only way to use a second core is a second run.
        auto lines =
            std::async(std::launch::async, [&] { Stage(debug, options_.stop, limited).watch({&divergence, &flow}); });
        const RunReport run = stage.watch({&writes, &accesses, &races, &barriers});
        lines.get();
        if (ends_early(run)) return false;

        result_.writes = std::make_shared<const WriteMap>(writes.take());
        statistics_.divergent_warps =
            statistics_.warps - static_cast<std::uint64_t>(std::ranges::count(result_.costs.warp_splits, 0U));
        result_.report.statistics = statistics_;
        const Evidence evidence{subject_.program->scene,
                                plan,
                                listing_,
                                *result_.writes,
                                subject_.program->warnings,
                                result_.costs.lines,
                                statistics_.global_loads > 0,
                                accesses.take(),
                                races.take(),
                                barriers.take(),
                                flow.take()};
        std::vector<Finding>& findings = result_.report.findings;
        explain_indexing(evidence, findings);
        explain_ordering(evidence, findings);
        explain_wrapping(evidence, findings);
        // The compiler makes a NaN of an unset float, which is no second mistake.
        if (result_.report.find(Kind::uninitialised) != nullptr) return true;
        if (auto finding = find_not_finite(evidence, frame, stage)) findings.push_back(std::move(*finding));
        return true;
    }

    Subject subject_;
    const SurveyOptions& options_;
    Listing listing_;
    Survey& result_;
    Statistics statistics_;
};

}  // namespace

Survey survey(const Subject& subject, const SurveyOptions& options) {
    const scene::Scene& scene = subject.program->scene;
    Survey result{.report = {.scene = scene.source.name}};
    std::vector<Finding>& findings = result.report.findings;
    try {
        Surveyor(subject, options, result).run();
    } catch (const Cancelled&) {
        throw;
    } catch (const std::bad_alloc&) {
        findings = {{.kind = Kind::unsupported,
                     .message = "There is not enough memory to watch this frame.",
                     .fix = "Check it at a smaller size."}};
    } catch (const Error& error) {
        findings = findings_of(error, Kind::launch, scene.source.name);
    }
    std::ranges::stable_sort(findings, {}, &Finding::kind);
    add_assumptions(subject, findings);
    // A formula's lines are those of code that its author never sees.
    if (scene.source.is_formula)
        for (Finding& finding : findings) finding.line = finding.fix_line = 0;
    return result;
}

}  // namespace wf::inspect
