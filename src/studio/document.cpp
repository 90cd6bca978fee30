#include "studio/document.hpp"

#include <algorithm>
#include <utility>

namespace wf::studio {
namespace {

bool same_launch_field(const scene::Scene& left, const scene::Scene& right, std::string scene::LaunchSpec::* field) {
    return std::ranges::equal(left.launches, right.launches, {}, field, field);
}

}  // namespace

void Document::open(Opening opening) {
    source_ = std::move(opening.source);
    settings = std::move(opening.settings);
    opening_view_ = std::move(opening.view);
    start_time_ = opening.time;
    start_mouse_ = opening.mouse;
    view.overlay = Overlay::none;  // The rest of the view stays, with the old picture, until the new scene is read.
    held = self_keeping = alone_ = false;
    own_view_.reset();
    ++identity_;
    ++revision_;
}

void Document::edit(scene::Source source) {
    if (source == source_) return;
    source_ = std::move(source);
    ++revision_;
}

void Document::set_text(std::string text) {
    if (text == source_.text) return;
    source_.text = std::move(text);
    ++revision_;
}

void Document::show_alone(std::string name) {
    view.range = whole_range_ = whole_range();
    alone_ = !name.empty();
    settings.alone = std::move(name);
}

void Document::adopt(const scene::Scene& scene, const scene::Scene* before) {
    if (scene.recorded) {
        if (before && !before->recorded) own_view_ = view;
        const View earlier = std::exchange(view, scene.view);
        view.mode = earlier.mode;
        view.overlay = earlier.overlay;
        view.memory = earlier.memory;
        return;
    }
    if (before && before->recorded) {
        view = own_view_.value_or(scene.view);
        return;
    }
    if (!before) view = scene.view;
    for (const ViewOption& option : before ? differences(scene.view, before->view) : opening_view_) apply(view, option);
    if (!before) return;

    for (const scene::Control& control : scene.controls) {
        const auto old = std::ranges::find(before->controls, control.name, &scene::Control::name);
        if (old == before->controls.end()) continue;
        if (old->initial != control.initial || old->play != control.play) settings.values.erase(control.name);
        if (old->play != control.play) settings.plays.erase(control.name);
    }
    if (scene.size != before->size) settings.size.reset();
    if (scene.shuffle != before->shuffle) settings.shuffle.reset();
    if (!same_launch_field(scene, *before, &scene::LaunchSpec::block)) settings.block.reset();
    if (!same_launch_field(scene, *before, &scene::LaunchSpec::grid)) settings.grid.clear();
}

}  // namespace wf::studio
