#include "check/grading/comparison.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <ranges>
#include <span>

#include "check/frame.hpp"
#include "check/grading/difference.hpp"
#include "check/grading/mismatch.hpp"

namespace wf::check {
namespace {

using inspect::Finding;

/// Runs of each kernel with other rounding, at the most.
constexpr std::uint32_t rounding_runs = 16;
/// Where more than this share of a result is forgiven, wrong work could pass too.
constexpr double most_forgiven = 0.1;

bool stops_short(const RunReport& run) {
    return std::ranges::any_of(run.faults, [](const Fault& fault) { return !fault.access; });
}

std::size_t count_of(const std::vector<Difference>& differences) {
    return std::transform_reduce(differences.begin(), differences.end(), std::size_t{0}, std::plus(),
                                 std::mem_fn(&Difference::count));
}

/// One work beside one solution, at one size.
class Comparison {
  public:
    Comparison(const play::FrameRequest& work, const Solution& solution, Size size,
               const std::optional<Tolerance>& tolerance, const inspect::InspectionOptions& options)
        : work_(work), solution_(solution), tolerance_(tolerance), options_(options) {
        if (solution.has_scene()) {
            reference_ = solution.frame_for(work, size);
            theirs_.emplace(reference_, options);
            reference_ = reference_.pinned_to(theirs_->layout());
            // The range that a picture gets by default depends on what it holds, so the same numbers could get other
            // colours.
            if (work.program->scene.kind == reference_.program->scene.kind) work_.view.range = reference_.view.range;
        }
        own_.emplace(work_, options);
        work_ = work_.pinned_to(own_->layout());
        const PixelFormat format = own_->layout().format;
        as_numbers_ =
            !work.program->scene.has_picture || (theirs_ && format.channels == 1 && format == theirs_->layout().format);
    }

    std::vector<Finding> findings() {
        for (const Time later : {Time(), Time(1, 2), Time(7, 4)}) {
            moments_.push_back({work_.moment.time + later, work_.moment.mouse});
            if (std::vector<Finding> found = compare_newest(); !found.empty()) return found;
            if (!theirs_ || !(changes(work_) || changes(reference_))) break;
        }
        return {};
    }

  private:
    static bool changes(const play::FrameRequest& request) {
        return request.program->scene.uses_time || request.program->scene.has_device_variables;
    }

    std::vector<Result> results_of(const UnwatchedRun& run) const {
        return as_numbers_ ? run.numbers() : std::vector{run.colours()};
    }

    /// What one level of colour stands for, which is as close as a picture need be. A board of zeros and ones has no
    /// such slack, nor has what is worked out from arrays and only shown as a picture.
    double level_of(const Result& expected) const {
        if (!as_numbers_) return 1;
        const auto is_data = [](const scene::BufferSpec& it) {
            return it.contents.kind != scene::Contents::Kind::zeros;
        };
        if (!expected.array.pixels || std::ranges::any_of(reference_.program->scene.buffers, is_data)) return 0;
        double largest = 0;
        for (std::size_t at = 0; at < expected.bytes.size(); at += expected.array.element.bytes)
            largest = std::fmax(largest, std::abs(load(expected.array.pixels->element, &expected.bytes[at])));
        const Range range = reference_.view.range.value_or(Range{});
        return std::min(std::abs(range.high - range.low), 8 * largest) / 255;
    }

    std::vector<Finding> errors_of_later_frame() const {
        play::FrameRequest then = work_;
        then.moment = moments_.back();
        std::vector<Finding> findings = examine_frame(then, options_).report.findings;
        for (Finding& finding : findings) {
            finding.message.insert(0, fmt::format("At {:g} s: ", then.moment.time.seconds()));
            finding.thread.reset();
        }
        return findings;
    }

    /// Returns whether the kernels still ran to their end, which a loop that waits for an exact value may not.
    bool forgive_by(const play::FrameRequest& request, std::uint32_t seed, const std::vector<Result>& usual,
                    std::vector<Difference>& differences) const {
        UnwatchedRun run(request, options_, seed);
        const bool remembers = request.program->scene.has_device_variables;
        for (const play::Moment& moment : std::span(moments_).last(remembers ? moments_.size() : 1)) run.paint(moment);
        if (stops_short(run.report())) return false;
        const std::vector<Result> moved = results_of(run);
        for (std::size_t index = 0; index < differences.size(); ++index)
            differences[index].forgive(usual[index], moved[index]);
        return true;
    }

    void forgive_rounding(const std::vector<Result>& actual, const std::vector<Result>& expected,
                          std::vector<Difference>& differences) const {
        constexpr std::size_t few = 8;
        bool by_reference = theirs_.has_value();
        bool by_work = true;
        for (std::uint32_t seed = 0; seed < rounding_runs && count_of(differences) > 0; ++seed) {
            const std::size_t before = count_of(differences);
            by_reference = by_reference && forgive_by(reference_, seed, expected, differences);
            by_work =
                by_work && count_of(differences) > 0 && forgive_by(work_, seed + rounding_runs, actual, differences);
            // At this rate, more runs would not explain the rest.
            if (count_of(differences) > few * (before - count_of(differences) + few)) return;
        }
    }

    Finding mismatch_of(const Result& actual, const Result& expected, inspect::ElementSet wrong) const {
        const bool later = moments_.size() > 1;
        Finding finding = describe_mismatch(
            actual, expected, wrong, actual.array.pixels || later ? std::optional(moments_.back().time) : std::nullopt);
        if (later && !work_.program->scene.uses_time && reference_.program->scene.uses_time)
            finding.fix = "The reference moves, but this scene never asks for the time: give it a float t.";
        const play::RecordedFrame frame = record_watchable({work_.program, work_.settings, work_.view}, options_);
        if (const auto index = frame.sequence->find_array(actual.array.name))
            finding.elements[*index] = std::move(wrong);
        return finding;
    }

    std::vector<Finding> compare_newest() {
        if (theirs_) {
            theirs_->paint(moments_.back());
            if (stops_short(theirs_->report()))
                throw BrokenReference(solution_.name(), to_string(theirs_->report().faults.front()));
        }
        own_->paint(moments_.back());
        if (moments_.size() > 1 && !own_->report().faults.empty()) return errors_of_later_frame();
        const std::vector<Result> actual = results_of(*own_);
        const std::vector<Result> expected =
            theirs_ ? results_of(*theirs_) : std::vector{solution_.picture(work_.view.flip)};
        if (expected.empty()) {
            const auto printed = compare_printed(own_->report().printed, theirs_->report().printed);
            return printed ? std::vector{*printed} : std::vector<Finding>();
        }
        if (actual[0].array.pixels && actual[0].array.shape != expected[0].array.shape) {
            const std::string wanted = to_string(view_size(expected[0].array));
            return {{.kind = inspect::Kind::mismatch,
                     .count = expected[0].array.count(),
                     .message = fmt::format("The picture is {}, but the reference is {}.",
                                            to_string(own_->layout().size), wanted),
                     .fix = fmt::format("Paint {} pixels.", wanted),
                     .of_picture = true}};
        }
        return judge(actual, expected);
    }

    std::vector<Finding> judge(const std::vector<Result>& actual, const std::vector<Result>& expected) const {
        std::vector<Difference> differences;
        differences.reserve(expected.size());
        for (std::size_t index = 0; index < expected.size(); ++index)
            differences.emplace_back(actual[index], expected[index], tolerance_, level_of(expected[index]));
        if (!tolerance_ || !tolerance_->is_exact()) forgive_rounding(actual, expected, differences);

        std::vector<Finding> findings;
        double forgiven = 0;
        for (std::size_t index = 0; index < expected.size(); ++index) {
            forgiven = std::max(forgiven, differences[index].share_forgiven_widely());
            if (differences[index].count() > 0)
                findings.push_back(mismatch_of(actual[index], expected[index], differences[index].elements()));
        }
        if (!findings.empty() || forgiven <= most_forgiven) return findings;
        return {{.kind = inspect::Kind::unsupported,
                 .message = fmt::format("{:.0f}% of the result differs from the reference's, but rounding alone moves "
                                        "it as far, so right cannot be told from wrong.",
                                        100 * forgiven),
                 .fix = "Grade it by eye, or with inputs that depend less on rounding."}};
    }

    play::FrameRequest work_;
    const Solution& solution_;
    std::optional<Tolerance> tolerance_;
    inspect::InspectionOptions options_;
    play::FrameRequest reference_;
    std::optional<UnwatchedRun> theirs_;  ///< Unset if the solution is only a picture.
    std::optional<UnwatchedRun> own_;
    bool as_numbers_ = false;
    std::vector<play::Moment> moments_;  ///< Those painted so far.
};

}  // namespace

std::vector<Finding> compare_results(const play::FrameRequest& work, const Solution& solution, Size size,
                                     const std::optional<Tolerance>& tolerance,
                                     const inspect::InspectionOptions& options) {
    return Comparison(work, solution, size, tolerance, options).findings();
}

bool has_same_arrays(const play::FrameRequest& work, const play::FrameRequest& reference,
                     const inspect::InspectionOptions& options) {
    // An array of the work's own that starts empty, as for partial sums, is its own business.
    const auto visible_arrays = [&](const play::FrameRequest& request) {
        std::vector<InitialArray> arrays = record_watchable(request, options).sequence->arrays;
        const std::vector<std::string> graded = graded_arrays(request.program->scene);
        for (InitialArray& array : arrays) array.output = std::ranges::count(graded, array.name) > 0;
        std::erase_if(arrays, [](const InitialArray& array) { return !array.output && array.contents.empty(); });
        return arrays;
    };
    return !work.program->scene.has_picture &&
           std::ranges::equal(visible_arrays(work), visible_arrays(reference),
                              [](const InitialArray& one, const InitialArray& other) {
                                  return one.element == other.element && one.count() == other.count() &&
                                         one.output == other.output && one.contents == other.contents;
                              });
}

}  // namespace wf::check
