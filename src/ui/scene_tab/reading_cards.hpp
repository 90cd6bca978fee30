#pragma once

#include <imgui.h>

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "render/render_target.hpp"
#include "studio/arguments/readings.hpp"
#include "studio/worker.hpp"

namespace wf::ui {

/// Thumbnails of the likely readings of one argument. They are painted in the background, one after another.
class ReadingCards {
  public:
    explicit ReadingCards(const studio::Wake& wake) : worker_(wake) {}

    /// A reading that was there before keeps its thumbnail.
    void show(std::shared_ptr<const compile::Program> program, const View& view,
              std::vector<studio::ArgumentReading> readings);
    void clear();
    /// In two rows that fill the width. Gives the settings of the one that was clicked.
    std::optional<scene::Settings> draw();

  private:
    struct Card {
        studio::ArgumentReading reading;
        bool painted = false;
        std::optional<render::RenderTarget> thumbnail;
        std::string trouble;
    };

    void paint_next(Size size);
    static bool draw_card(const Card& card, ImVec2 size);

    std::shared_ptr<const compile::Program> program_;
    View view_;
    std::vector<Card> cards_;
    studio::Worker<studio::ReadingPreview> worker_;
};

}  // namespace wf::ui
