#include "ui/lessons/goal_view.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <glad/glad.h>

#include <algorithm>
#include <ranges>
#include <utility>

#include "core/text.hpp"
#include "ui/lessons/expected_numbers.hpp"
#include "widgets/texture.hpp"
#include "widgets/widgets.hpp"

namespace wf::ui {
namespace {

void expected_lines(std::string_view printed) {
    constexpr std::size_t most_lines = 8;
    const std::vector<std::string_view> lines = split(trim(printed), "\n");
    caption(lines.size() > most_lines
                ? fmt::format("The goal is {}, in any order. Some are:", counted(lines.size(), "line"))
                : "The goal is these lines, in any order:");
    const Font font(Face::mono, 0.9F);
    paragraph(fmt::format("{}", fmt::join(lines | std::views::take(most_lines), "\n")));
    landmark("Lesson goal/printed", lines.front());
}

}  // namespace

void GoalView::update(const std::shared_ptr<const studio::ExpectedResult>& goal) {
    comparing_ = std::exchange(pointed_at_, false);
    if (std::exchange(goal_, goal) == goal) return;
    texture_.reset();
    if (!goal || !goal->picture) return;
    texture_.emplace(texture_of(*goal->picture));
    // As a thumbnail it is far smaller than the picture, and over the picture its pixels must be as sharp.
    glBindTexture(GL_TEXTURE_2D, texture_->texture());
    glGenerateMipmap(GL_TEXTURE_2D);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
}

void GoalView::draw(const inspect::Report* report) {
    if (!goal_ || goal_->picture) return thumbnail();
    for (const check::Result& array : goal_->arrays) expected_numbers(array, report);
    if (!goal_->printed.empty()) expected_lines(goal_->printed);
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
