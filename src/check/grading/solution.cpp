#include "check/grading/solution.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "check/grading/test_inputs.hpp"
#include "scene/guesses.hpp"

namespace wf::check {
namespace {

/// How the work is launched is its author's business; what it is to produce is the same for the reference.
scene::Settings reference_settings(const scene::Settings& settings) {
    return {.size = settings.size,
            .image = settings.image,
            .values = settings.values,
            .constants = settings.constants,
            .search_folder = settings.search_folder};
}

/// Whether it leaves open what the task is, rather than how the reference goes about it.
bool is_about_task(const scene::Note& guess, const scene::Scene& scene) {
    using enum scene::Note::About;
    if (guess.about == value) return std::ranges::count(scene.controls, guess.name, &scene::Control::name) > 0;
    return guess.about == kernel || guess.about == variable || guess.about == contents;
}

/// Whether it bears on how the reference's picture is laid out. Work that is bound alike shares any mistake in that.
bool is_about_layout(const scene::Note& guess) {
    using enum scene::Note::About;
    return guess.about == size || guess.about == format || guess.about == role;
}

/// The scene with what the settings say about its values written in. A submission may use the same names for others.
scene::Scene with_values(scene::Scene scene, const scene::Settings& settings) {
    const scene::Plan plan = scene::make_plan(scene, settings);
    for (scene::Control& control : scene.controls) control.initial = scene::value_of(control, settings);
    for (std::size_t index = 0; index < plan.launches.size(); ++index)
        scene.launches[index].arguments = plan.launches[index].arguments;
    scene.size = plan.size;
    return scene;
}

}  // namespace

BrokenReference::BrokenReference(std::string_view name, std::string_view reason)
    : Error(fmt::format("The reference {} does not work.\n{}", name, reason)) {}

Solution::Solution(const scene::Settings& settings, const CheckOptions& options) {
    if (const auto* picture = std::get_if<Image>(&options.reference)) {
        picture_ = *picture;
        size_ = picture->size;
        return;
    }
    const auto& source = std::get<scene::Source>(options.reference);
    try {
        read(source, settings, options);
    } catch (const Cancelled&) {
        throw;
    } catch (const Error& error) {
        throw BrokenReference(source.name, error.what());
    }
}

void Solution::read(const scene::Source& source, const scene::Settings& settings, const CheckOptions& options) {
    frame_ = {.settings = reference_settings(settings), .moment = options.moment};
    frame_.program = compile::build(source, frame_.settings);
    if (scene().kernels.size() > 1 && std::ranges::count(scene().kernels, settings.kernel) > 0) {
        frame_.settings.kernel = settings.kernel;
        frame_.program = compile::build(source, frame_.settings);
    }
    // A format that is asked for is the work's, unless the reference leaves its own open too.
    if (settings.format && scene().format_origin <= Origin::observed) frame_.settings.format = settings.format;
    size_ = scene::make_plan(scene(), frame_.settings).size;
    frame_.view = scene().view;
    for (const ViewOption& option : options.view) apply(frame_.view, option);
    frame_.view.buffer.clear();
    if (scene().kind != scene::Kind::kernel || options.binding == Binding::own) return;

    const inspect::InspectionOptions how{options.stop, options.instruction_limit};
    TestInputs inputs = with_test_inputs(frame_, how);
    frame_ = std::move(inputs.frame);
    seeded_ = std::move(inputs.notes);
    for (const scene::Note& guess : scene::guesses(scene(), frame_.settings)) {
        if (is_about_task(guess, scene())) guesses_.push_back(guess);
        if (is_about_layout(guess) && !layout_guess_) layout_guess_ = guess;
    }
    auto model = std::make_shared<scene::Scene>(with_values(scene(), frame_.settings));
    model->format = frame_.settings.format.value_or(model->format);
    if (model->has_picture && model->format.channels == 0)
        model->format.channels = UnwatchedRun(frame_, how).layout().format.channels;
    model_ = std::move(model);
}

play::FrameRequest Solution::matched(play::FrameRequest work) const {
    const scene::Scene& own = work.program->scene;
    if (has_scene()) work.view = frame_.view;
    work.view.buffer.clear();
    if (has_scene() && work.settings.image.empty()) work.settings.image = scene().image;
    if (work.settings.reference && own.kind == scene::Kind::kernel) {
        // The model holds its values already, and the work's own parameters are not set by name.
        std::erase_if(work.settings.values, [&](const auto& set) { return scene::is_worked_out(own, set.first); });
    }
    if (!has_picture() || !own.has_picture) return work;
    const bool fits =
        own.sizing == scene::Sizing::any || (own.sizing == scene::Sizing::square && size_.width == size_.height);
    if (!work.settings.size && (fits || own.size_origin == Origin::guessed)) work.settings.size = size_;
    return work;
}

play::FrameRequest Solution::frame_for(const play::FrameRequest& work, Size size) const {
    play::FrameRequest frame = frame_;
    frame.moment = work.moment;
    if (size != size_) frame.settings.size = size;
    return frame;
}

Result Solution::picture(bool flipped) const {
    Image rows = picture_;
    for (int y = 0; flipped && y < size_.height / 2; ++y)
        std::ranges::swap_ranges(rows.row(y), rows.row(size_.height - 1 - y));
    return colours_of(rows, {});
}

}  // namespace wf::check
