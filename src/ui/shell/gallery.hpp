#pragma once

#include <imgui.h>

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "render/render_target.hpp"
#include "scene/source.hpp"
#include "studio/run_target.hpp"
#include "studio/worker.hpp"

namespace wf::ui {

/// The dialog that shows the built-in scenes by topic. Their thumbnails are painted in the background, while it is
/// open.
class Gallery {
  public:
    static constexpr const char* title = "Gallery";

    explicit Gallery(const studio::Wake& wake) : worker_(wake) {}

    /// Every frame. Gives the name of the scene that was picked.
    std::optional<std::string> draw(const studio::RunTarget& target);

  private:
    struct Card {
        scene::BuiltIn scene;
        std::string starts_topic;  ///< The topic's title, on its first card alone.
        std::optional<render::RenderTarget> thumbnail;
    };

    void paint_next(const studio::RunTarget& target, int width);
    std::optional<std::string> draw_topics(const studio::RunTarget& target);
    static bool draw_card(const Card& card, ImVec2 size);

    std::vector<Card> cards_;
    std::size_t painted_ = 0;
    studio::Worker<Image> worker_;
};

}  // namespace wf::ui
