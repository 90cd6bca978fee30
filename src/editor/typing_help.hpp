#pragma once

#include <vector>

#include "editor/code_layout.hpp"
#include "editor/known_names.hpp"

namespace wf::ui {

/// An editor's list of completions, and its line of help.
class TypingHelp {
  public:
    /// The list follows the name before the caret for as long as that is typed. Unless `asked`, it waits for two
    /// characters, and for a name that is not yet whole.
    void offer(CodeLayout& layout, KnownNames names, bool asked);
    void close() { choices_.clear(); }
    bool is_open() const { return !choices_.empty(); }
    const std::vector<KnownName>& choices() const { return choices_; }

    /// Moves the choice, round the list's ends.
    void move(int by);
    /// Whether the arrow keys have been in the list. Until then, Enter still starts a new line.
    bool moved() const { return moved_; }
    void accept(TextModel& model);

    /// Draws the list at the caret, or else the line of help along the bottom of the current window. Returns whether a
    /// click has completed a name.
    bool draw(CodeLayout& layout, KnownNames names);
    /// How much of the window's bottom the line of help covered when it was last drawn.
    float covered_height() const { return covered_height_; }

  private:
    bool draw_list(CodeLayout& layout);

    std::vector<KnownName> choices_;
    TextSpan typed_;
    std::uint64_t revision_ = 0;  ///< Of the text that `typed_` is in.
    std::size_t chosen_ = 0;
    bool moved_ = false;
    float covered_height_ = 0;
};

}  // namespace wf::ui
