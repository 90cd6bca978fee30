#include <algorithm>

#include "studio/files/folders.hpp"
#include "studio/live/colour_fit.hpp"
#include "studio/studio.hpp"
#include "ui/code/code_pane.hpp"
#include "ui/files/file_actions.hpp"
#include "ui/files/file_notices.hpp"
#include "ui/keys.hpp"
#include "ui/tool.hpp"
#include "ui/viewport/point_handles.hpp"
#include "widgets/widgets.hpp"

namespace wf::ui {
namespace {

class EditorTool final : public Tool {
  public:
    EditorTool(studio::Studio& studio, WindowState& state, CommandQueue& commands)
        : studio_(studio),
          state_(state),
          commands_(commands),
          file_(studio.document, studio.wake),
          recovery_(studio::state_folder() / "drafts", studio.document, file_),
          actions_(studio, state, commands, file_, recovery_) {}

    void handle(const Command& sent) override {
        if (const auto* change = std::get_if<command::ChangeScene>(&sent)) actions_.leave(change->open);
        if (const auto* place = std::get_if<command::GoToLine>(&sent)) code_.go_to(place->line);
        if (const auto* edit = std::get_if<command::ReplaceText>(&sent)) studio_.document.set_text(edit->text);
        if (std::holds_alternative<command::ShowKernel>(sent)) code_.show_kernel();
    }

    void update() override {
        actions_.update();
        code_.update(studio_.document, state_);
        alone_range_.update(studio_.document, studio_.live.shown());
        if (pressed(ImGuiMod_Ctrl | ImGuiKey_L)) type_formula();
        if (pressed(ImGuiMod_Ctrl | ImGuiKey_E)) {
            state_.code_open = true;
            code_.focus();
        }
    }

    bool busy() const override { return code_.busy(); }

    void code_pane() override { code_.draw(studio_, state_, file_, recovery_, actions_, commands_); }

    /// An audience sees the formula even while its pane is closed.
    void above_picture() override {
        if (!state_.presenting || state_.code_open || !code_.sheet().has_formula()) return;
        const Font font(Face::mono, 1.1F);
        const std::string line = code_.sheet().drawn_line();
        paragraph(line);
        landmark("presented formula", line);
        tooltip("Click, or press Ctrl+L, to edit the formula.");
        if (ImGui::IsItemClicked()) type_formula();
    }

    std::vector<Handle> handles() override {
        const studio::ShownFrame& shown = studio_.live.shown();
        if (!studio_.live.program() || !shown.picture || !shown.array || !shown.array->pixels) return {};
        return point_handles(studio_.live.program()->scene, studio_.document.settings, shown.picture->layout().size);
    }

    void below_picture() override {
        if (!state_.presenting) recovery_notice(recovery_, state_.code_open, commands_);
        held_notice(studio_.document, recovery_);
        conflict_notice(studio_.document, file_, recovery_);
        if (const studio::Failure* failure = studio_.live.failure()) {
            missing_constants_notice(failure->missing, typed_constants_, studio_.document.settings);
        }
        code_.sheet().draw_alone_notice(studio_.document, alone_range_.uniform());
    }

    void file_menu() override { actions_.menu(); }

    std::vector<Shortcut> shortcuts() const override {
        return {{"Ctrl+L, Ctrl+E", "Type a formula; edit the code"},
                {"Ctrl+N, Ctrl+O, Ctrl+S", "New kernel; open; save"},
                {"Ctrl+Shift+V", "Open the clipboard as a scene"},
                {"Ctrl+drag a number", "Change it and watch"},
                {"Tab, Ctrl+Space", "Complete a name; list the names"},
                {"Ctrl+F, F3", "Find in the code; find again"},
                {"Ctrl+/ or Ctrl+K", "Comment or uncomment lines"},
                {"Esc", "Leave the editor"}};
    }

    void dropped(std::span<const std::filesystem::path> paths) override {
        // Of a course folder's files, the scene is the CUDA one.
        const auto scene = std::ranges::find(paths, ".cu", &std::filesystem::path::extension);
        actions_.open_path(scene != paths.end() ? *scene : paths.front());
    }

    bool may_close() override { return actions_.may_close(); }

  private:
    void type_formula() {
        state_.code_open = true;
        code_.type_formula();
    }

    studio::Studio& studio_;
    WindowState& state_;
    CommandQueue& commands_;
    studio::SceneFile file_;
    studio::Recovery recovery_;
    FileActions actions_;
    CodePane code_;
    studio::AloneRange alone_range_;
    std::map<std::string, std::string> typed_constants_;
};

}  // namespace

std::unique_ptr<Tool> make_editor_tool(studio::Studio& studio, WindowState& state, CommandQueue& commands) {
    return std::make_unique<EditorTool>(studio, state, commands);
}

}  // namespace wf::ui
