#pragma once

#include <imgui.h>

#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "editor/editor_marks.hpp"
#include "launch/schedule.hpp"
#include "picture/overlay_layer.hpp"
#include "picture/placement.hpp"

namespace wf::studio {
struct Studio;
}

namespace wf::ui {

/// What the window shows, as far as tools may see and change it.
struct Desk {
    EditorMarks marks;                            ///< The window opens the code pane when `go_to` is set.
    std::shared_ptr<const OverlayLayer> overlay;  ///< Over both views. Replace the pointer to change it.
    std::shared_ptr<const Schedule> schedule;     ///< As the lab recorded it on the GPU, for the slow motion.
    bool replay_schedule = false;                 ///< A request to the slow motion, which clears it.
    std::string tab = "Scene";                    ///< The side panel's tab.
    bool side_open = true;
    bool code_open = false;
    bool presenting = false;
    bool quit = false;  ///< A tool's yes to its own question on closing.
    /// Wrap whatever opens another scene in this: the editor puts its question about unsaved work here.
    std::function<void(std::function<void()>)> leave_scene = [](const std::function<void()>& go) { go(); };

    void show_tab(std::string_view title) {
        tab = title;
        side_open = true;
    }
    bool showing(std::string_view title) const { return side_open && tab == title; }
};

/// The 2D view as it lies on the screen in this frame.
struct PictureArea {
    ImDrawList& draw;  ///< Clipped to the view.
    ImVec2 min;
    ImVec2 max;
    Size size;  ///< Of the picture.
    bool flip = false;
    ImVec2 origin;   ///< The picture's top left corner, on the screen.
    float zoom = 1;  ///< Screen units for each pixel.

    /// Where the kernel's point (x, y) is. Pixel (x, y) spans that and (x + 1, y + 1).
    ImVec2 to_screen(float x, float y) const {
        return {origin.x + x * zoom, origin.y + (flip ? static_cast<float>(size.height) - y : y) * zoom};
    }
};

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
    /// Whether frames must keep coming, as for an animation or a progress bar.
    virtual bool busy() const { return false; }

    /// The title of its tab in the side panel, about 19 ems wide; null for none. One short word.
    virtual const char* tab() const { return nullptr; }
    /// A number to show on the tab, such as of errors; 0 for none.
    virtual int badge() const { return 0; }
    virtual void side_panel() {}
    /// The pane left of the picture, while `Desk::code_open`. It has no padding and does not scroll.
    virtual void code_pane() {}
    /// Full-width rows, as tall as what they hold: over the views, and between them and the time bar.
    virtual void above_picture() {}
    virtual void below_picture() {}
    /// Items of the File menu.
    virtual void file_menu() {}
    /// Short items at the right of the status bar; end each with ImGui::SameLine.
    virtual void status() {}
    /// For the overview of keys.
    virtual std::vector<Shortcut> shortcuts() const { return {}; }

    virtual void over_picture(const PictureArea& /*area*/) {}
    /// A click that was no drag, in either view. The pixel is the kernel's.
    virtual void pixel_clicked(Pixel /*pixel*/) {}

    virtual void dropped(std::span<const std::filesystem::path> /*paths*/) {}
    /// The user wants to close the window. To ask first, return false, and later set `Desk::quit`.
    virtual bool may_close() { return true; }
};

// One for each folder of src/ui. They run after the first scene is opened and before it is built.
std::unique_ptr<Tool> make_editor_tool(studio::Studio& studio, Desk& desk);
std::unique_ptr<Tool> make_inspect_tool(studio::Studio& studio, Desk& desk);
std::unique_ptr<Tool> make_lessons_tool(studio::Studio& studio, Desk& desk);
std::unique_ptr<Tool> make_lab_tool(studio::Studio& studio, Desk& desk);
std::unique_ptr<Tool> make_export_tool(studio::Studio& studio, Desk& desk);

/// Whether `keys` were pressed and meant for the window: no text field has the keyboard (unless Ctrl or a function
/// key is among them) and no dialog is open. The window itself takes Space, comma, full stop, Home, 1, 2, 3, 0, C, G,
/// P, F1, F5, F11, F12, Page Up, Page Down, Ctrl+Q, Ctrl+plus and Ctrl+minus.
bool pressed(ImGuiKeyChord keys, bool repeat = false);

}  // namespace wf::ui
