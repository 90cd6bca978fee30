#include "inspect/grading.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "inspect/failures.hpp"
#include "play/canvas.hpp"

namespace wf::inspect {
namespace {

[[noreturn]] void refuse_reference(std::string_view name, std::string_view reason) {
    throw Error(fmt::format("The reference {} does not work: {}", name, reason));
}

/// Paints a subject's pictures, unwatched.
class Easel {
  public:
    Easel(const Subject& subject, const SurveyOptions& options)
        : executor_(sim::make_executor({.instruction_limit = options.instruction_limit})),
          canvas_(*executor_, subject.program),
          view_(subject.view),
          stop_(options.stop) {
        canvas_.configure(subject.settings, view_, stop_);
    }

    Image paint(const play::Moment& moment) { return to_image(canvas_.paint(moment, stop_), view_); }
    const RunReport& report() const { return canvas_.report(); }

  private:
    std::unique_ptr<Executor> executor_;
    play::Canvas canvas_;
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

std::optional<Finding> find_mismatch(const Image& actual, const Image& expected, Time time, bool flipped) {
    if (actual.size != expected.size)
        return Finding{.kind = Kind::mismatch,
                       .count = expected.size.area(),
                       .message = fmt::format("The picture is {}, but the reference is {}.", to_string(actual.size),
                                              to_string(expected.size)),
                       .fix = fmt::format("Paint {} pixels.", to_string(expected.size))};
    Finding finding{.kind = Kind::mismatch, .pixels = PixelSet(actual.size.area())};
    for (int y = 0; y < actual.size.height; ++y) {
        const int shown = flipped ? actual.size.height - 1 - y : y;
        for (int x = 0; x < actual.size.width; ++x) {
            if (!differ(actual.at(x, shown), expected.at(x, shown))) continue;
            finding.pixels[static_cast<std::size_t>(y) * actual.size.width + x] = true;
            if (finding.count++ > 0) continue;
            finding.message = fmt::format("At {:g} s, pixel {} is {}, but {} in the reference.", time.seconds(),
                                          to_string(Pixel{x, y}), colour_text(actual.at(x, shown)),
                                          colour_text(expected.at(x, shown)));
        }
    }
    if (finding.count == 0) return std::nullopt;
    finding.fix = mismatch_fix(actual, expected);
    return finding;
}

}  // namespace

Grader::Grader(const scene::Settings& settings, const CheckOptions& options)
    : picture_(std::get_if<Image>(&options.reference)) {
    if (picture_ != nullptr) {
        size_ = picture_->size;
        return;
    }
    const auto& source = std::get<scene::Source>(options.reference);
    // How the work is launched is its author's business; what it is to paint is the same for both.
    const scene::Settings shared{
        .size = settings.size, .image = settings.image, .values = settings.values, .constants = settings.constants};
    try {
        scene_ = Subject{compile::build(source, shared), shared};
        size_ = scene::make_plan(scene_->program->scene, shared).size;
    } catch (const Error& error) {
        refuse_reference(source.name, error.what());
    }
    scene_->view = scene_->program->scene.view;
    for (const ViewOption& option : options.view) apply(scene_->view, option);
}

Subject Grader::matched(Subject subject) const {
    if (scene_) subject.view = scene_->view;
    const scene::Sizing sizing = subject.program->scene.sizing;
    const bool fits = sizing == scene::Sizing::any || (sizing == scene::Sizing::square && size_.width == size_.height);
    if (!subject.settings.size && (fits || subject.program->scene.size_assumed)) subject.settings.size = size_;
    return subject;
}

Subject Grader::counterpart(const Subject& subject, Size size) const {
    Subject reference = *scene_;
    reference.moment = subject.moment;
    if (size != size_) reference.settings.size = size;
    return reference;
}

std::vector<Finding> Grader::compare(const Subject& subject, Size size, const SurveyOptions& options) const {
    Easel own(subject, options);
    std::optional<Easel> reference;
    if (scene_) reference.emplace(counterpart(subject, size), options);
    const Listing listing(subject.program->scene);
    for (const Time later : {Time(), Time(1, 2), Time(7, 4)}) {
        const play::Moment moment{subject.moment.time + later, subject.moment.mouse};
        const Image expected = reference ? reference->paint(moment) : *picture_;
        if (reference && !findings_of(reference->report(), listing.scene_file()).empty())
            refuse_reference(scene_->program->scene.source.name, to_string(reference->report().faults.front()));
        const Image actual = own.paint(moment);
        if (!own.report().faults.empty() && later != Time()) {
            Subject then = subject;
            then.moment = moment;
            std::vector<Finding> findings = survey(then, options).report.findings;
            for (Finding& finding : findings)
                finding.message.insert(0, fmt::format("At {:g} s: ", moment.time.seconds()));
            return findings;
        }
        if (auto mismatch = find_mismatch(actual, expected, moment.time, subject.view.flip))
            return {std::move(*mismatch)};
        if (!reference) break;
    }
    return {};
}

std::vector<Size> Grader::awkward_sizes(const Subject& subject, Size usual) const {
    // No larger than usual, so that a grid written as plain numbers still covers them.
    const auto within = [](int side, int limit) { return side <= limit ? side : std::max(1, (limit - 2) | 1); };
    const Size wide{within(131, usual.width), within(77, usual.height)};
    switch (subject.program->scene.sizing) {
    case scene::Sizing::any: return {wide, {within(53, usual.width), within(101, usual.height)}};
    case scene::Sizing::square: return {{wide.height, wide.height}};
    case scene::Sizing::fixed: break;
    }
    return {};
}

void Grader::grade(const Subject& subject, const SurveyOptions& options, Report& report) const {
    const auto add = [&](Finding& finding) {
        if (finding.severity() == Severity::error && report.find(finding.kind) == nullptr)
            report.findings.push_back(std::move(finding));
    };
    for (Finding& finding : compare(subject, size_, options)) add(finding);
    for (const Size size : awkward_sizes(subject, report.launch->size)) {
        if (report.has_error()) break;
        Subject resized = subject;
        resized.settings.size = size;
        const bool comparable = scene_ && (scene_->program->scene.sizing == scene::Sizing::any ||
                                           scene_->program->scene.sizing == subject.program->scene.sizing);
        Report there = survey(resized, options).report;
        if (!there.has_error() && comparable) there.findings = compare(resized, size, options);
        // An exercise may be meant for whole blocks only, which its own solution shows by failing here too.
        if (!there.has_error() || (comparable && survey(counterpart(subject, size), {options.stop}).report.has_error()))
            continue;
        for (Finding& finding : there.findings) {
            finding.message.insert(0, fmt::format("At a size of {}: ", to_string(size)));
            finding.pixels.clear();
            add(finding);
        }
    }
    std::ranges::stable_sort(report.findings, {}, &Finding::kind);
}

}  // namespace wf::inspect
