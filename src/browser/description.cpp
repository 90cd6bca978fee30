#include "browser/description.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "browser/painter.hpp"
#include "core/text.hpp"
#include "editor/syntax.hpp"
#include "play/arrays.hpp"
#include "play/preview.hpp"
#include "ptx/module.hpp"
#include "scene/playing.hpp"
#include "scene/recorded.hpp"

namespace wf::browser {
namespace {

/// Each line as runs of text, with the number of their `ui::Syntax`.
Json highlighted(const std::string& text) {
    const ui::TextModel model(text);
    ui::Highlighter highlighter(ui::Language::cuda);
    Json lines = Json::array();
    for (std::size_t index = 0; index < model.line_count(); ++index) {
        const TextSpan line = model.line(index);
        if (line.empty() && index + 1 == model.line_count()) break;
        Json runs = Json::array();
        for (std::size_t begin = line.begin, end = begin; begin < line.end; begin = end) {
            const ui::Syntax syntax = highlighter.at(model, begin);
            while (end < line.end && highlighter.at(model, end) == syntax) ++end;
            runs.push_back({syntax, model.text({begin, end})});
        }
        lines.push_back(std::move(runs));
    }
    return lines;
}

Json describe_control(const scene::Control& control) {
    const char* const kind = control.type == Scalar::boolean ? "switch"
                             : control.colour                ? "colour"
                             : control.point                 ? "point"
                             : is_real(control.type)         ? "real"
                                                             : "whole";
    return {{"name", control.name},
            {"kind", kind},
            {"low", control.range.low},
            {"high", control.range.high},
            {"logarithmic", is_real(control.type) && scene::is_logarithmic(control.range)},
            {"help", control.help}};
}

}  // namespace

Json describe(const web::Slide& slide) {
    const auto& [program, settings, view, moment] = slide.opening;
    const scene::Scene& scene = program->scene;
    Json controls = Json::array();
    for (const scene::Control& control : scene.controls) controls.push_back(describe_control(control));
    Json guesses = Json::array();
    for (const scene::Note& note : scene::standing_notes(scene, settings))
        if (note.origin == Origin::guessed) guesses.push_back(note.text);
    Json arrays = Json::array();
    if (scene.has_picture) arrays.push_back(scene::picture_name(scene));
    for (const scene::BufferSpec& buffer : scene.buffers) arrays.push_back(buffer.array_name);
    Json colormaps = Json::array();
    for (const Colormap& map : Colormap::all()) colormaps.push_back(map.name());
    const std::optional<std::size_t> shown = play::shown_index(scene, view.buffer);
    const std::filesystem::path file = std::filesystem::path(scene.source.name).filename();
    return {{"title", scene.title.empty() ? file.string() : scene.title},
            {"file", file.stem().string() + ".cu"},
            {"description", scene.description},
            {"formula", scene.formula},
            {"source", highlighted(scene.recorded ? scene.recorded->sequence->sources.front().text : scene.text)},
            {"controls", controls},
            {"guesses", guesses},
            {"arrays", arrays},
            {"shown", shown ? arrays[*shown] : Json()},
            {"colormaps", colormaps},
            {"view", json_of(view)},
            {"shuffle", to_string(scene::shuffle_of(scene, settings))},
            {"time", moment.time.seconds()},
            {"period", scene.period.seconds()},
            {"paused", view.time.has_value()},
            {"moves", scene::changes_with_time(scene, settings)},
            {"stateful", scene.stateful},
            {"usesPointer", scene.uses_mouse},
            {"recorded", scene.recorded != nullptr},
            {"adjustable", !scene.recorded && std::ranges::any_of(scene.launches, &scene::LaunchSpec::adjustable)},
            {"independent", play::can_be_shared(*program, ptx::parse(program->ptx))}};
}

Json describe(const play::FrameRequest& frame) {
    const scene::Scene& scene = frame.program->scene;
    Json values = Json::object();
    for (const scene::Control& control : scene.controls)
        values[control.name] = scene::value_at(control, frame.settings, frame.moment.time);
    const scene::Plan plan = scene::make_plan(scene, frame.settings);
    const LaunchShape& shape = plan.main_launch().shape;
    return {{"values", values},
            {"block", to_string(shape.block)},
            {"launch",
             fmt::format("{}{} blocks of {}: {}", plan.launches.size() > 1 ? plan.main_launch().kernel + " runs " : "",
                         to_string(shape.grid), to_string(shape.block),
                         counted(shape.grid.count() * shape.block.count(), "thread"))}};
}

}  // namespace wf::browser
