#include "check/grading/examination.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "check/frame.hpp"
#include "check/grading/comparison.hpp"

namespace wf::check {
namespace {

using inspect::Finding;
using inspect::Kind;

bool is_unwritten(const Finding& finding) { return finding.kind == Kind::unwritten; }

bool would_pass(const inspect::Report& report) { return report.verdict() == inspect::Verdict::pass; }

/// Whether the reference, too, leaves each of those elements unwritten.
bool shares_gaps(const inspect::WriteMap& reference, const inspect::ElementSet& gaps) {
    if (gaps.size() != reference.writers.size()) return false;
    for (std::size_t index = 0; index < gaps.size(); ++index)
        if (gaps[index] && reference.writers[index] != inspect::no_thread) return false;
    return true;
}

/// Whether the kernel is told how many pixels there are, as `n` in a sum of two vectors.
bool takes_count(const scene::Scene& scene) {
    return std::ranges::count(scene.launches[scene::main_launch_index(scene)].arguments, "width * height",
                              &scene::Binding::expression) > 0;
}

std::vector<Size> awkward_sizes(const scene::Scene& scene, Size usual) {
    // No larger than usual, so that a grid written as plain numbers still covers them.
    const auto within = [](int side, int limit) { return side <= limit ? side : std::max(1, (limit - 2) | 1); };
    const Size wide{within(131, usual.width), within(77, usual.height)};
    switch (scene.sizing) {
    case scene::Sizing::any: return {wide, {within(53, usual.width), within(101, usual.height)}};
    case scene::Sizing::square: return {{wide.height, wide.height}};
    case scene::Sizing::fixed: break;
    }
    return takes_count(scene) ? std::vector{wide} : std::vector<Size>();
}

class Examination {
  public:
    Examination(const play::FrameRequest& work, const Solution& solution, const CheckOptions& options)
        : work_(work),
          solution_(solution),
          tolerance_(options.tolerance),
          how_{options.stop, options.instruction_limit, options.watch_until} {}

    inspect::Report report() {
        report_ = examine_frame(work_, how_).report;
        if (!report_.statistics) return std::move(report_);
        judge_gaps();
        const bool had_error = report_.has_error();
        for (Finding& finding : compare_results(work_, solution_, solution_.size(), tolerance_, how_)) {
            if (finding.kind == Kind::mismatch && !finding.elements.empty() && had_error)
                finding.fix = "Mend the errors above first: they may be why.";
            add(std::move(finding));
        }
        if (solution_.has_picture()) try_awkward_sizes();
        if (solution_.has_scene() && !report_.is_sampled()) apply_goals();
        std::ranges::stable_sort(report_.findings, {}, &Finding::kind);
        return std::move(report_);
    }

  private:
    const scene::Scene& own() const { return work_.program->scene; }

    void add(Finding finding) {
        const bool counts = finding.severity() == Severity::error || finding.leaves_open();
        const auto same = [&](const Finding& it) {
            return it.kind == finding.kind && it.array == finding.array && it.severity() == finding.severity();
        };
        if (counts && std::ranges::none_of(report_.findings, same)) report_.findings.push_back(std::move(finding));
    }

    /// The work may leave unwritten just what the reference does, as a filter may its border.
    void judge_gaps() {
        if (!solution_.has_scene() || report_.find(Kind::unwritten) == nullptr) return;
        const auto sequence = record_watchable(solution_.frame_for(work_, solution_.size()), how_).sequence;
        const std::vector<std::string> ours = graded_arrays(own());
        const std::vector<std::string> theirs = graded_arrays(solution_.scene());
        std::erase_if(report_.findings, [&](const Finding& finding) {
            if (!is_unwritten(finding) || finding.elements.empty()) return false;
            const auto place = static_cast<std::size_t>(std::ranges::find(ours, finding.array) - ours.begin());
            const auto index = sequence->find_array(theirs[place < theirs.size() ? place : 0]);
            const inspect::WriteMap map = inspect::map_writes(*sequence, index.value(), how_.stop);
            const bool shared = map.pattern.writers > 0 && shares_gaps(map, finding.elements.begin()->second);
            gaps_meant_ = gaps_meant_ || shared;
            return shared;
        });
        for (Finding& finding : report_.findings)
            if (is_unwritten(finding)) finding.may_be_meant = false;
    }

    inspect::Report errors_at(play::FrameRequest request, Size size) const {
        request.settings.size = size;
        inspect::Report there = examine_frame(request, how_).report;
        if (gaps_meant_) std::erase_if(there.findings, is_unwritten);
        // Where nothing was left out at the usual size, what is left out here is not meant.
        for (Finding& finding : there.findings)
            if (is_unwritten(finding) && report_.find(Kind::unwritten) == nullptr) finding.may_be_meant = false;
        return there;
    }

    /// What is wrong at another size than the usual, unless the reference fails there as well.
    std::vector<Finding> findings_at(Size size) const {
        inspect::Report there = errors_at(work_, size);
        const bool comparable = solution_.has_scene() && (solution_.scene().sizing == scene::Sizing::any ||
                                                          solution_.scene().sizing == own().sizing);
        if (!comparable) return there.findings;
        play::FrameRequest resized = work_;
        resized.settings.size = size;
        // An exercise may be meant for whole blocks only, which its own solution shows by failing here too.
        try {
            if (would_pass(there)) there.findings = compare_results(resized, solution_, size, tolerance_, how_);
        } catch (const Cancelled&) {
            throw;
        } catch (const Error&) {
            return {};
        }
        if (!would_pass(there) && !would_pass(errors_at(solution_.frame_for(work_, size), size))) return {};
        return there.findings;
    }

    void try_awkward_sizes() {
        for (const Size size : awkward_sizes(own(), report_.launch.value().size.value())) {
            if (!would_pass(report_)) return;
            for (Finding& finding : findings_at(size)) {
                finding.message.insert(0, fmt::format("At a size of {}: ", to_string(size)));
                finding.elements.clear();
                finding.thread.reset();
                add(std::move(finding));
            }
        }
    }

    void apply_goals() {
        for (Goal goal : solution_.scene().goals) {
            goal.line = 0;
            const auto same = [&](const Goal& it) {
                return it.statistic == goal.statistic && it.at_most == goal.at_most && it.limit == goal.limit;
            };
            if (std::ranges::any_of(own().goals, same)) continue;
            if (auto finding = missed(goal, report_.statistics.value()))
                report_.findings.push_back(std::move(*finding));
        }
    }

    const play::FrameRequest& work_;
    const Solution& solution_;
    std::optional<Tolerance> tolerance_;
    inspect::InspectionOptions how_;
    inspect::Report report_;
    bool gaps_meant_ = false;  ///< The work and the reference both leave elements unwritten at the usual size.
};

}  // namespace

inspect::Report examine_against(const play::FrameRequest& work, const Solution& solution, const CheckOptions& options) {
    return Examination(work, solution, options).report();
}

}  // namespace wf::check
