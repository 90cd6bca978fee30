#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "compile/program.hpp"
#include "editor/code_editor.hpp"
#include "reader/edit.hpp"
#include "ui/files/file_actions.hpp"

namespace wf::ui {

/// The scene's source, and beside it the CUDA that is compiled and its PTX.
class CodePane {
  public:
    void draw(studio::Studio& studio, Desk& desk, const studio::SceneFile& file, const studio::Recovery& recovery,
              FileActions& actions);
    void show_kernel() { page_ = Page::kernel; }
    void focus();
    bool busy() const { return source_.busy(); }

  private:
    enum class Page { source, kernel, ptx };

    void follow(const studio::Document& document, const std::shared_ptr<const compile::Program>& program);
    void draw_header(studio::Studio& studio, const studio::SceneFile& file, const studio::Recovery& recovery,
                     FileActions& actions);
    void draw_source(studio::Studio& studio, Desk& desk);
    void edit_as_kernel(studio::Document& document, const scene::Scene& scene, const studio::Recovery& recovery);

    Page page_ = Page::source;
    CodeEditor source_;
    CodeEditor kernel_;
    CodeEditor ptx_{Language::ptx};
    std::shared_ptr<const compile::Program> listed_;  ///< What `kernel_` and `ptx_` show.
    std::uint64_t identity_ = 0;
    bool was_formula_ = false;
    bool unsent_ = false;  ///< The editor is ahead of the document.
    bool wants_focus_ = false;
};

/// The source with the number that holds that byte made a slider. Throws Error.
reader::NewSlider slider_at(const scene::Source& source, std::size_t offset);

}  // namespace wf::ui
