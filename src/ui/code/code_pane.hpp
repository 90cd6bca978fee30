#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "compile/program.hpp"
#include "editor/code_editor.hpp"
#include "reader/edit.hpp"
#include "ui/code/sheet_page.hpp"
#include "ui/files/file_actions.hpp"

namespace wf::ui {

/// The scene's formula or source, and beside it the CUDA that is compiled and its PTX.
class CodePane {
  public:
    /// Once a frame. It opens the pane for a formula.
    void update(studio::Document& document, WindowState& state);
    void draw(studio::Studio& studio, WindowState& state, const studio::SceneFile& file,
              const studio::Recovery& recovery, FileActions& actions, CommandQueue& commands);
    void show_kernel() { page_ = Page::kernel; }
    /// Focuses the formula or the source, whichever the scene is written in.
    void focus();
    /// Selects the formula. In another kind of scene, what is typed next starts one.
    void type_formula();
    /// Focuses the source, with the caret on that line.
    void go_to(int line);
    bool busy() const { return source_.busy() || (page_ == Page::sheet && sheet_.busy()); }
    const SheetPage& sheet() const { return sheet_; }

  private:
    enum class Page { sheet, source, kernel, ptx };

    void sync_with(const studio::Document& document, const std::shared_ptr<const compile::Program>& program);
    void draw_header(studio::Studio& studio, const studio::SceneFile& file, const studio::Recovery& recovery,
                     FileActions& actions);
    void draw_source(studio::Studio& studio, WindowState& state, CommandQueue& commands);
    void edit_as_kernel(studio::Document& document, const scene::Scene& scene, const studio::Recovery& recovery);

    Page page_ = Page::source;
    SheetPage sheet_;
    CodeEditor source_;
    CodeEditor kernel_;
    CodeEditor ptx_{Language::ptx};
    std::shared_ptr<const compile::Program> listed_;  ///< What `kernel_` and `ptx_` show.
    std::uint64_t opened_ = 0;                        ///< The document's identity at the last `update`.
    std::uint64_t identity_ = 0;                      ///< The same, when the pane was last drawn.
    bool was_formula_ = false;
    bool starting_formula_ = false;  ///< The sheet is offered although the scene has none.
    bool unsent_ = false;            ///< The editor is ahead of the document.
    // These wait for `draw`, in which a new scene gets a new editor.
    bool wants_focus_ = false;
    std::optional<int> wanted_line_;
};

/// The source with the number that holds that byte made a slider. Throws Error.
reader::NewSlider slider_at(const scene::Source& source, std::size_t offset);

}  // namespace wf::ui
