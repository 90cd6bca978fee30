#include "check/grading.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "check/assumptions.hpp"
#include "check/compare_arrays.hpp"
#include "inspect/explain/failures.hpp"
#include "play/offscreen_player.hpp"

namespace wf::check {
namespace {

void drop_unwritten(inspect::Report& report) {
    std::erase_if(report.findings,
                  [](const inspect::Finding& finding) { return finding.kind == inspect::Kind::unwritten; });
}

/// Whether the reference, too, leaves each of those pixels unwritten.
bool shares_gaps(const inspect::WriteMap& reference, const inspect::ElementSet& gaps) {
    if (gaps.size() != reference.writers.size()) return false;
    for (std::size_t index = 0; index < gaps.size(); ++index)
        if (gaps[index] && reference.writers[index] != inspect::no_thread) return false;
    return true;
}

/// Paints a request's pictures, unwatched.
class UnwatchedRun {
  public:
    UnwatchedRun(const play::FrameRequest& request, const inspect::InspectionOptions& options)
        : executor_(sim::make_executor({.instruction_limit = options.instruction_limit})),
          offscreen_(*executor_, request.program),
          view_(request.view),
          stop_(options.stop) {
        offscreen_.configure(request.settings, view_, stop_);
    }

    /// The range that a picture gets by default depends on what it holds, so the same numbers could get other colours.
    void colour_like(const UnwatchedRun& other) {
        const Layout& theirs = other.offscreen_.player().layout();
        if (!view_.range && offscreen_.player().layout().format == theirs.format) view_.range = theirs.range;
    }

    Image paint(const play::Moment& moment) { return to_image(offscreen_.paint(moment, stop_), view_); }
    const RunReport& report() const { return offscreen_.report(); }

  private:
    std::unique_ptr<Executor> executor_;
    play::OffscreenPlayer offscreen_;
    View view_;
    std::stop_token stop_;
};

std::string colour_text(Rgba colour) { return fmt::format("({}, {}, {})", colour.r, colour.g, colour.b); }

bool differ(Rgba left, Rgba right) {
    return std::max({std::abs(left.r - right.r), std::abs(left.g - right.g), std::abs(left.b - right.b)}) > 1;
}

/// Tries the usual ways of getting a picture right but for its arrangement.
std::string mismatch_fix(const Image& actual, const Image& expected) {
    const auto [width, height] = actual.size;
    const auto matches = [&](auto&& colour_at) {
        for (int y = 0; y < height; ++y)
            for (int x = 0; x < width; ++x)
                if (differ(colour_at(x, y), expected.at(x, y))) return false;
        return true;
    };
    if (matches([&](int x, int y) { return actual.at(x, height - 1 - y); }))
        return "The picture is upside down: row 0 is the top one.";
    if (matches([&](int x, int y) { return actual.at(width - 1 - x, y); }))
        return "The picture is mirrored: column 0 is the left one.";
    if (width == height && matches([&](int x, int y) { return actual.at(y, x); })) return "x and y are swapped.";
    if (matches([&](int x, int y) { return Rgba{actual.at(x, y).b, actual.at(x, y).g, actual.at(x, y).r}; }))
        return "Red and blue are swapped: red comes first.";
    return "Work that pixel's colour out by hand, and compare each step with the kernel's.";
}

std::optional<inspect::Finding> find_mismatch(const Image& actual, const Image& expected, std::size_t picture,
                                              Time time, bool flipped) {
    if (actual.size != expected.size)
        return inspect::Finding{.kind = inspect::Kind::mismatch,
                                .count = expected.size.area(),
                                .message = fmt::format("The picture is {}, but the reference is {}.",
                                                       to_string(actual.size), to_string(expected.size)),
                                .fix = fmt::format("Paint {} pixels.", to_string(expected.size)),
                                .of_picture = true};
    inspect::Finding finding{.kind = inspect::Kind::mismatch, .of_picture = true};
    inspect::ElementSet pixels(actual.size.area());
    for (int y = 0; y < actual.size.height; ++y) {
        const int shown = flipped ? actual.size.height - 1 - y : y;
        for (int x = 0; x < actual.size.width; ++x) {
            if (!differ(actual.at(x, shown), expected.at(x, shown))) continue;
            pixels[static_cast<std::size_t>(y) * actual.size.width + x] = true;
            if (finding.count++ > 0) continue;
            finding.message = fmt::format("At {:g} s, pixel {} is {}, but {} in the reference.", time.seconds(),
                                          inspect::to_string(Pixel{x, y}), colour_text(actual.at(x, shown)),
                                          colour_text(expected.at(x, shown)));
        }
    }
    if (finding.count == 0) return std::nullopt;
    finding.fix = mismatch_fix(actual, expected);
    finding.elements[picture] = std::move(pixels);
    return finding;
}

}  // namespace

BrokenReference::BrokenReference(std::string_view name, std::string_view reason)
    : Error(fmt::format("The reference {} does not work.\n{}", name, reason)) {}

scene::Settings reference_settings(const scene::Settings& settings) {
    return {.size = settings.size, .image = settings.image, .values = settings.values, .constants = settings.constants};
}

Grader::Grader(const scene::Settings& settings, const CheckOptions& options)
    : picture_(std::get_if<Image>(&options.reference)) {
    if (picture_ != nullptr) {
        size_ = picture_->size;
        return;
    }
    const auto& source = std::get<scene::Source>(options.reference);
    const scene::Settings shared = reference_settings(settings);
    try {
        scene_ = play::FrameRequest{compile::build(source, shared), shared};
        size_ = scene::make_plan(scene_->program->scene, shared).size;
    } catch (const Error& error) {
        throw BrokenReference(source.name, error.what());
    }
    scene_->view = scene_->program->scene.view;
    for (const ViewOption& option : options.view) apply(scene_->view, option);
    scene_->view.buffer.clear();
}

play::FrameRequest Grader::matched(play::FrameRequest request) const {
    if (scene_) request.view = scene_->view;
    request.view.buffer.clear();
    if (compares_arrays() || !request.program->scene.has_picture) return request;
    const scene::Sizing sizing = request.program->scene.sizing;
    const bool fits = sizing == scene::Sizing::any || (sizing == scene::Sizing::square && size_.width == size_.height);
    if (!request.settings.size && (fits || request.program->scene.size_origin == Origin::guessed))
        request.settings.size = size_;
    return request;
}

play::FrameRequest Grader::counterpart(const play::FrameRequest& request, Size size) const {
    play::FrameRequest reference = *scene_;
    reference.moment = request.moment;
    if (size != size_) reference.settings.size = size;
    return reference;
}

std::vector<inspect::Finding> Grader::compare(const play::FrameRequest& request, Size size,
                                              const inspect::InspectionOptions& options) const {
    UnwatchedRun own(request, options);
    std::optional<UnwatchedRun> reference;
    if (scene_) reference.emplace(counterpart(request, size), options);
    if (reference) own.colour_like(*reference);
    const play::RecordedFrame recorded = record_watchable({request.program, request.settings, request.view}, options);
    const inspect::Listing listing(*recorded.sequence);
    for (const Time later : {Time(), Time(1, 2), Time(7, 4)}) {
        const play::Moment moment{request.moment.time + later, request.moment.mouse};
        const Image expected = reference ? reference->paint(moment) : *picture_;
        if (reference && !inspect::findings_of(reference->report(), listing.main_file()).empty())
            throw BrokenReference(scene_->program->scene.source.name, to_string(reference->report().faults.front()));
        const Image actual = own.paint(moment);
        if (!own.report().faults.empty() && later != Time()) {
            play::FrameRequest then = request;
            then.moment = moment;
            std::vector<inspect::Finding> findings = examine_frame(then, options).report.findings;
            for (inspect::Finding& finding : findings) {
                finding.message.insert(0, fmt::format("At {:g} s: ", moment.time.seconds()));
                finding.thread.reset();
            }
            return findings;
        }
        if (auto mismatch =
                find_mismatch(actual, expected, recorded.shown.value_or(0), moment.time, request.view.flip)) {
            if (later != Time() && !request.program->scene.uses_time)
                mismatch->fix = "The reference moves, but this scene never asks for the time: give it a float t.";
            return {std::move(*mismatch)};
        }
        if (!reference) break;
    }
    return {};
}

std::vector<Size> Grader::awkward_sizes(const play::FrameRequest& request, Size usual) const {
    // No larger than usual, so that a grid written as plain numbers still covers them.
    const auto within = [](int side, int limit) { return side <= limit ? side : std::max(1, (limit - 2) | 1); };
    const Size wide{within(131, usual.width), within(77, usual.height)};
    switch (request.program->scene.sizing) {
    case scene::Sizing::any: return {wide, {within(53, usual.width), within(101, usual.height)}};
    case scene::Sizing::square: return {{wide.height, wide.height}};
    case scene::Sizing::fixed: break;
    }
    return {};
}

std::vector<inspect::Finding> Grader::examine_at(Size size, const play::FrameRequest& request, Gaps gaps,
                                                 const inspect::InspectionOptions& options) const {
    const auto errors_of = [gaps](const play::FrameRequest& any, const inspect::InspectionOptions& how) {
        inspect::Report report = examine_frame(any, how).report;
        if (gaps == Gaps::meant) drop_unwritten(report);
        return report;
    };
    play::FrameRequest resized = request;
    resized.settings.size = size;
    inspect::Report there = errors_of(resized, options);
    const bool comparable = scene_ && (scene_->program->scene.sizing == scene::Sizing::any ||
                                       scene_->program->scene.sizing == request.program->scene.sizing);
    if (!comparable) return there.findings;
    // An exercise may be meant for whole blocks only, which its own solution shows by failing here too.
    try {
        if (!there.has_error()) there.findings = compare(resized, size, options);
    } catch (const Cancelled&) {
        throw;
    } catch (const Error&) {
        return {};
    }
    if (there.has_error() && errors_of(counterpart(request, size), {options.stop}).has_error()) return {};
    return there.findings;
}

Grader::Gaps Grader::excuse_gaps(const play::FrameRequest& request, const std::stop_token& stop,
                                 inspect::Report& report) const {
    if (!scene_) return Gaps::wrong;
    const inspect::WriteMap reference = map_shown(record_watchable(counterpart(request, size_), {stop}), stop);
    if (reference.pattern.writers == 0 || std::ranges::count(reference.writers, inspect::no_thread) == 0)
        return Gaps::wrong;
    const inspect::Finding* unwritten = report.find(inspect::Kind::unwritten);
    if (unwritten != nullptr && shares_gaps(reference, unwritten->elements.begin()->second)) drop_unwritten(report);
    return Gaps::meant;
}

void Grader::grade_picture(const play::FrameRequest& request, const inspect::InspectionOptions& options,
                           inspect::Report& report) const {
    const auto add = [&](inspect::Finding& finding) {
        if (finding.severity() != Severity::error || report.find(finding.kind) != nullptr) return;
        add_assumptions(request, finding);
        report.findings.push_back(std::move(finding));
    };
    std::vector<inspect::Finding> differences = compare(request, size_, options);
    const Gaps gaps = excuse_gaps(request, options.stop, report);
    for (inspect::Finding& finding : differences) {
        if (finding.kind == inspect::Kind::mismatch && !finding.elements.empty() && report.has_error())
            finding.fix = "Mend the errors above first: they may be why.";
        add(finding);
    }
    for (const Size size : awkward_sizes(request, *report.launch->size)) {
        if (report.has_error()) break;
        for (inspect::Finding& finding : examine_at(size, request, gaps, options)) {
            finding.message.insert(0, fmt::format("At a size of {}: ", to_string(size)));
            finding.elements.clear();
            finding.thread.reset();
            add(finding);
        }
    }
}

std::optional<inspect::Finding> Grader::refusal(const play::FrameRequest& request,
                                                const inspect::InspectionOptions& options) const {
    const bool has_picture = request.program->scene.has_picture;
    if (!compares_arrays()) {
        if (has_picture) return std::nullopt;
        return inspect::Finding{.kind = inspect::Kind::mismatch,
                                .message = "The reference is a picture, but this scene has none.",
                                .fix = "Give the kernel a pointer to paint through, such as uchar4* out.",
                                .of_picture = true};
    }
    try {
        if (!has_picture && has_same_arrays(*record_watchable(request, options).sequence,
                                            *record_watchable(counterpart(request, size_), options).sequence))
            return std::nullopt;
    } catch (const SceneError&) {
        return std::nullopt;  // Examining it gives the cause.
    }
    return inspect::Finding{
        .kind = inspect::Kind::unsupported,
        .message = "It does not state the same arrays as the reference, so the two cannot be compared.",
        .fix = "Copy the reference's @launch, @buffer and @set lines into it."};
}

void Grader::grade(const play::FrameRequest& request, const inspect::InspectionOptions& options,
                   inspect::Report& report) const {
    std::vector<inspect::Finding>& findings = report.findings;
    if (compares_arrays()) {
        std::ranges::move(compare_outputs(*record_watchable(request, options).sequence,
                                          *record_watchable(counterpart(request, size_), options).sequence, options),
                          std::back_inserter(findings));
    } else {
        grade_picture(request, options, report);
    }
    for (Goal goal : scene_ ? scene_->program->scene.goals : std::vector<Goal>()) {
        goal.line = 0;
        const auto same = [&](const Goal& own) {
            return own.statistic == goal.statistic && own.at_most == goal.at_most && own.limit == goal.limit;
        };
        if (std::ranges::any_of(request.program->scene.goals, same)) continue;
        if (auto finding = missed(goal, *report.statistics)) findings.push_back(std::move(*finding));
    }
    std::ranges::stable_sort(findings, {}, &inspect::Finding::kind);
}

}  // namespace wf::check
