#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "picture/placement.hpp"
#include "ui/commands.hpp"
#include "ui/viewport/handle.hpp"
#include "ui/viewport/picture_area.hpp"
#include "ui/window_state.hpp"

namespace wf::studio {
struct Studio;
}

namespace wf::ui {

struct Shortcut {
    const char* keys;
    const char* action;
};

/// A part of the window that lives in a folder of its own. Every hook is optional, and runs on the UI thread with the
/// GL context current. An Error thrown from one becomes a toast, but prefer `attempt`, which keeps ImGui's stacks
/// whole. Frames are drawn only while something changes: see `busy` and `studio::Studio::wake`.
class Tool {
  public:
    virtual ~Tool() = default;

    /// Every frame, after the scene was painted and before any panel: poll workers, read keys, draw dialogs.
    virtual void update() {}
    /// Every command that is sent, by whichever part of the window.
    virtual void handle(const Command& /*sent*/) {}
    /// Whether frames must keep coming, as for an animation or a progress bar.
    virtual bool busy() const { return false; }

    /// Its tab in the side panel, which is about 19 ems wide, or wide and low.
    virtual std::optional<Tab> tab() const { return std::nullopt; }
    /// A number to show on the tab, such as of findings; 0 for none.
    virtual int badge() const { return 0; }
    /// Whether any of what it counts is an error, rather than a warning.
    virtual bool has_error() const { return false; }
    /// A switch between the pages of its panel. It stands beside the tabs if they leave room, and else under them.
    virtual void page_switch() {}
    virtual void side_panel() {}
    /// The pane left of the picture, while `WindowState::code_open`. It has no padding and does not scroll.
    virtual void code_pane() {}
    /// Full-width rows, as tall as what they hold: over the views, and between them and the time bar.
    virtual void above_picture() {}
    virtual void below_picture() {}
    /// A tile of the stage under the views, which `plots` fills, for as long as `has_plots`.
    virtual bool has_plots() const { return false; }
    virtual void plots() {}
    /// The stage in place of the 2D and 3D views, which it fills while the mode is `ViewMode::memory`.
    virtual void memory_view() {}
    /// Items of the File menu.
    virtual void file_menu() {}
    /// Short items at the right of the status bar; end each with ImGui::SameLine.
    virtual void status() {}
    /// For the overview of keys.
    virtual std::vector<Shortcut> shortcuts() const { return {}; }

    virtual void over_picture(const PictureArea& /*area*/) {}
    /// What can be dragged on the picture, in either view.
    virtual std::vector<Handle> handles() { return {}; }
    /// A click that was no drag, in either view. The pixel is the kernel's.
    virtual void pixel_clicked(Pixel /*pixel*/) {}

    virtual void dropped(std::span<const std::filesystem::path> /*paths*/) {}
    /// The user wants to close the window. To ask first, return false, and later send `ContinueClosing`.
    virtual bool may_close() { return true; }
};

// These run after the first scene is opened and before it is built.
std::unique_ptr<Tool> make_editor_tool(studio::Studio& studio, WindowState& state, CommandQueue& commands);
std::unique_ptr<Tool> make_program_tool(studio::Studio& studio, WindowState& state, CommandQueue& commands);
std::unique_ptr<Tool> make_inspect_tool(studio::Studio& studio, WindowState& state, CommandQueue& commands);
std::unique_ptr<Tool> make_memory_tool(studio::Studio& studio, WindowState& state, CommandQueue& commands);
std::unique_ptr<Tool> make_lessons_tool(studio::Studio& studio, WindowState& state, CommandQueue& commands);
std::unique_ptr<Tool> make_lab_tool(studio::Studio& studio, WindowState& state, CommandQueue& commands);
std::unique_ptr<Tool> make_export_tool(studio::Studio& studio, WindowState& state, CommandQueue& commands);
std::unique_ptr<Tool> make_plots_tool(studio::Studio& studio, WindowState& state, CommandQueue& commands);

}  // namespace wf::ui
