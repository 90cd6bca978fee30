#include "ui/scene_tab/reading_cards.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "widgets/labels.hpp"
#include "widgets/texture.hpp"
#include "widgets/widgets.hpp"

namespace wf::ui {

void ReadingCards::show(std::shared_ptr<const compile::Program> program, const View& view,
                        std::vector<studio::ArgumentReading> readings) {
    const bool same_scene = program_ && program_->scene.source == program->scene.source && view == view_;
    program_ = std::move(program);
    if (same_scene &&
        std::ranges::equal(cards_, readings, [](const Card& card, const studio::ArgumentReading& reading) {
            return card.reading.settings == reading.settings && card.reading.is_current == reading.is_current;
        }))
        return;
    worker_.cancel();
    view_ = view;
    std::vector<Card> before = std::exchange(cards_, {});
    for (studio::ArgumentReading& reading : readings) {
        const auto old = std::ranges::find(before, reading.label, [](const Card& it) { return it.reading.label; });
        Card& card = cards_.emplace_back();
        if (same_scene && old != before.end() && old->reading.settings == reading.settings) card = std::move(*old);
        card.reading = std::move(reading);
    }
}

void ReadingCards::clear() {
    worker_.cancel();
    cards_.clear();
    program_.reset();
}

void ReadingCards::paint_next(Size size) {
    auto next = std::ranges::find(cards_, false, &Card::painted);
    if (std::optional<studio::ReadingPreview> preview = worker_.take()) {
        if (!preview->image.pixels.empty()) next->thumbnail = texture_of(preview->image);
        next->trouble = std::move(preview->trouble);
        next->painted = true;
        next = std::ranges::find(cards_, false, &Card::painted);
    }
    if (worker_.busy() || next == cards_.end()) return;
    worker_.submit(
        [program = program_, settings = next->reading.settings, view = view_, size](const std::stop_token& stop) {
            return studio::preview_reading(program, settings, view, size, stop);
        });
}

bool ReadingCards::draw_card(const Card& card, ImVec2 size) {
    const std::string& label = card.reading.label;
    const ImVec2 min = ImGui::GetCursorScreenPos();
    const ImVec2 max(min.x + size.x, min.y + size.y);
    const bool clicked = ImGui::InvisibleButton(label.c_str(), {size.x, size.y + em(1.5F)});
    landmark("reading/" + label, !card.painted ? "" : card.reading.is_current ? "current" : "painted");
    const bool hovered = ImGui::IsItemHovered();
    titled_tooltip(label, card.trouble.empty() ? "Click to take it so." : card.trouble);

    ImDrawList& draw = *ImGui::GetWindowDrawList();
    const float rounding = em(0.3F);
    draw.AddRectFilled(min, max, colour::canvas, rounding);
    const Font font(Face::regular, 0.9F);
    if (card.thumbnail) {
        draw.AddImageRounded(static_cast<ImTextureID>(card.thumbnail->texture()), min, max, {0, 0}, {1, 1},
                             IM_COL32_WHITE, rounding);
    } else {
        const char* words = card.painted ? "cannot run" : "painting…";
        draw.AddText({std::round(min.x + (size.x - width_of(words)) / 2), std::round(min.y + size.y / 2 - em(0.5F))},
                     colour::muted, words);
    }
    const bool marked = card.reading.is_current || hovered;
    draw.AddRect(min, max, marked ? colour::accent : colour::line, rounding, 0,
                 card.reading.is_current ? em(0.18F) : 1);
    ImVec2 at(min.x, max.y + em(0.25F));
    if (!card.trouble.empty()) {
        draw.AddText(at, colour::warning, symbol(Severity::warning));
        at.x += em(1);
    }
    draw.AddText(at, marked ? colour::accent : colour::text, shortened(label, max.x - at.x).c_str());
    return clicked;
}

std::optional<scene::Settings> ReadingCards::draw() {
    constexpr std::size_t columns = 4;
    const float gap = ImGui::GetStyle().ItemSpacing.x;
    const float width = std::floor((ImGui::GetContentRegionAvail().x + gap) / columns - gap);
    const ImVec2 size(width, std::round(width * 9 / 16));
    paint_next({std::max(static_cast<int>(size.x), 16), std::max(static_cast<int>(size.y), 9)});
    std::optional<scene::Settings> picked;
    for (std::size_t index = 0; index < cards_.size(); ++index) {
        if (index % columns != 0) ImGui::SameLine(0, gap);
        if (draw_card(cards_[index], size)) picked = cards_[index].reading.settings;
    }
    // The dialog keeps its height from one argument to the next.
    for (std::size_t rows = (cards_.size() + columns - 1) / columns; rows < 2; ++rows)
        ImGui::Dummy({1, size.y + em(1.5F)});
    return picked;
}

}  // namespace wf::ui
