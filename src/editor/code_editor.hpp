#pragma once

#include <imgui.h>

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/error.hpp"
#include "editor/code_layout.hpp"
#include "editor/editor_marks.hpp"
#include "editor/find_bar.hpp"
#include "editor/number_drag.hpp"
#include "editor/typing_help.hpp"

namespace wf::ui {

struct EditorOptions {
    bool read_only = false;
    bool offers_sliders = false;
    const char* hint = "";                    ///< Shown while there is no text.
    float scale = 1;                          ///< Of the type, relative to the body text.
    std::span<const Diagnostic> diagnostics;  ///< Columns count bytes, as NVRTC does.
    std::span<const Diagnostic> outdated;  ///< Of an earlier text: dimmed, so that a fix can be read while it is typed.
    EditorMarks* marks = nullptr;
    bool sets_stop_line = true;  ///< A click in the margin sets `EditorMarks::breakpoint`.
    KnownNames names;            ///< To complete and to explain.
    std::span<const EditorLink> links;
};

struct EditorEvents {
    bool changed = false;
    std::optional<std::size_t> slider_wanted;  ///< A byte of the number that is to become one.
    std::optional<std::size_t> link_clicked;   ///< An index into `EditorOptions::links`.
};

/// A code editor: highlighting, wrapped lines, a margin, messages at their lines, completion, and numbers to drag.
class CodeEditor {
  public:
    explicit CodeEditor(Language language = Language::cuda, std::string text = {});

    /// Changes made here show in the next frame.
    TextModel& model() { return layout_.model; }
    const std::string& text() const { return layout_.model.text(); }
    const CodeLayout& layout() const { return layout_; }
    const TypingHelp& typing_help() const { return help_; }

    /// Fills `size`, read as ImGui::BeginChild does. It is the landmark `name`, whose value is the caret's line.
    EditorEvents draw(const char* name, ImVec2 size, const EditorOptions& options = {});

    void focus() { wants_focus_ = true; }
    bool focused() const { return focused_ || wants_focus_; }
    /// Each edit cancels the build before it. So that a drag shows pictures, pass its text on only between builds.
    bool dragging_number() const { return drag_ && drag_->kind == Drag::Kind::number; }
    /// Whether it must be drawn again soon, even with no input.
    bool busy() const;
    /// Puts the caret at the start of that line's code, which counts from 1, and scrolls there.
    void go_to(int line);
    /// The same, with the line at the top.
    void read_from(int line);
    void open_find();

  private:
    enum class Scroll { stay, follow, centre, top };

    struct Drag {
        enum class Kind { characters, words, lines, number };

        Kind kind = Kind::characters;
        TextSpan origin;  ///< What the press selected. For a number, where its text now is.
        std::optional<DraggedNumber> number;
    };

    void draw_text_area(const EditorOptions& options, EditorEvents& events);
    void scroll(const EditorOptions& options);

    // In code_keys.cpp.
    void read_keys(const EditorOptions& options);
    void read_moves();
    void read_characters(const EditorOptions& options);
    void read_changes(const EditorOptions& options);
    void move_rows(int count, bool extend);
    void copy(bool cut);
    void paste();

    // In code_pointer.cpp.
    void read_pointer(const EditorOptions& options, EditorEvents& events);
    void press(const EditorOptions& options, EditorEvents& events);
    void drag();
    void number_handle(const EditorOptions& options, EditorEvents& events);
    void context_menu(const EditorOptions& options, EditorEvents& events);
    std::optional<DraggedNumber> number_under_pointer();

    CodeLayout layout_;
    FindBar find_;
    TypingHelp help_;
    std::optional<Drag> drag_;
    std::optional<DraggedNumber> picked_number_;  ///< Clicked, so that its handle shows.
    std::optional<int> goal_column_;              ///< Kept while moving up and down through shorter rows.
    Scroll scroll_ = Scroll::stay;
    double changed_at_ = -1;
    int shown_current_line_ = 0;
    bool wants_focus_ = false;
    bool focused_ = false;
};

}  // namespace wf::ui
