#include "ui/lessons/goal_view.hpp"

#include <fmt/format.h>
#include <glad/glad.h>

#include <algorithm>
#include <utility>

#include "widgets/texture.hpp"
#include "widgets/widgets.hpp"

namespace wf::ui {

void GoalView::update(const std::shared_ptr<const studio::GoalPicture>& goal) {
    comparing_ = std::exchange(pointed_at_, false);
    if (std::exchange(goal_, goal) == goal) return;
    texture_.reset();
    if (!goal) return;
    texture_.emplace(texture_of(goal->image));
    // As a thumbnail it is far smaller than the picture, and over the picture its pixels must be as sharp.
    glBindTexture(GL_TEXTURE_2D, texture_->texture());
    glGenerateMipmap(GL_TEXTURE_2D);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
}

void GoalView::thumbnail() {
    // Its room is kept while it is painted, so that the page does not jump.
    const ImVec2 room(em(7.2F), em(4.5F));
    if (!texture_) return ImGui::Dummy(room);
    const auto width = static_cast<float>(texture_->size().width);
    const auto height = static_cast<float>(texture_->size().height);
    const float zoom = std::min(room.x / width, room.y / height);
    ImGui::BeginGroup();
    ImGui::Image(static_cast<ImTextureID>(texture_->texture()), {zoom * width, zoom * height});
    landmark("Lesson goal");
    ImGui::SameLine();
    ImGui::BeginGroup();
    text(goal_->time ? fmt::format("The goal, at {:g} s", goal_->time->seconds()) : "The goal");
    caption("Point at it to see it in place of yours.");
    ImGui::EndGroup();
    ImGui::EndGroup();
    pointed_at_ = ImGui::IsItemHovered();
}

void GoalView::cover(const PictureArea& area) const {
    if (!comparing_ || !texture_) return;
    const ImVec2 end(area.origin.x + area.zoom * static_cast<float>(texture_->size().width),
                     area.origin.y + area.zoom * static_cast<float>(texture_->size().height));
    area.draw.AddImage(static_cast<ImTextureID>(texture_->texture()), area.origin, end);
    area.draw.AddRect(area.origin, end, colour::good, 0, 0, em(0.15F));
}

}  // namespace wf::ui
