#include "check/fixes/try_fixes.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "check/fixes/launch_edits.hpp"
#include "check/frame.hpp"
#include "compile/program.hpp"
#include "core/text.hpp"
#include "scene/guesses.hpp"

namespace wf::check {
namespace {

using inspect::Finding;
using inspect::Kind;

/// Each trial is a whole check, so their number falls as the frame's work grows.
constexpr double most_trials = 8;
constexpr std::size_t most_sampled_trials = 2;
constexpr double instructions_for_trials = 4e9;

bool is_open_to_fixes(const Finding& finding) {
    return !finding.rests_on_guess() && !finding.may_be_meant &&
           (!finding.proposals.empty() || finding.basis.particular_launch);
}

const Finding* counterpart_in(const inspect::Report& report, const Finding& finding) {
    const auto found = std::ranges::find_if(report.findings, [&](const Finding& other) {
        return other.kind == finding.kind && other.array == finding.array;
    });
    return found == report.findings.end() ? nullptr : &*found;
}

bool is_cured(const Finding& finding, const inspect::Report& before, const inspect::Report& after) {
    if (!after.statistics || counterpart_in(after, finding) != nullptr) return false;
    // A launch that was refused has hidden whatever else is wrong.
    if (finding.kind == Kind::launch) return true;
    return std::ranges::all_of(after.findings, [&](const Finding& left) {
        const Finding* old = counterpart_in(before, left);
        if (left.kind == Kind::flat) return old != nullptr || before.has_error();
        // A run that was cut short did not get as far as seeing a border that is left alone.
        if (left.may_be_meant && !before.statistics) return true;
        return left.kind >= Kind::goal || (old != nullptr && left.count <= old->count);
    });
}

std::vector<inspect::EditedLine> edited_lines(std::string_view text, std::vector<Replacement> replacements) {
    const std::string edited = replaced(text, replacements);
    const std::vector<std::string_view> lines = split(edited, "\n");
    std::ranges::stable_sort(replacements, {}, &Replacement::begin);
    std::vector<inspect::EditedLine> changed;
    std::ptrdiff_t shift = 0;
    for (const Replacement& replacement : replacements) {
        // An added line comes with a line break at one end, which changes no other line.
        const auto code =
            static_cast<std::ptrdiff_t>(replacement.begin + replacement.text.find_first_not_of(" \t\r\n"));
        const auto number = static_cast<int>(std::count(edited.begin(), edited.begin() + code + shift, '\n')) + 1;
        if (changed.empty() || changed.back().number != number)
            changed.push_back({number, std::string(trim(lines.at(number - 1)))});
        shift += std::ssize(replacement.text) - static_cast<std::ptrdiff_t>(replacement.end - replacement.begin);
    }
    return changed;
}

bool overlap(const std::vector<Replacement>& some, const std::vector<Replacement>& others) {
    return std::ranges::any_of(some, [&](const Replacement& one) {
        return std::ranges::any_of(
            others, [&](const Replacement& other) { return one.begin <= other.end && other.begin <= one.end; });
    });
}

class FixTrials {
  public:
    FixTrials(const play::FrameRequest& request, const inspect::InspectionOptions& options,
              const inspect::Report& report)
        : request_(request),
          options_(options),
          before_(report),
          file_(SourceText{.text = request.program->scene.source.text}),
          plan_(scene::make_plan(request.program->scene, request.settings, scene::Limits::ignored)) {
        const Statistics work = report.statistics.value_or(Statistics());
        const double instructions = static_cast<double>(work.threads) * work.instructions_per_thread;
        allowed_ = static_cast<std::size_t>(std::min(most_trials, instructions_for_trials / (instructions + 1)));
        // The copies are watched as the original was, so that their counts can be compared.
        options_.watch_until = report.is_sampled() ? std::optional(std::chrono::steady_clock::now()) : std::nullopt;
        if (report.is_sampled()) allowed_ = most_sampled_trials;
    }

    void fix(Finding& finding) {
        const std::vector<inspect::Proposal> proposals = proposals_for(finding);
        for (const inspect::Proposal& proposal : proposals)
            if (cures(proposal.replacements, finding)) return adopt(proposal, proposal.replacements, finding);
        if (earlier_.empty()) return;
        for (const inspect::Proposal& proposal : proposals) {
            std::vector<Replacement> both = earlier_;
            both.insert(both.end(), proposal.replacements.begin(), proposal.replacements.end());
            if (overlap(earlier_, proposal.replacements) || !cures(both, finding)) continue;
            adopt(proposal, both, finding);
            finding.fix += " It works only together with another fix, which its edit includes.";
            return;
        }
    }

  private:
    /// With every change spelled out as replacements.
    std::vector<inspect::Proposal> proposals_for(const Finding& finding) const {
        std::vector<inspect::Proposal> proposals;
        if (finding.basis.particular_launch)
            for (const scene::Launch& launch : plan_.launches)
                if (auto swap = swapped_launch(file_, launch)) proposals.push_back(std::move(*swap));
        for (inspect::Proposal proposal : finding.proposals) {
            if (proposal.grid) {
                const auto launch = std::ranges::find(plan_.launches, proposal.grid->line, &scene::Launch::line);
                const std::vector<Replacement> grid = launch == plan_.launches.end()
                                                          ? std::vector<Replacement>()
                                                          : regrid(file_, launch->shape, *proposal.grid);
                if (grid.empty()) continue;
                proposal.replacements.insert(proposal.replacements.begin(), grid.begin(), grid.end());
            }
            proposals.push_back(std::move(proposal));
        }
        return proposals;
    }

    bool cures(const std::vector<Replacement>& replacements, const Finding& finding) {
        const std::string text = replaced(request_.program->scene.source.text, replacements);
        if (!tried_.contains(text) && tried_.size() < allowed_) tried_[text] = check_copy(text);
        const auto tried = tried_.find(text);
        return tried != tried_.end() && is_cured(finding, before_, tried->second);
    }

    /// An empty report if the copy cannot be trusted.
    inspect::Report check_copy(const std::string& text) const {
        const compile::Program& program = *request_.program;
        scene::Source source = program.scene.source;
        source.text = text;
        play::FrameRequest copy = request_;
        try {
            copy.program = compile::build(source, request_.settings, program.options);
        } catch (const SceneError&) {
            return {};
        }
        // Host code is not compiled. An edit that made it unreadable would get the default launch, and seem to work.
        if (scene::guesses(copy.program->scene, copy.settings).size() >
            scene::guesses(program.scene, copy.settings).size())
            return {};
        return examine_frame(copy, options_).report;
    }

    void adopt(const inspect::Proposal& proposal, const std::vector<Replacement>& replacements, Finding& finding) {
        finding.edit = {replacements, edited_lines(file_.text(), replacements)};
        if (!proposal.cause.empty()) finding.message.insert(0, proposal.cause + " ");
        if (!proposal.fix.empty()) finding.fix = proposal.fix;
        if (earlier_.empty()) earlier_ = replacements;
    }

    const play::FrameRequest& request_;
    inspect::InspectionOptions options_;
    const inspect::Report& before_;
    inspect::SourceFile file_;
    scene::Plan plan_;
    std::size_t allowed_ = 0;
    std::map<std::string, inspect::Report> tried_;  ///< By the copy's text.
    std::vector<Replacement> earlier_;              ///< The first edit that worked.
};

}  // namespace

bool may_have_fixes(const inspect::Report& report) {
    return report.launch && std::ranges::any_of(report.findings, is_open_to_fixes);
}

void try_fixes(const play::FrameRequest& request, const inspect::InspectionOptions& options, inspect::Report& report) {
    if (!may_have_fixes(report) || request.program->scene.kind == scene::Kind::formula) return;
    FixTrials trials(request, options, report);
    for (Finding& finding : report.findings)
        if (is_open_to_fixes(finding)) trials.fix(finding);
}

}  // namespace wf::check
