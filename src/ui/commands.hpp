#pragma once

#include <cstddef>
#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include "inspect/run/numbering.hpp"
#include "ui/window_state.hpp"

// What one part of the window asks of another. A panel sends a command, and need not know who carries it out.
namespace wf::studio {
struct RunRequest;
}

namespace wf::ui {

/// The items of the window's own menus, which its keys and the top bar's buttons also send.
enum class MenuCommand {
    gallery,
    screenshot,
    quit,
    reset_view,
    larger_text,
    smaller_text,
    switch_theme,
    full_screen,
    next_screen,
    present,
    present_folder,
    show_keys,
    show_terms,
};

namespace command {

/// Opens the side panel at that tab.
struct ShowTab {
    Tab tab;
};

/// Opens the code, with the caret on that line. Lines count from 1.
struct GoToLine {
    int line;
};

/// Opens the code at the kernel that a formula or a field becomes.
struct ShowKernel {};

/// Runs `open`, which opens another scene, once the user has said what becomes of unsaved edits.
struct ChangeScene {
    std::function<void()> open;
};

/// Replaces the scene's text, in a way that the editor can undo.
struct ReplaceText {
    std::string text;
};

/// Shows on the Inspect tab what that thread did.
struct FollowThread {
    inspect::ThreadId thread;
};

/// Starts the slow motion anew, in the order of `WindowState::schedule`.
struct ReplaySchedule {};

struct BeginLesson {
    std::size_t index;
};

struct OpenLessonFile {};

/// Runs the document's `main()`. Only the user's own request may send this.
struct RunProgram {
    std::shared_ptr<const studio::RunRequest> request;
};

/// The user has answered a tool's question on closing, and still wants to close.
struct ContinueClosing {};

}  // namespace command

using Command =
    std::variant<MenuCommand, command::ShowTab, command::GoToLine, command::ShowKernel, command::ChangeScene,
                 command::ReplaceText, command::FollowThread, command::ReplaySchedule, command::BeginLesson,
                 command::OpenLessonFile, command::RunProgram, command::ContinueClosing>;

/// The commands that wait for `dispatch`. Only the UI thread may use it.
class CommandQueue {
  public:
    void send(Command command) { waiting_.push_back(std::move(command)); }
    /// The oldest, if there is one.
    std::optional<Command> take();

  private:
    std::deque<Command> waiting_;
};

class ToolList;

/// Empties the queue in order, with whatever is sent meanwhile. Each command first opens the pane that it needs. Then
/// it goes to `shell` and to every tool, each of which acts on the kinds that it knows. A failure becomes a toast.
void dispatch(CommandQueue& commands, WindowState& state, const ToolList& tools,
              const std::function<void(const Command&)>& shell);

}  // namespace wf::ui
