#include "ui/presentation.hpp"

#include <fmt/format.h>

#include <utility>

#include "ui/widgets.hpp"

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
    if (index_ == slides_.count()) show(0);
}

void Presentation::enter() {
    index_ = slides_.index_of(document_.source());
    if (std::exchange(desk_.presenting, true)) return;
    side_was_open_ = std::exchange(desk_.side_open, false);
    code_was_open_ = std::exchange(desk_.code_open, false);
    toast("← → scenes     Space pauses     C code     P panel     Esc leaves");
}

void Presentation::stop() {
    desk_.presenting = false;
    desk_.side_open = side_was_open_;
    desk_.code_open = code_was_open_;
}

void Presentation::show(std::size_t index) {
    desk_.leave_scene([this, index] {
        // An unreadable slide still counts, so that the next key passes it.
        index_ = index;
        attempt([&] { document_.open({.source = slides_.source(index)}); });
    });
}

void Presentation::read_keys() {
    if (!desk_.presenting) return;
    const std::size_t count = slides_.count();
    if (pressed(ImGuiKey_Escape)) stop();
    if ((pressed(ImGuiKey_RightArrow) || pressed(ImGuiKey_PageDown)) && index_ + 1 != count) {
        show(index_ == count ? 0 : index_ + 1);
    }
    if ((pressed(ImGuiKey_LeftArrow) || pressed(ImGuiKey_PageUp)) && index_ > 0) show(index_ - 1);
}

void Presentation::draw_header(const scene::Scene* scene) {
    const float right = ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x;
    {
        const Font font(Face::medium, 1.3F);
        const std::string title = scene_title(scene, document_.source());
        text(title);
        landmark("title", title);
    }
    const std::string place = index_ < slides_.count() ? fmt::format("{} / {}", index_ + 1, slides_.count()) : "";
    ImGui::SameLine();
    ImGui::SetCursorPos({right - ImGui::CalcTextSize(place.c_str()).x, ImGui::GetCursorPosY() + em(0.2F)});
    text(place, colour::muted);
    landmark("slide", place);
}

std::string scene_title(const scene::Scene* scene, const scene::Source& source) {
    if (scene && !scene->title.empty()) return scene->title;
    return source.is_formula ? "Formula" : std::filesystem::path(source.name).filename().string();
}

}  // namespace wf::ui
