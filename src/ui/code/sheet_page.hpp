#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "editor/code_editor.hpp"
#include "ui/code/sheet_text.hpp"
#include "ui/files/file_actions.hpp"

namespace wf::ui {

/// The code pane's page for the scene's formula, or for starting one.
class SheetPage {
  public:
    /// Once a frame, whether or not it is drawn.
    void update(studio::Document& document);
    void draw(studio::Studio& studio, FileActions& actions, CommandQueue& commands);
    /// While one definition is drawn alone: a line that says so, and the way back.
    void draw_alone_notice(studio::Document& document, bool uniform) const;

    /// Whether the document is a formula, bare or saved in a file.
    bool has_formula() const { return bare_ || !file_.empty(); }
    /// The line that is drawn, or the whole sheet while it has a mistake.
    std::string drawn_line() const;
    int rows() const { return static_cast<int>(editor_.layout().rows.all().size()); }
    /// Selects the sheet and takes the keyboard.
    void select_all();
    void focus() { editor_.focus(); }
    bool focused() const { return editor_.focused(); }
    bool is_empty() const { return editor_.text().empty(); }
    bool busy() const { return editor_.busy() || unsent_; }

  private:
    void read(const studio::Document& document);
    void submit(studio::Document& document, FileActions& actions);
    void draw_footer();

    CodeEditor editor_{Language::formula};
    SheetReading reading_;
    std::vector<EditorLink> links_;
    std::string linked_alone_;  ///< The `Settings::alone` that `links_` show.
    std::uint64_t identity_ = 0;
    std::uint64_t revision_ = 0;  ///< Of the document, when it last agreed with the page.
    bool bare_ = false;
    std::string file_;       ///< The text of a saved formula's file, as the page found it. Else empty.
    bool starting_ = false;  ///< The next scene to open is the one typed here.
    bool unsent_ = false;    ///< The page is ahead of the document.
    float footer_height_ = 0;
};

}  // namespace wf::ui
