#include "check/grading/test_inputs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <set>
#include <utility>

#include "check/grading/results.hpp"
#include "reader/reference/survey.hpp"
#include "scene/guesses.hpp"

namespace wf::check {
namespace {

/// Whether arrays that the kernels write count as inputs too, as they are for work that is done in place.
enum class Written { left, seeded };

void seed_numbers(const scene::Scene& scene, TestInputs& inputs) {
    constexpr double golden = 0.6180339887;
    scene::Settings& settings = inputs.frame.settings;
    int drawn = 0;
    for (const scene::Note& guess : scene::guesses(scene, settings)) {
        const auto control = std::ranges::find(scene.controls, guess.name, &scene::Control::name);
        if (guess.about != scene::Note::About::value || control == scene.controls.end() || !is_real(control->type))
            continue;
        scene::Value value = control->initial;
        // Near the guess, whose sign and size may matter.
        for (double& component : value) component += std::round(100 + 400 * std::fmod(++drawn * golden, 1)) / 1000;
        scene::set_value(settings, *control, value);
        inputs.notes.push_back(fmt::format("Nothing gives '{}' a value, so everyone gets {}.", control->name,
                                           scene::to_string(*control, value)));
    }
}

void seed_arrays(const scene::Scene& scene, Written written, TestInputs& inputs) {
    const std::vector<std::string> stated = reader::initialised_buffers(scene.source);
    bool has_image = scene.in_place;
    for (const scene::BufferSpec& buffer : scene.buffers) {
        std::set<std::string> names;
        for (const scene::LaunchSpec& launch : scene.launches)
            for (const scene::Binding& argument : launch.arguments)
                if (argument.is_pointer() && argument.buffer == buffer.name) names.insert(argument.name);
        const bool second_image = buffer.use == scene::BufferSpec::Use::image && std::exchange(has_image, true);
        const bool open = buffer.use == scene::BufferSpec::Use::scratch && !buffer.element.members.empty() &&
                          buffer.contents.kind == scene::Contents::Kind::zeros &&
                          (!buffer.written || written == Written::seeded) &&
                          std::ranges::find_first_of(names, stated) == names.end();
        if (!names.contains(buffer.array_name) || !(open || second_image)) continue;
        scene::StatedArgument& argument = inputs.frame.settings.arguments[buffer.array_name];
        argument.contents = "random";
        if (second_image) {
            argument.role = scene::ArgumentRole::array;
            argument.shape = "[height][width]";
            argument.format =
                PixelFormat{buffer.format.element, buffer.format.channels == 0 ? 4 : buffer.format.channels};
        }
        inputs.notes.push_back(fmt::format(
            "Nothing gives '{}' contents of its own, so everyone gets the same random numbers.", buffer.array_name));
    }
}

enum class Trial { faults, only_zeros, works };

Trial try_inputs(TestInputs& inputs, const inspect::InspectionOptions& options) try {
    play::FrameRequest& frame = inputs.frame;
    if (compile::needs_rebuild(*frame.program, frame.settings))
        frame.program = compile::build(frame.program->scene.source, frame.settings);
    UnwatchedRun run(frame, options);
    run.paint(frame.moment);
    if (!run.report().faults.empty()) return Trial::faults;
    const bool shows_something = std::ranges::any_of(run.numbers(), [](const Result& result) {
        return std::ranges::any_of(result.bytes, [](std::byte byte) { return byte != std::byte{0}; });
    });
    return shows_something ? Trial::works : Trial::only_zeros;
} catch (const SceneError&) {
    return Trial::faults;
}

}  // namespace

TestInputs with_test_inputs(const play::FrameRequest& reference, const inspect::InspectionOptions& options) {
    const scene::Scene& scene = reference.program->scene;
    TestInputs best{reference};
    for (const Written written : {Written::left, Written::seeded}) {
        TestInputs inputs{reference};
        seed_numbers(scene, inputs);
        seed_arrays(scene, written, inputs);
        if (scene.has_picture && (inputs.notes.empty() || written == Written::seeded)) break;
        const Trial trial = try_inputs(inputs, options);
        if (trial == Trial::works) return inputs;
        if (trial == Trial::only_zeros && written == Written::left) best = std::move(inputs);
    }
    return best;
}

}  // namespace wf::check
