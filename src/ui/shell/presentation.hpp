#pragma once

#include <optional>

#include "studio/document.hpp"
#include "studio/files/slides.hpp"
#include "studio/live/clock.hpp"
#include "ui/commands.hpp"

namespace wf::ui {

/// Steps through slides with the keyboard, while the window shows little but the picture.
class Presentation {
  public:
    Presentation(studio::Document& document, studio::Clock& clock, WindowState& state, CommandQueue& commands)
        : document_(document), clock_(clock), state_(state), commands_(commands) {}

    /// From the open scene: through its folder, or through the gallery if it is no file.
    void start();
    /// From the first of these, unless the open scene is among them.
    void start(studio::Slides slides);
    void stop();

    /// Every frame: the arrows and page keys, and Esc.
    void read_keys();
    /// The scene's title, and its place among the slides.
    void draw_header(const scene::Scene* scene);

  private:
    void enter();
    /// A pause belongs to the slide on which it was made, so the next one plays.
    void show(std::size_t index, bool playing = true);

    studio::Document& document_;
    studio::Clock& clock_;
    WindowState& state_;
    CommandQueue& commands_;
    studio::Slides slides_;
    std::size_t index_ = 0;  ///< `slides_.count()` while the open scene is no slide.
    bool side_was_open_ = true;
    bool code_was_open_ = false;
};

/// The title, `scale` times as large as the body text, and the file's name if that differs, cut to fit `width`.
void title_line(const scene::Scene* scene, const scene::Source& source, float width, float scale = 1);
/// Its `@title`, or else its name.
std::string scene_title(const scene::Scene* scene, const scene::Source& source);

}  // namespace wf::ui
