#include "ui/shell/gallery.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <utility>

#include "scene/gallery.hpp"
#include "studio/thumbnail.hpp"
#include "widgets/texture.hpp"
#include "widgets/widgets.hpp"

namespace wf::ui {
namespace {

/// In the margin, which ends at `right`. The cursor stays where it was.
void topic_title(const std::string& title, float right) {
    const Font font(Face::medium);
    ImGui::GetWindowDrawList()->AddText(nullptr, 0, ImGui::GetCursorScreenPos(), colour::text, title.c_str(), nullptr,
                                        right - ImGui::GetCursorPosX());
}

}  // namespace

void Gallery::paint_next(const studio::RunTarget& target, int width) {
    try {
        if (const std::optional<Image> image = worker_.take()) {
            cards_[painted_].thumbnail = texture_of(*image);
            ++painted_;
        }
    } catch (const std::exception&) {
        ++painted_;  // The card stays blank, and opening the scene shows why.
    }
    if (worker_.busy() || painted_ == cards_.size()) return;
    worker_.submit([target, width, name = cards_[painted_].scene.name](const std::stop_token& stop) {
        return studio::paint_thumbnail(target, scene::built_in_source(name), {width, width * 9 / 16}, stop);
    });
}

bool Gallery::draw_card(const Card& card, ImVec2 size) {
    const ImVec2 min = ImGui::GetCursorScreenPos();
    const bool clicked = ImGui::InvisibleButton(card.scene.name.c_str(), {size.x, size.y + em(1.6F)});
    landmark("Gallery/" + card.scene.name, card.thumbnail ? "painted" : "");
    const bool hovered = ImGui::IsItemHovered();
    tooltip(card.scene.description);

    const ImVec2 max(min.x + size.x, min.y + size.y);
    ImDrawList& draw = *ImGui::GetWindowDrawList();
    if (card.thumbnail) {
        // The middle of a picture that is taller than the card.
        const Size pixels = card.thumbnail->size();
        const float crop = std::max(1 - size.y * pixels.width / (size.x * pixels.height), 0.0F) / 2;
        draw.AddImageRounded(static_cast<ImTextureID>(card.thumbnail->texture()), min, max, {0, crop}, {1, 1 - crop},
                             IM_COL32_WHITE, em(0.4F));
    } else {
        draw.AddRectFilled(min, max, colour::canvas, em(0.4F));
    }
    if (hovered) draw.AddRect(min, max, colour::accent, em(0.4F), 0, em(0.15F));
    const ImVec4 clip(min.x, max.y, max.x, max.y + em(1.6F));
    draw.AddText(nullptr, 0, {min.x + em(0.125F), max.y + em(0.25F)}, hovered ? colour::accent : colour::text,
                 card.scene.title.c_str(), nullptr, 0, &clip);
    return clicked;
}

std::optional<std::string> Gallery::draw_topics(const studio::RunTarget& target) {
    const float gap = ImGui::GetStyle().ItemSpacing.x * 1.5F;
    const float left = ImGui::GetCursorPosX() + em(7.5F);
    const float room = ImGui::GetContentRegionAvail().x - em(7.5F);
    const auto columns = static_cast<std::size_t>(std::max(room / em(11.5F), 1.0F));
    const float width = std::floor((room + gap) / static_cast<float>(columns) - gap);
    paint_next(target, static_cast<int>(width * 2));

    std::optional<std::string> picked;
    std::size_t placed = 0;
    for (const Card& card : cards_) {
        if (!card.starts_topic.empty()) {
            if (std::exchange(placed, 0) > 0) ImGui::Separator();
            topic_title(card.starts_topic, left - gap);
        }
        if (placed++ % columns == 0)
            ImGui::SetCursorPosX(left);
        else
            ImGui::SameLine(0, gap);
        if (draw_card(card, {width, std::round(width * 9 / 16)})) picked = card.scene.name;
    }
    return picked;
}

std::optional<std::string> Gallery::draw(const studio::RunTarget& target) {
    if (!begin_dialog(title, 72)) return std::nullopt;
    if (cards_.empty()) {
        for (scene::GalleryTopic& topic : scene::gallery_topics())
            for (scene::BuiltIn& scene : topic.scenes)
                cards_.push_back({std::move(scene), std::exchange(topic.title, {}), {}});
    }
    // The cards scroll by themselves, so that the title and the button stay in sight.
    const float most = std::max(ImGui::GetMainViewport()->Size.y - em(9), em(4));
    ImGui::SetNextWindowSizeConstraints({0, 0}, {FLT_MAX, most});
    std::optional<std::string> picked;
    if (ImGui::BeginChild("cards", {}, ImGuiChildFlags_AutoResizeY,
                          ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_AlwaysVerticalScrollbar))
        picked = draw_topics(target);
    ImGui::EndChild();
    landmark("panel/Gallery");
    ImGui::Spacing();
    if (button("Close", {}, Look::plain, em(6)) || picked || ImGui::IsKeyPressed(ImGuiKey_Escape))
        ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
    return picked;
}

}  // namespace wf::ui
