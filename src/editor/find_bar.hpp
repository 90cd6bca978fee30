#pragma once

#include <string>
#include <vector>

#include "editor/text_model.hpp"

namespace wf::ui {

/// Find and replace, above an editor. A match is shown by selecting it.
class FindBar {
  public:
    /// Looks for the selection, if there is one within a line.
    void open(const TextModel& model);
    void close();
    bool is_open() const { return open_; }

    void draw(TextModel& model, bool read_only);
    /// Selects the next match after the selection, or the one before, going round at the ends.
    void step(TextModel& model, bool backwards);
    /// None while it is closed.
    const std::vector<TextSpan>& matches(const TextModel& model);

  private:
    void select_from(TextModel& model, std::size_t offset, bool backwards);
    void draw_replace(TextModel& model);

    std::string wanted_;
    std::string replacement_;
    std::vector<TextSpan> matches_;
    std::optional<std::uint64_t> matched_revision_;
    bool open_ = false;
    bool replacing_ = false;
    bool wants_focus_ = false;
};

}  // namespace wf::ui
