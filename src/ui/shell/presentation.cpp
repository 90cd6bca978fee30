#include "ui/shell/presentation.hpp"

#include <fmt/format.h>

#include <utility>

#include "diagram/diagram.hpp"
#include "ui/keys.hpp"
#include "widgets/labels.hpp"
#include "widgets/widgets.hpp"

namespace wf::ui {

void Presentation::start() {
    const std::filesystem::path& file = document_.source().path;
    slides_ =
        file.extension() == ".cu" ? studio::Slides(std::filesystem::absolute(file).parent_path()) : studio::Slides();
    enter();
}

void Presentation::start(studio::Slides slides) {
    slides_ = std::move(slides);
    enter();
    if (index_ == slides_.count()) show(0, clock_.playing());
}

void Presentation::enter() {
    index_ = slides_.index_of(document_.source());
    if (std::exchange(state_.presenting, true)) return;
    side_was_open_ = std::exchange(state_.side_open, false);
    code_was_open_ = std::exchange(state_.code_open, false);
    toast(fmt::format("← → scenes     {}     C code     P panel     Esc leaves",
                      document_.view.mode == ViewMode::memory ? "↑ ↓ steps     Space plays" : "Space pauses"));
}

void Presentation::stop() {
    state_.presenting = false;
    state_.side_open = side_was_open_;
    state_.code_open = code_was_open_;
}

void Presentation::show(std::size_t index, bool playing) {
    commands_.send(command::ChangeScene{[this, index, playing] {
        // An unreadable slide still counts, so that the next key passes it.
        index_ = index;
        clock_.set_playing(playing);
        attempt([&] { document_.open({.source = slides_.source(index)}); });
    }});
}

void Presentation::read_keys() {
    if (!state_.presenting) return;
    const std::size_t count = slides_.count();
    if (pressed(ImGuiKey_Escape)) stop();
    // A presenter's remote has two buttons, so they go through a slide's steps first.
    std::optional<std::size_t>& step = document_.view.memory.step;
    const bool stepping = step && state_.diagram;
    if (pressed(ImGuiKey_RightArrow) || pressed(ImGuiKey_PageDown)) {
        if (stepping && *step < state_.diagram->snapshot->last_step())
            ++*step;
        else if (index_ + 1 != count)
            show(index_ == count ? 0 : index_ + 1);
    }
    if (pressed(ImGuiKey_LeftArrow) || pressed(ImGuiKey_PageUp)) {
        if (stepping && *step > 0)
            --*step;
        else if (index_ > 0)
            show(index_ - 1);
    }
}

void Presentation::draw_header(const scene::Scene* scene) {
    const float right = ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x;
    const std::string place = index_ < slides_.count() ? fmt::format("{} / {}", index_ + 1, slides_.count()) : "";
    title_line(scene, document_.source(), ImGui::GetContentRegionAvail().x - width_of(place) - em(1), 1.3F);
    ImGui::SameLine();
    ImGui::SetCursorPos({right - width_of(place), ImGui::GetCursorStartPos().y + em(0.25F)});
    text(place, colour::muted);
    landmark("slide", place);
}

void title_line(const scene::Scene* scene, const scene::Source& source, float width, float scale) {
    const std::string title = scene_title(scene, source);
    {
        const Font font(Face::medium, scale);
        const std::string shown = shortened(title, width);
        text(shown);
        landmark("title", title);
        if (shown != title) tooltip(title);
    }
    // Files saved from one scene of the gallery all have its title.
    const std::string file = source.path.filename().string();
    const float rest = width - ImGui::GetItemRectSize().x - em(0.75F);
    if (file.empty() || title == file || title == source.path.stem() || rest < em(4)) return;
    ImGui::SameLine(0, em(0.75F));
    ImGui::SetCursorPosY(ImGui::GetCursorPosY() + em(0.8F * (scale - 1)));
    text(shortened(file, rest), colour::muted);
    landmark("file name", file);
    tooltip(source.path.string());
}

std::string scene_title(const scene::Scene* scene, const scene::Source& source) {
    if (scene && !scene->title.empty()) return scene->title;
    return source.is_formula ? "Formula" : std::filesystem::path(source.name).filename().string();
}

}  // namespace wf::ui
