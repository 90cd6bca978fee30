#include "check/assumptions.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace wf::inspect {
namespace {

bool bears_on(const Finding& finding, const scene::Note& guess, const scene::Scene& scene) {
    using About = scene::Note::About;
    if (guess.text.starts_with("The header")) return false;
    if (finding.kind == Kind::mismatch) return true;
    if (guess.about == About::value && std::ranges::count(scene.controls, guess.name, &scene::Control::name) != 0)
        return true;
    if (guess.about == About::buffer)
        return finding.kind == Kind::out_of_bounds && finding.message.find("'" + guess.name + "'") != std::string::npos;
    return finding.kind >= Kind::row_stride && finding.kind <= Kind::unwritten;
}

}  // namespace

void add_assumptions(const play::FrameRequest& request, Finding& finding) {
    const scene::Scene& scene = request.program->scene;
    if (scene.kind != scene::Kind::kernel || finding.kind == Kind::compile || finding.kind == Kind::unsupported ||
        !finding.assumption.empty())
        return;
    std::vector<std::string> guesses;
    for (const scene::Note& note : scene::standing_notes(scene, request.settings))
        if (note.is_uncertain() && bears_on(finding, note, scene)) guesses.push_back(note.text);
    if (guesses.empty()) return;
    finding.assumption = fmt::format("This rests on what was assumed. {}", fmt::join(guesses, " "));
    finding.message += " " + finding.assumption;
}

}  // namespace wf::inspect
