#include "check/assumptions.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace wf::check {
namespace {

bool bears_on(const inspect::Finding& finding, const scene::Note& guess, const scene::Scene& scene) {
    using About = scene::Note::About;
    if (guess.about == About::header) return false;
    if (finding.kind == inspect::Kind::mismatch) return true;
    if (guess.about == About::value && std::ranges::count(scene.controls, guess.name, &scene::Control::name) != 0)
        return true;
    if (guess.about == About::buffer || guess.about == About::contents)
        return finding.kind == inspect::Kind::out_of_bounds && finding.array == guess.name;
    return finding.kind >= inspect::Kind::row_stride && finding.kind <= inspect::Kind::unwritten;
}

}  // namespace

void add_assumptions(const play::FrameRequest& request, inspect::Finding& finding) {
    const scene::Scene& scene = request.program->scene;
    if (scene.kind != scene::Kind::kernel || finding.kind == inspect::Kind::compile ||
        finding.kind == inspect::Kind::unsupported || finding.rests_on_guess())
        return;
    for (const scene::Note& note : scene::standing_notes(scene, request.settings))
        if (note.is_uncertain() && bears_on(finding, note, scene)) finding.guesses.push_back({note.text});
    if (finding.rests_on_guess()) finding.message += " " + finding.assumption();
}

}  // namespace wf::check
