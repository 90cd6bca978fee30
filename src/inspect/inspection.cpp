#include "inspect/inspection.hpp"

#include <algorithm>
#include <future>

#include "check/assumptions.hpp"
#include "check/motion.hpp"
#include "inspect/explain/evidence.hpp"
#include "inspect/explain/failures.hpp"
#include "inspect/explain/not_finite.hpp"
#include "inspect/probes/cost_probe.hpp"
#include "inspect/probes/divergence_probe.hpp"
#include "inspect/probes/quotient_probe.hpp"
#include "inspect/probes/write_probe.hpp"
#include "inspect/run/observed_run.hpp"
#include "play/offscreen_player.hpp"

namespace wf::inspect {
namespace {

/// The optimiser may delete an endless loop that has no effect, and watching one for the full limit takes minutes.
/// A `-G` block that runs this many times longer than any optimised one is watched no further.
constexpr std::uint64_t debug_slowdown = 200;
constexpr std::uint64_t least_debug_limit = 10'000'000;

/// Runs one block, and looks at nothing.
class BlockChoice final : public Probe {
  public:
    explicit BlockChoice(Dim3 block) : block_(block) {}

  private:
    sim::Interest begin() override { return {.only_block = block_}; }

    Dim3 block_;
};

const Fault* timeout_in(const RunReport& run) {
    const auto found = std::ranges::find(run.faults, Fault::Kind::timeout, &Fault::kind);
    return found == run.faults.end() ? nullptr : &*found;
}

bool has_several_loops(const SourceFile& source) {
    return std::ranges::count_if(source.tokens(), [](const Token& token) { return token.is_any({"for", "while"}); }) >
           1;
}

/// The optimiser has removed what is read and never used.
bool uses_y(std::string_view optimised_ptx) {
    return optimised_ptx.find("%tid.y") != std::string_view::npos ||
           optimised_ptx.find("%ctaid.y") != std::string_view::npos;
}

class Inspector {
  public:
    Inspector(const play::FrameRequest& request, const InspectionOptions& options, Inspection& result)
        : request_(request), options_(options), listing_(request.program->scene), result_(result) {}

    void run() {
        const scene::Scene& scene = request_.program->scene;
        const scene::Plan wanted = scene::make_plan(scene, request_.settings, scene::Limits::ignored);
        result_.report.launch = {wanted.size, wanted.main_launch().shape};
        const scene::Plan plan = scene::make_plan(scene, request_.settings);
        check_watchable(plan);
        numbering_ = Numbering(plan);
        auto debug_program = std::async(std::launch::async, [this, request = request_] {
            return options_.debug_program ? options_.debug_program : request.for_debugging().program;
        });

        const std::unique_ptr<Executor> executor =
            sim::make_executor({.instruction_limit = options_.instruction_limit});
        play::OffscreenPlayer canvas(*executor, request_.program, play::Heights::keep);
        request_ = request_.pinned_to(canvas.configure(request_.settings, request_.view, options_.stop));
        const Frame& frame = canvas.paint(request_.moment, options_.stop);
        play::FrameRequest debug = request_;
        if (ends_early(canvas.report())) {
            const Fault* timeout = timeout_in(canvas.report());
            if (timeout == nullptr || !has_several_loops(listing_.scene_file())) return;
            // The optimiser merges nested loops, so only the `-G` program can say which of them is endless.
            debug.program = debug_program.get();
            const RunReport again = run_block(debug, timeout->block, options_.instruction_limit / 4);
            if (timeout_in(again) != nullptr) ends_early(again);
            return;
        }

        const std::uint64_t longest_block = measure();
        debug.program = debug_program.get();
        const sim::Options limited{.instruction_limit = std::max(least_debug_limit, debug_slowdown * longest_block)};
        if (!examine(debug, limited, plan, frame) || result_.writes->pattern.writers == 0) return;
        // Where threads contend, what flickers between runs on several cores would pass for motion.
        const bool contended =
            result_.report.find(Kind::overwritten) != nullptr || result_.report.find(Kind::race) != nullptr;
        const std::unique_ptr<Executor> steady =
            sim::make_executor({.threads = contended ? 1 : 0, .instruction_limit = options_.instruction_limit});
        if (auto still = find_still(request_, listing_, *steady, options_.stop))
            result_.report.findings.push_back(std::move(*still));
    }

  private:
    /// Whether threads were cut short, so that what they left undone says nothing.
    bool ends_early(const RunReport& run) {
        result_.report.findings = findings_of(run, listing_.scene_file(), numbering_);
        return !result_.report.findings.empty();
    }

    RunReport run_block(const play::FrameRequest& debug, Dim3 block, std::uint64_t instruction_limit) const {
        BlockChoice choice(block);
        return ObservedRun(debug, options_.stop, {.instruction_limit = instruction_limit}).watch({&choice});
    }

    /// The optimiser also turns a long loop that does end into a sum, and that is no mistake.
    void excuse_finite_loop(const play::FrameRequest& debug, const Fault& timeout) {
        if (timeout_in(run_block(debug, timeout.block, options_.instruction_limit)) != nullptr) return;
        Finding& finding = *std::ranges::find(result_.report.findings, Kind::timeout, &Finding::kind);
        finding = {.kind = Kind::unsupported,
                   .line = finding.line,
                   .message = "This loop ends, but it has too many rounds to be watched. The optimiser removes it.",
                   .fix = "This need not be a mistake. Give it fewer rounds to have the rest checked."};
    }

    std::uint64_t measure() {
        ObservedRun observed(request_, options_.stop, {.instruction_limit = 4 * options_.instruction_limit});
        CostProbe costs(observed.numbering(), result_.costs, statistics_);
        observed.watch({&costs});
        return costs.longest_block();
    }

    bool examine(const play::FrameRequest& debug, const sim::Options& limited, const scene::Plan& plan,
                 const Frame& frame) {
        ObservedRun observed(debug, options_.stop, limited);
        WriteProbe writes(observed.layout(), observed.numbering());
        DivergenceProbe divergence(listing_, observed.numbering(), result_.costs);
        AccessProbe accesses;
        RaceProbe races;
        BarrierProbe barriers;
        QuotientProbe quotients(listing_);
        FlowProbe flow(listing_);
        // These probes need the blocks in order, so the only way to use a second core is a second run.
        auto lines = std::async(std::launch::async,
                                [&] { ObservedRun(debug, options_.stop, limited).watch({&divergence, &flow}); });
        const RunReport run = observed.watch({&writes, &accesses, &races, &barriers, &quotients});
        lines.get();
        if (ends_early(run)) {
            if (const Fault* timeout = timeout_in(run)) excuse_finite_loop(debug, *timeout);
            return false;
        }

        result_.writes = std::make_shared<const WriteMap>(writes.take());
        statistics_.divergent_warps =
            statistics_.warps - static_cast<std::uint64_t>(std::ranges::count(result_.costs.warp_splits, 0U));
        result_.report.statistics = statistics_;
        const Evidence evidence{request_.program->scene,
                                plan,
                                listing_,
                                *result_.writes,
                                request_.program->warnings,
                                result_.costs.lines,
                                statistics_.global_loads > 0,
                                uses_y(request_.program->ptx),
                                accesses.take(),
                                races.take(),
                                barriers.take(),
                                flow.take()};
        std::vector<Finding>& findings = result_.report.findings;
        explain_indexing(evidence, findings);
        explain_ordering(evidence, findings);
        explain_wrapping(evidence, findings);
        // In a launch that is wrong, a long index may get no further than a coordinate does.
        if (auto finding = quotients.finding(); finding && !result_.report.has_error())
            findings.push_back(std::move(*finding));
        // The compiler makes a NaN of an unset float, which is no second mistake.
        if (result_.report.find(Kind::uninitialised) != nullptr) return true;
        if (auto finding = find_not_finite(evidence, frame, observed)) findings.push_back(std::move(*finding));
        return true;
    }

    play::FrameRequest request_;
    const InspectionOptions& options_;
    Listing listing_;
    Numbering numbering_;
    Inspection& result_;
    Statistics statistics_;
};

}  // namespace

Inspection examine(const play::FrameRequest& request, const InspectionOptions& options) {
    const scene::Scene& scene = request.program->scene;
    Inspection result{.report = {.scene = scene.source.name}};
    std::vector<Finding>& findings = result.report.findings;
    try {
        Inspector(request, options, result).run();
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
    for (Finding& finding : findings) add_assumptions(request, finding);
    // A formula's lines are those of code that its author never sees.
    if (scene.source.is_formula)
        for (Finding& finding : findings) finding.line = finding.fix_line = 0;
    return result;
}

}  // namespace wf::inspect
