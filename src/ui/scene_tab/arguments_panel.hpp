#pragma once

#include <string>
#include <vector>

#include "studio/arguments/argument_list.hpp"
#include "studio/studio.hpp"
#include "ui/commands.hpp"
#include "ui/scene_tab/reading_cards.hpp"

namespace wf::ui {

/// The Scene tab's list of a kernel's arguments, and the dialog in which they are corrected.
class ArgumentsPanel {
  public:
    ArgumentsPanel(studio::Studio& studio, CommandQueue& commands)
        : document_(studio.document), live_(studio.live), commands_(commands), cards_(studio.wake) {}

    /// Draws nothing for a scene whose kernel we wrote.
    void draw();

  private:
    using Arguments = std::vector<studio::KernelArgument>;

    void draw_dialog(const Arguments& all);
    void draw_fields(const Arguments& all, const studio::KernelArgument& argument);
    /// Returns whether the dialog is to close.
    bool draw_buttons(const Arguments& all);

    studio::Document& document_;
    const studio::LiveScene& live_;
    CommandQueue& commands_;
    std::string chosen_;  ///< The name of the argument that the dialog shows.
    std::string carded_;  ///< Of the one whose readings the cards are.
    ReadingCards cards_;
};

}  // namespace wf::ui
