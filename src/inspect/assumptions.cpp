#include "inspect/assumptions.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace wf::inspect {
namespace {

bool quotes(std::string_view text, const std::string& name) {
    return text.find("'" + name + "'") != std::string_view::npos;
}

bool is_overruled(std::string_view guess, const scene::Settings& settings) {
    if (std::ranges::any_of(settings.values, [&](const auto& value) { return quotes(guess, value.first); }))
        return true;
    if (guess.starts_with("The launch's block")) return settings.block.has_value();
    if (guess.starts_with("The launch's grid")) return !settings.grid.empty();
    return settings.size && (guess.find("the size,") != std::string_view::npos ||
                             guess.find("picture's size") != std::string_view::npos);
}

bool bears_on(const Finding& finding, std::string_view guess, const scene::Scene& scene) {
    const auto is_quoted = [&](const auto& named) { return quotes(guess, named.name); };
    if (std::ranges::any_of(scene.controls, is_quoted)) return true;
    if (finding.kind == Kind::mismatch) return !guess.starts_with("The header");
    if (const auto buffer = std::ranges::find_if(scene.buffers, is_quoted); buffer != scene.buffers.end())
        return finding.kind == Kind::out_of_bounds && quotes(finding.message, buffer->name);
    return finding.kind >= Kind::row_stride && finding.kind <= Kind::unwritten && !guess.starts_with("The header");
}

}  // namespace

std::vector<std::string> assumptions(const scene::Scene& scene, const scene::Settings& settings) {
    std::vector<std::string> guesses;
    for (const scene::Note& note : scene.notes)
        if (note.assumed && !is_overruled(note.text, settings)) guesses.push_back(note.text);
    return guesses;
}

void add_assumptions(const Subject& subject, Finding& finding) {
    const scene::Scene& scene = subject.program->scene;
    if (scene.kind != scene::Kind::kernel || finding.kind == Kind::compile || finding.kind == Kind::unsupported ||
        !finding.assumption.empty())
        return;
    std::vector<std::string> guesses = assumptions(scene, subject.settings);
    std::erase_if(guesses, [&](const std::string& guess) { return !bears_on(finding, guess, scene); });
    if (guesses.empty()) return;
    finding.assumption = fmt::format("This rests on what was assumed. {}", fmt::join(guesses, " "));
    finding.message += " " + finding.assumption;
}

}  // namespace wf::inspect
