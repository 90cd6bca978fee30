#include <algorithm>

#include "studio/files/folders.hpp"
#include "studio/studio.hpp"
#include "ui/code/code_pane.hpp"
#include "ui/code/formula_bar.hpp"
#include "ui/files/file_actions.hpp"
#include "ui/files/file_notices.hpp"
#include "ui/tool.hpp"
#include "widgets/widgets.hpp"

namespace wf::ui {
namespace {

class EditorTool final : public Tool {
  public:
    EditorTool(studio::Studio& studio, Desk& desk)
        : studio_(studio),
          desk_(desk),
          file_(studio.document, studio.wake),
          recovery_(studio::state_folder() / "drafts", studio.document, file_),
          actions_(studio, desk, file_, recovery_) {
        desk.leave_scene = [this](std::function<void()> go) { actions_.leave(std::move(go)); };
    }

    void update() override {
        actions_.update();
        if (pressed(ImGuiMod_Ctrl | ImGuiKey_L)) formula_.focus();
        if (pressed(ImGuiMod_Ctrl | ImGuiKey_E)) {
            desk_.code_open = true;
            code_.focus();
        }
    }

    bool busy() const override { return code_.busy() || formula_.busy(); }

    void code_pane() override { code_.draw(studio_, desk_, file_, recovery_, actions_); }

    void above_picture() override {
        if (formula_.draw(studio_, desk_, actions_)) {
            desk_.code_open = true;
            code_.show_kernel();
        }
    }

    void below_picture() override {
        if (!desk_.presenting) recovery_notice(recovery_, desk_);
        held_notice(studio_.document, recovery_);
        conflict_notice(studio_.document, file_, recovery_);
        if (const studio::Failure* failure = studio_.live.failure()) {
            missing_constants_notice(failure->missing, typed_constants_, studio_.document.settings);
        }
    }

    void file_menu() override { actions_.menu(); }

    std::vector<Shortcut> shortcuts() const override {
        return {{"Ctrl+L, Ctrl+E", "Type a formula; edit the code"},
                {"Ctrl+N, Ctrl+O, Ctrl+S", "New kernel; open; save"},
                {"Ctrl+Shift+V", "Open the clipboard as a scene"},
                {"Ctrl+drag a number", "Change it and watch"},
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
    studio::Studio& studio_;
    Desk& desk_;
    studio::SceneFile file_;
    studio::Recovery recovery_;
    FileActions actions_;
    CodePane code_;
    FormulaBar formula_;
    std::map<std::string, std::string> typed_constants_;
};

}  // namespace

std::unique_ptr<Tool> make_editor_tool(studio::Studio& studio, Desk& desk) {
    return std::make_unique<EditorTool>(studio, desk);
}

}  // namespace wf::ui
