#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "editor/code_editor.hpp"
#include "ui/files/file_actions.hpp"

namespace wf::ui {

/// The scene's formula, or a place to start one.
class FormulaBar {
  public:
    void draw(studio::Studio& studio, bool presenting, FileActions& actions, CommandQueue& commands);
    /// Selects the formula and takes the keyboard.
    void focus();
    bool busy() const { return editor_.busy(); }

  private:
    void sync_with(const studio::Document& document);
    void submit(studio::Document& document, FileActions& actions);
    void read_formula();
    void make_slider(std::size_t offset, studio::Document& document, FileActions& actions);
    void draw_reference();

    CodeEditor editor_{Language::formula};
    std::vector<Diagnostic> diagnostics_;
    std::uint64_t identity_ = 0;
    std::uint64_t revision_ = 0;  ///< Of the document, when it last agreed with the bar.
    std::string file_;            ///< The text of a saved formula's file, as the bar found it. Else empty.
    bool starting_ = false;       ///< The next scene to open is the one typed here.
    bool unsent_ = false;         ///< The bar is ahead of the document.
};

}  // namespace wf::ui
