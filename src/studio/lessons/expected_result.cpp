#include "studio/lessons/expected_result.hpp"

#include <algorithm>

#include "play/offscreen_player.hpp"
#include "studio/lessons/lesson_check.hpp"

namespace wf::studio {

ExpectedResult expected_result(const Lesson& lesson, const std::stop_token& stop) {
    const auto executor = sim::make_executor();
    const auto program = compile::build(lesson_source(lesson, lesson.solution), {});
    const scene::Scene& scene = program->scene;
    play::OffscreenPlayer offscreen(*executor, program);
    offscreen.configure({}, scene.view, stop);
    const Time time(1, 2);  // Not 0, at which a kernel that gets its time wrong looks right.
    const Frame& frame = offscreen.paint({.time = time}, stop);

    ExpectedResult expected{.time = scene.uses_time || scene.stateful ? std::optional(time) : std::nullopt};
    if (scene.has_picture) {
        expected.picture = to_image(frame, scene.view);
        return expected;
    }
    for (const std::string& name : check::graded_arrays(scene)) {
        const Array& array = *std::ranges::find(offscreen.player().arrays(), name, &Array::name);
        expected.arrays.push_back({array, offscreen.read(array)});
    }
    if (expected.arrays.empty()) expected.printed = offscreen.report().printed;
    return expected;
}

}  // namespace wf::studio
